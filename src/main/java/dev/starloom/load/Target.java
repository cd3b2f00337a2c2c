package dev.starloom.load;

import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.engine.sql.TableDescription.ForeignKey;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.schema.ModelInput;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A source, view or table with its names resolved and its columns typed, ready to load. */
public interface Target {
  String name();

  /** What it stores. */
  Layout layout();

  /** Its rows as others read them. */
  ModelInput asInput();

  /** The sources, views and tables that it reads. */
  default List<String> inputs() {
    return List.of();
  }

  /** The dimensions that it refers to. */
  default List<DimensionReference> references() {
    return List.of();
  }

  /** The hubs or the link that it adds keys to. */
  default List<String> vaultParents() {
    return List.of();
  }

  /** The columns of its model table that are unique and never NULL, if it has any. */
  default List<String> primaryKey() {
    return List.of();
  }

  /** The columns of its model table that hold another's primary key. */
  default List<ForeignKey> foreignKeys() {
    return references().stream()
        .map(
            reference ->
                new ForeignKey(
                    reference.column(),
                    reference.dimension().name(),
                    reference.dimension().surrogateKey()))
        .toList();
  }

  /** What keeps each period's rows together, if it has periods. */
  default Optional<Statement> partitioning() {
    return Optional.empty();
  }

  /** Declares what would take another pass over its rows, once they are in. */
  default void prepareEmptyTable(Session session) {
    partitioning().ifPresent(session::execute);
    if (!primaryKey().isEmpty()) {
      session.execute(new Statement.ForbidNulls(Table.model(name()), primaryKey()));
    }
  }

  /** Indexes its tables. After the rows are in, that is several times faster. */
  default void index(Session session) {
    for (Layout.Part part : layout().parts()) {
      part.indexes().stream()
          .filter(columns -> !columns.isEmpty())
          .filter(columns -> !part.role().equals(Layout.Part.MAIN) || !columns.equals(primaryKey()))
          .forEach(columns -> session.execute(new Statement.CreateIndex(part.table(), columns)));
    }
  }

  /** Merges its inputs' changes into its tables, and publishes its own. */
  void load(LoadContext context);

  /**
   * Re-points its stored rows after changes to its dimensions, even if its inputs are not loaded.
   */
  default void applyDimensionChanges(LoadContext context) {}

  /** Whether it must be loaded again if this is published after its own step. */
  default boolean isAffectedBy(StepOutput output) {
    boolean isOfInput =
        inputs().contains(output.target()) && !(output instanceof StepOutput.InferredMembers);
    return isOfInput
        || (output instanceof StepOutput.RemappedKeys
            && references().stream()
                .anyMatch(reference -> reference.dimension().name().equals(output.target())));
  }

  /** Everything that must be loaded before it. */
  default List<String> dependencies() {
    return Stream.of(
            inputs(),
            references().stream().map(reference -> reference.dimension().name()).toList(),
            vaultParents())
        .flatMap(List::stream)
        .distinct()
        .toList();
  }
}
