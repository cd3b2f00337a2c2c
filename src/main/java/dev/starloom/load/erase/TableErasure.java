package dev.starloom.load.erase;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.and;
import static dev.starloom.engine.sql.Sql.equalOn;
import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.quote;

import dev.starloom.engine.CountedRows;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.Changes;
import dev.starloom.load.ControlTotals;
import dev.starloom.load.DimensionReference;
import dev.starloom.load.DimensionTable;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Relations;
import dev.starloom.load.StepMetrics;
import dev.starloom.load.Target;
import dev.starloom.load.dimension.JunkTarget;
import dev.starloom.load.fact.FactTarget;
import dev.starloom.load.lineage.ColumnGraph;
import dev.starloom.load.lineage.TransformTracer;
import dev.starloom.load.scd.ObservationLog;
import dev.starloom.load.scd.ScdLoad;
import dev.starloom.load.scd.ScdTable;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.schema.ScdColumns;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.load.transform.HasTransform;
import dev.starloom.load.vault.HubOrLink;
import dev.starloom.type.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Blanks the values in one target's tables, and loads what the erasure changed in its inputs.
 *
 * @param early what to blank beyond the rows that have the key
 */
record TableErasure(
    LoadContext context,
    ColumnGraph graph,
    Target target,
    PersonRows hers,
    EarlyRows early,
    Consumer<StoredErasure.Touched> touched) {
  private static final String BLANKED = "__blanked";

  void apply() {
    if (target instanceof SourceTarget source) {
      source.layout().parts().forEach(part -> blank(part, hers.in(part)));
    } else if (target instanceof ScdTable table) {
      eraseFromVersions(table);
    } else if (target instanceof FactTarget fact && fact.snapshot() == null) {
      eraseFromFacts(fact);
    } else if (!(target instanceof HubOrLink) && load()) {
      StepMetrics metrics = context.table(target.name()).metrics();
      report(
          Table.model(target.name()),
          hers.columns(),
          metrics.updated() + Math.max(metrics.inserted(), metrics.deleted()));
    }
  }

  private boolean load() {
    boolean isReached = context.missedBy(target, 0).isPresent();
    if (isReached) {
      target.load(context);
    }
    return isReached;
  }

  private void eraseFromVersions(ScdTable table) {
    Layout.Part part =
        table.layout().parts().stream()
            .filter(each -> each.table().equals(table.observationTable()))
            .findFirst()
            .orElseThrow();
    List<Blanking> byKey = hers.in(part);
    List<Blanking> blankings = new ArrayList<>(byKey);
    blankings.addAll(early.in(part));
    if (!blankings.isEmpty()) {
      CountedRows members =
          context
              .session()
              .materialize(
                  "members",
                  Relations.distinct(
                      Blanking.matchedBy(blankings, part.table()), table.keyNames()));
      if (!members.isEmpty()) {
        new ScdLoad(context, table)
            .editObservations(
                members.rows(),
                () -> {
                  blank(part, blankings);
                  restate(table, members.rows(), byKey);
                });
        if (context.outputs().netChanges(table.name()) instanceof Changes.Some some) {
          report(table.table(), early.columns(), context.session().count(some.added()));
        }
      }
    }
    load();
  }

  /** Gives observations what the input now has in place of the values, so that no version opens. */
  private void restate(ScdTable table, Relation members, List<Blanking> blankings) {
    // Only a view's or a table's SQL can make a value out of NULL.
    if (blankings.isEmpty()
        || table.transform().inputs().stream()
            .allMatch(input -> graph.target(input) instanceof SourceTarget)) {
      return;
    }
    List<String> key = table.keyNames();
    Relation present = Relations.matching(hers.givenNow().orElseThrow(), members, key);
    for (Blanking each : blankings) {
      Relation theirs = Relations.matching(present, each.rows(), each.on());
      List<String> alike = Relations.plus(key, each.on());
      if (table.isDated()) {
        context
            .session()
            .execute(
                Statement.Update.copying(
                    table.observationTable(),
                    each.columns(),
                    theirs,
                    equalOn("t", "s", Relations.plus(alike, Markers.AT))));
      } else {
        new ObservationLog(context, table)
            .restateCurrent(
                Relations.distinct(theirs, Relations.plus(alike, each.columns())),
                each.columns(),
                alike);
      }
    }
  }

  private void eraseFromFacts(FactTarget fact) {
    Layout.Part main = fact.layout().part(Layout.Part.MAIN).orElseThrow();
    Layout.Part archive = fact.layout().part(FactTarget.ARCHIVE).orElseThrow();
    blank(
        main,
        Stream.concat(hers.exceptOtherSources(hers.in(main)).stream(), early.in(main).stream())
            .toList());
    if (load() && !hers.columns().isEmpty()) {
      StepMetrics metrics = context.table(fact.name()).metrics();
      report(fact.table(), hers.columns(), metrics.updated() + metrics.deleted());
    }
    blank(archive, Stream.concat(hers.in(archive).stream(), early.in(archive).stream()).toList());
  }

  /** Blanks rows, and tells the control totals and later steps. */
  private void blank(Layout.Part part, List<Blanking> blankings) {
    if (blankings.isEmpty()) {
      return;
    }
    Session session = context.session();
    List<String> all = Field.namesOf(part.fields());
    List<String> columns = Blanking.columnsOf(blankings);
    Relation matched = Relations.project(Blanking.matchedBy(blankings, part.table()), all);
    CountedRows before = session.materialize("personal", matched);
    long rows =
        before.isEmpty()
            ? 0
            : session.count(Relations.where(before.rows(), hers.hasValue("r", columns)));
    if (rows == 0) {
      return;
    }
    Optional<ControlTotals> totals = context.table(target.name()).controlTotalsOf(part.table());
    totals.ifPresent(each -> each.remove(before.rows()));
    blankings.forEach(each -> update(part, each));
    report(part.table(), columns, rows);
    boolean isMain = part.role().equals(Layout.Part.MAIN);
    if (isMain || part.role().equals(SourceTarget.TIMELINE)) {
      List<String> key = target.asInput().key();
      Relation after =
          session
              .materialize(
                  "blanked",
                  key.isEmpty()
                      ? matched
                      : Relations.matching(
                          Relations.project(part.table(), all), before.rows(), key))
              .rows();
      totals.ifPresent(each -> each.restore(after));
      Changes changes = new Changes.Some(after, before.rows());
      if (isMain) {
        context.outputs().publishChanges(target.name(), changes);
      } else {
        context.outputs().publishEvents(target.name(), changes);
      }
    }
  }

  private void update(Layout.Part part, Blanking blanking) {
    Map<String, String> values = new LinkedHashMap<>();
    for (Field field : Field.pick(part.fields(), blanking.columns())) {
      Optional<DimensionReference> reference = referenceIn(field.name());
      // Nothing says which flags were personal before an edit, so none of those stays.
      if (reference.isPresent()
          && reference.get().dimension() instanceof JunkTarget junk
          && !early.isFormer(part, blanking)) {
        moveToBlankedJunk(part, blanking, reference.get(), junk);
      } else {
        values.put(
            field.name(),
            reference.isPresent()
                ? literal(ScdColumns.UNKNOWN)
                : context.dialect().cast("null", field.type()));
      }
    }
    if (!values.isEmpty()) {
      context
          .session()
          .execute(
              new Statement.Update(
                  part.table(),
                  values,
                  blanking.rows(),
                  and(
                      List.of(
                          equalOn("t", "s", blanking.on()),
                          blanking.condition().apply("t"),
                          hers.hasValue("t", values.keySet())))));
    }
  }

  /** Points rows at the combination that has NULL for the personal flags, and their other flags. */
  private void moveToBlankedJunk(
      Layout.Part part, Blanking blanking, DimensionReference reference, JunkTarget junk) {
    TransformTracer input = TransformTracer.of(graph, HasTransform.of(target).orElseThrow());
    List<String> flags = new ArrayList<>();
    for (int i = 0; i < junk.key().size(); i++) {
      Column flag = junk.key().get(i);
      flags.add(
          (hers.isErased(input.trace(quote(reference.by().get(i))))
                  ? context.dialect().cast("null", flag.type())
                  : quote("j", flag.name()))
              + " as "
              + quote(flag.name()));
    }
    List<String> on = Relations.plus(blanking.on(), reference.column());
    List<String> stored = IntStream.range(0, on.size()).mapToObj(i -> BLANKED + i).toList();
    Relation wanted =
        context
            .session()
            .materialize(
                "flags",
                query(
                    "select f.*, %s from %s as f(%s) join %s as j on %s = f.%s",
                    String.join(", ", flags),
                    Relations.distinct(Blanking.matchedBy(List.of(blanking), part.table()), on),
                    names(stored),
                    junk.table(),
                    quote("j", junk.surrogateKey()),
                    stored.get(on.size() - 1)))
            .rows();
    junk.addMissingMembers(context, wanted);
    DimensionTable.KeyJoin found =
        junk.keyJoin(
            context.dialect(),
            "j",
            junk.key().stream().map(flag -> quote("w", flag.name())).toList());
    context
        .session()
        .execute(
            new Statement.Update(
                part.table(),
                Map.of(reference.column(), "s." + BLANKED),
                query(
                    "select %s, %s as %s from %s as w%s",
                    names("w", stored), found.key(), BLANKED, wanted, found.join()),
                equalOn("t", on, "s", stored) + " and " + blanking.condition().apply("t")));
  }

  private Optional<DimensionReference> referenceIn(String column) {
    return target.references().stream().filter(each -> each.column().equals(column)).findFirst();
  }

  private void report(Table table, List<String> columns, long rows) {
    if (rows > 0) {
      touched.accept(new StoredErasure.Touched(target.name(), table, columns, rows));
    }
  }
}
