package dev.starloom.plan;

import static dev.starloom.engine.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Query;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Relations;
import dev.starloom.load.collation.CollatedKey;
import dev.starloom.load.collation.Respelling;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.project.spec.Source;
import dev.starloom.project.spec.SourceKind;
import dev.starloom.source.SkipStrategy;
import dev.starloom.source.state.SourceState;
import dev.starloom.type.Column;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A project's keys that their databases match loosely, and what the warehouse remembers of them:
 * each key column's collation, and for which keys the stored rows have one spelling.
 */
public final class CollatedKeys {
  /** The name that they are remembered under, beside the sources' states. No source can have it. */
  public static final String STATE = Markers.PREFIX + "keys";

  private static final String KEY = "key:";
  private static final String SETTLED = "settled";

  private final ModelTables project;
  private final Catalog catalog;
  private final List<CollatedKey> keys;
  private final KeyCollations collations;
  private final Map<String, String> stored;

  CollatedKeys(
      ModelTables project, Catalog catalog, List<CollatedKey> keys, KeyCollations collations) {
    this.project = project;
    this.catalog = catalog;
    this.keys = keys;
    this.collations = collations;
    this.stored = catalog.sourceState(STATE).entries();
  }

  /** Whether a source's rows may be respelt, for which they must come into the warehouse. */
  boolean respells(SourceTarget source) {
    return keys.stream().anyMatch(key -> !key.columnsOf(source.name()).isEmpty());
  }

  /** The reads, of which none skips a file's rows if two of its keys may turn out to be one. */
  public List<Plan.SourceRead> adapt(List<Plan.SourceRead> reads) {

    return reads.stream()
        .map(
            read -> {
              Source source = read.source().source();
              boolean mayMerge =
                  source.kind() instanceof SourceKind.FromFiles
                      && keys.stream()
                          .anyMatch(
                              key ->
                                  !Collections.disjoint(
                                      key.columnsOf(source.name()), source.key()));
              return mayMerge && read.skipStrategy() instanceof SkipStrategy.UnchangedRows rows
                  ? read.skipping(new SkipStrategy.UnchangedFiles(rows.baseline()))
                  : read;
            })
        .toList();
  }

  /** Respells a context's batches for comparing them with the stored rows. */
  public void preview(LoadContext context) {
    keys.stream()
        .filter(this::isSettled)
        .forEach(key -> respellingOf(context, key, name -> true).preview());
  }

  /**
   * Respells a run's batches, and any stored rows that must follow.
   *
   * @param migrate brings the loaded tables to their new layouts, unless that has been done
   * @return what to remember under {@link #STATE}
   */
  public SourceState apply(LoadContext context, Predicate<String> isLoaded, Runnable migrate) {
    Set<String> settled =
        keys.stream().filter(this::isSettled).map(CollatedKey::id).collect(Collectors.toSet());
    idsIn(catalog)
        .filter(id -> !settled.contains(id))
        .forEach(id -> Respelling.forget(context.session(), id));
    Map<String, String> state = new TreeMap<>(collations.toStore());
    Respelling.StoredTables tables = new Tables(project, catalog, isLoaded, migrate);
    for (CollatedKey key : keys) {
      Respelling respelling = respellingOf(context, key, isLoaded);
      if (isSettled(key)) {
        respelling.apply(tables);
      }
      state.put(KEY + key.id(), isSettled(key) || respelling.start(tables) ? SETTLED : "unsettled");
    }
    return new SourceState(state);
  }

  /** The key that a source's column holds, if that is matched loosely. */
  public Optional<CollatedKey> keyOf(TableColumn column) {
    return keys.stream().filter(key -> key.columns().contains(column)).findFirst();
  }

  /** Gives each of some values of a source's column the spelling that the stored rows have. */
  public UnaryOperator<String> storedSpellings(
      Session session, TableColumn column, List<String> values) {
    CollatedKey key = keyOf(column).filter(this::isSettled).orElse(null);
    if (key == null) {
      return UnaryOperator.identity();
    }
    UnaryOperator<String> folded = key.collation()::trimmedAndFolded;
    Map<String, String> spellings = new HashMap<>();
    session.stream(
        Query.query(
            "select folded, spelling from %s where folded in (%s)",
            Respelling.tableOf(key.id()),
            values.stream().map(folded).map(Sql::literal).collect(joining(", "))),
        row -> spellings.put(row.text(0), row.text(1)));
    return value -> spellings.getOrDefault(folded.apply(value), value);
  }

  /**
   * Drops the spellings of values that were erased from these columns, unless a row still has them.
   *
   * @param erased gives those of some rows that have such a value in a column
   */
  public void forgetSpellings(
      Session session,
      String source,
      List<String> columns,
      BiFunction<Relation, String, Relation> erased) {
    List<CollatedKey> reached =
        columns.stream()
            .flatMap(column -> keyOf(new TableColumn(source, column)).stream())
            .distinct()
            .toList();
    for (CollatedKey key : reached) {
      Table spellings = Respelling.tableOf(key.id());
      Relation unused = erased.apply(spellings, "spelling");
      for (TableColumn copy : key.copies()) {
        for (Layout.Part part :
            catalog.entry(copy.table()).map(entry -> entry.layout().parts()).orElse(List.of())) {
          if (Field.find(part.fields(), copy.column()).isPresent()) {
            String isUsed = quote("o", copy.column()) + " = " + Relations.OUTER + ".spelling";
            unused = Relations.whereOuter(unused, "not " + Relations.exists(part.table(), isUsed));
          }
        }
      }
      session.execute(
          new Statement.Delete(
              spellings, session.materialize("unused", unused).rows(), "t.folded = s.folded"));
    }
  }

  private static Stream<String> idsIn(Catalog catalog) {
    return catalog.sourceState(STATE).entries().keySet().stream()
        .filter(name -> name.startsWith(KEY))
        .map(name -> name.substring(KEY.length()));
  }

  /** The tables that hold each key's values. Without {@link #STATE}, a run makes them anew. */
  public static List<Table> spellingTablesIn(Catalog catalog) {
    return idsIn(catalog).map(Respelling::tableOf).toList();
  }

  private Respelling respellingOf(
      LoadContext context, CollatedKey key, Predicate<String> isLoaded) {
    return new Respelling(context, key, project.targets(), isLoaded);
  }

  private boolean isSettled(CollatedKey key) {
    return SETTLED.equals(stored.get(KEY + key.id()));
  }

  private record Tables(
      ModelTables project, Catalog catalog, Predicate<String> loaded, Runnable migration)
      implements Respelling.StoredTables {
    @Override
    public boolean isLoaded(String name) {
      return loaded.test(name);
    }

    @Override
    public boolean exists(String name) {
      return catalog.entry(name).isPresent();
    }

    @Override
    public boolean isCurrent(String name) {
      return project.targets().stream()
          .filter(target -> target.name().equals(name))
          .map(target -> columnsOf(target.layout()))
          .findFirst()
          .equals(catalog.entry(name).map(entry -> columnsOf(entry.layout())));
    }

    private static Map<Table, Set<Column>> columnsOf(Layout layout) {
      return layout.parts().stream()
          .collect(Collectors.toMap(Layout.Part::table, part -> Set.copyOf(part.columns())));
    }

    @Override
    public void migrate() {
      migration.run();
    }
  }
}
