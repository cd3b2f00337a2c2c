package dev.starloom.run.erase;

import static dev.starloom.engine.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.Relations;
import dev.starloom.load.collation.FoldedText;
import dev.starloom.load.erase.Erasable;
import dev.starloom.load.erase.ErasedKey;
import dev.starloom.load.erase.ErasedKeys;
import dev.starloom.load.lineage.ColumnGraph;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.plan.CollatedKeys;
import dev.starloom.plan.Plan;
import dev.starloom.plan.catalog.CloneRecord;
import dev.starloom.source.SourceBatch;
import dev.starloom.source.typing.TypedRows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Blanks personal values in what a source has just sent, before the warehouse gets it.
 *
 * @param keys whose values; null for everybody's, in a clone without personal values
 * @param ofRejects one for each source of the same rows that has erased keys
 */
public record ReadErasure(
    SourceTarget source,
    List<String> columns,
    @Nullable List<ErasedKey> keys,
    List<RejectErasure> ofRejects,
    CollatedKeys collations) {
  /** One for each source that has such values, by its name. */
  public static Map<String, ReadErasure> allOf(
      Plan plan, Session warehouse, ScratchDatabase scratch) {
    ErasedKeys erased = plan.erasedKeys();
    CloneRecord clone = CloneRecord.read(warehouse);
    Map<String, ReadErasure> all = new HashMap<>();
    if (!erased.all().isEmpty() || !clone.withheld().isEmpty()) {
      ColumnGraph graph = ColumnGraph.of(plan.modelTables().targets(), scratch);
      for (Plan.SourceRead read : plan.reads()) {
        SourceTarget source = read.source();
        Erasable erasable = Erasable.of(graph, source);
        List<SourceTarget> alike = RejectErasure.readersOf(source, graph);
        List<RejectErasure> ofRejects =
            alike.stream()
                .filter(owner -> !erased.of(owner).isEmpty())
                .map(
                    owner ->
                        new RejectErasure(owner, source, new Mentions(erased.of(owner), Set.of())))
                .toList();
        if (alike.stream().anyMatch(owner -> !clone.withheldOf(owner).isEmpty())) {
          List<String> kept = Relations.plus(source.source().key(), erasable.kept().keySet());
          List<String> columns = Relations.minus(clone.withheldOf(source), kept);
          all.put(
              source.name(),
              new ReadErasure(source, columns, null, List.of(), plan.collatedKeys()));
        } else if (!ofRejects.isEmpty()) {
          List<ErasedKey> keys = erased.of(source);
          List<String> columns = keys.isEmpty() ? List.of() : erasable.columns();
          all.put(
              source.name(),
              new ReadErasure(source, columns, keys, ofRejects, plan.collatedKeys()));
        }
      }
    }
    return all;
  }

  /** The batch's tables must be in the scratch database. */
  public void apply(SourceBatch batch, ScratchDatabase scratch) {
    TypedRows typed = batch.typed();
    try (JdbcSession session = scratch.newSession()) {
      Stream.ofNullable(typed.rejects()).forEach(rejects -> blankRejects(rejects, session));
      if (!columns.isEmpty()) {
        blank(typed.table(), session, scratch);
        Stream.ofNullable(typed.duplicates().corrected())
            .forEach(rows -> blank(rows, session, scratch));
      }
    }
  }

  private void blankRejects(Table rejects, Session session) {
    if (keys == null) {
      session.execute(
          RejectErasure.withoutText(source, rejects, "the text is left out of this clone", "true"));
    } else {
      ofRejects.forEach(each -> each.apply(session, rejects, "true", value -> {}));
    }
  }

  private String isErased(Table rows, JdbcSession session, ScratchDatabase scratch) {
    if (keys == null) {
      return "true";
    }
    List<String> key = source.source().key();
    Table erased =
        scratch.store(session, "erased", ErasedKeys.rowsOf(session.dialect(), source, keys));
    return "(%s) in (select %s from %s)"
        .formatted(comparable(key, rows, session), comparable(key, erased, session), erased);
  }

  private void blank(Table rows, JdbcSession session, ScratchDatabase scratch) {
    String isErased = isErased(rows, session, scratch);
    if (!ScratchDatabase.isView(rows)) {
      session.execute(
          new Statement.Update(
              rows,
              columns.stream().collect(Collectors.toMap(column -> column, column -> "null")),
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
                columns.stream()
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
                    .keyOf(new TableColumn(source.name(), column))
                    .map(found -> FoldedText.of(session, found.collation(), rows, quote(column)))
                    .orElse(quote(column)))
        .collect(joining(", "));
  }
}
