package dev.starloom.run.erase;

import static dev.starloom.engine.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.collation.FoldedText;
import dev.starloom.load.erase.Erasable;
import dev.starloom.load.erase.ErasedKey;
import dev.starloom.load.erase.ErasedKeys;
import dev.starloom.load.lineage.ColumnGraph;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.plan.CollatedKeys;
import dev.starloom.plan.Plan;
import dev.starloom.source.SourceBatch;
import dev.starloom.source.typing.TypedRows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Blanks the erased keys' values in what a source has just sent, before the warehouse gets it. */
public record ReadErasure(Erasable erasable, List<ErasedKey> keys, CollatedKeys collations) {
  /** One for each source that has erased keys, by its name. */
  public static Map<String, ReadErasure> allOf(
      Plan plan, Session warehouse, ScratchDatabase scratch) {
    ErasedKeys erased = ErasedKeys.read(warehouse, plan.modelTables().definition());
    Map<String, ReadErasure> all = new HashMap<>();
    if (!erased.all().isEmpty()) {
      ColumnGraph graph = ColumnGraph.of(plan.modelTables().targets(), scratch);
      for (Plan.SourceRead read : plan.reads()) {
        List<ErasedKey> keys = erased.of(read.source());
        if (!keys.isEmpty()) {
          all.put(
              read.source().name(),
              new ReadErasure(Erasable.of(graph, read.source()), keys, plan.collatedKeys()));
        }
      }
    }
    return all;
  }

  /** The batch's tables must be in the scratch database. */
  public void apply(SourceBatch batch, ScratchDatabase scratch) {
    TypedRows typed = batch.typed();
    try (JdbcSession session = scratch.newSession()) {
      Stream.ofNullable(typed.rejects())
          .forEach(
              rejects ->
                  new RejectErasure(erasable.source(), new Mentions(keys, Set.of()))
                      .apply(session, rejects, "true", value -> {}));
      if (!erasable.columns().isEmpty()) {
        blank(typed.table(), session, scratch);
        Stream.ofNullable(typed.duplicates().corrected())
            .forEach(rows -> blank(rows, session, scratch));
      }
    }
  }

  private void blank(Table rows, JdbcSession session, ScratchDatabase scratch) {
    SourceTarget source = erasable.source();
    List<String> key = source.source().key();
    Table erased =
        scratch.store(session, "erased", ErasedKeys.rowsOf(session.dialect(), source, keys));
    String isErased =
        "(%s) in (select %s from %s)"
            .formatted(comparable(key, rows, session), comparable(key, erased, session), erased);
    if (!ScratchDatabase.isView(rows)) {
      session.execute(
          new Statement.Update(
              rows,
              erasable.columns().stream()
                  .collect(Collectors.toMap(column -> column, column -> "null")),
              null,
              isErased));
      return;
    }
    // The rows stay in their file, which is quicker than a copy of them all.
    Table numbered = ScratchDatabase.numbered(rows);
    Table asRead = scratch.newTable("as_read");
    session.execute(
        """
        alter view %1$s rename to %2$s;
        create view %1$s as select * exclude (__is_erased) replace (%3$s)
        from (select *, %4$s as __is_erased from %5$s)
        """
            .formatted(
                numbered,
                quote(asRead.name()),
                erasable.columns().stream()
                    .map(column -> "if(__is_erased, null, %s) as %1$s".formatted(quote(column)))
                    .collect(joining(", ")),
                isErased,
                asRead));
  }

  /** A key's columns, as their database compares them. */
  private String comparable(List<String> key, Relation rows, Session session) {
    return key.stream()
        .map(
            column ->
                collations
                    .keyOf(new TableColumn(erasable.source().name(), column))
                    .map(found -> FoldedText.of(session, found.collation(), rows, quote(column)))
                    .orElse(quote(column)))
        .collect(joining(", "));
  }
}
