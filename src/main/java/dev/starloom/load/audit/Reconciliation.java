package dev.starloom.load.audit;

import static dev.starloom.engine.sql.Sql.noneNull;

import dev.starloom.engine.CountedRows;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Relation;
import dev.starloom.error.Words;
import dev.starloom.load.DeleteGuard;
import dev.starloom.load.LoadContext;
import dev.starloom.load.LoadDelta;
import dev.starloom.load.Relations;
import dev.starloom.load.ReplaceScope;
import dev.starloom.load.SourceDeltas;
import dev.starloom.load.StagedBatch;
import dev.starloom.load.Target;
import dev.starloom.load.audit.Audit.Result;
import dev.starloom.load.audit.RowComparison.Sides;
import dev.starloom.load.dimension.CalendarTarget;
import dev.starloom.load.fact.BridgeTarget;
import dev.starloom.load.fact.FactTarget;
import dev.starloom.load.fact.RollingWindow;
import dev.starloom.load.fact.SnapshotFact;
import dev.starloom.load.fact.SnapshotLoad;
import dev.starloom.load.fact.TransactionLoad;
import dev.starloom.load.scd.CombinedEvents;
import dev.starloom.load.scd.DatedObservations;
import dev.starloom.load.scd.ScdTable;
import dev.starloom.load.schema.Field;
import dev.starloom.load.stage.SourceLoad;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.load.stage.Timeline;
import dev.starloom.load.transform.DeltaSelector;
import dev.starloom.load.transform.RowTransform;
import dev.starloom.load.vault.HubOrLink;
import dev.starloom.load.vault.HubTarget;
import dev.starloom.load.vault.LinkTarget;
import dev.starloom.load.view.ViewTarget;
import dev.starloom.project.spec.Dimension;
import dev.starloom.project.spec.Fact;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Compares one target's stored rows with those that its inputs give now.
 *
 * @param doubt why no record speaks for rows that the inputs no longer have; empty if one does
 */
record Reconciliation(LoadContext context, Audit audit, Target target, Optional<String> doubt) {
  void test() {
    if (target instanceof SourceTarget source) {
      testSource(source);
    } else if (target instanceof ViewTarget view) {
      expectSame(
          "its query",
          view.rowsIn(context.session(), ReplaceScope.everything()),
          view.table(),
          view.fields(),
          List.of());
    } else if (target instanceof CalendarTarget calendar) {
      expectSame(
          "its definition",
          calendar.wholeYears(context),
          calendar.asInput().currentRows(),
          calendar.asInput().fields(),
          calendar.asInput().key());
    } else if (target instanceof ScdTable scd) {
      testMembers(scd);
    } else if (target instanceof FactTarget fact) {
      testFact(fact);
    } else if (target instanceof BridgeTarget bridge) {
      withWholeInput(
          bridge.transform(),
          List.of(),
          delta ->
              expectSame(
                  bridge.transform().from().name(),
                  bridge.rowsOf(context, delta),
                  bridge.table(),
                  bridge.fields(),
                  bridge.key()));
    } else if (target instanceof LinkTarget link) {
      testKeys(link, List.of(Map.entry(link.transform(), link.by())));
    } else if (target instanceof HubTarget hub) {
      testKeys(
          hub,
          hub.keySources().stream()
              .map(
                  keySource ->
                      Map.entry(RowTransform.identity(keySource.input().asInput()), keySource.by()))
              .toList());
    }
  }

  private void testSource(SourceTarget source) {
    String name = source.name();
    SourceLoad load = new SourceLoad(context, source);
    List<Field> fields = source.asInput().fields();
    StagedBatch stagedBatch = context.source(name).stagedBatch().orElse(null);
    if (source.source().isDated()) {
      Timeline timeline = new Timeline(context, source);
      context.source(name).publish(new SourceDeltas.Pair(null, timeline.currentState()));
      if (stagedBatch != null && !stagedBatch.rows().isEmpty()) {
        Relation events = timeline.eventsIn(load.withoutSuperseded(stagedBatch).rows());
        expectSame(
            "the source",
            events,
            Relations.matching(source.timelineTable(), events, source.rowKey()),
            source.layout().part(SourceTarget.TIMELINE).orElseThrow().fields(),
            source.rowKey());
      }
    } else if (stagedBatch != null) {
      context
          .source(name)
          .publish(load.undatedDeltas(stagedBatch, load.withoutSuperseded(stagedBatch)));
    }
    if (source.isStaged()) {
      String input = source.source().isDated() ? "its changes" : "the source";
      context
          .source(name)
          .full()
          .map(delta -> RowTransform.identity(source.asInput()).apply(context.session(), delta))
          .ifPresentOrElse(
              delta ->
                  reconcile(
                      input,
                      delta,
                      delta.rows().rows(),
                      source.stageTable(),
                      fields,
                      source.source().key()),
              () -> reportUnread(input));
    }
  }

  /** Runs a test on all that the input gives now, unless it could not be read. */
  private void withWholeInput(RowTransform transform, List<String> key, Consumer<LoadDelta> test) {
    Optional<LoadDelta> delta =
        transform.from().table() == null
            ? context
                .source(transform.from().name())
                .full()
                .map(rows -> transform.apply(context.session(), rows))
            : Optional.of(new DeltaSelector(context, target.name(), transform).wholeInput(key));
    delta.ifPresentOrElse(test, () -> reportUnread(transform.from().name()));
  }

  private void reportUnread(String input) {
    audit.add(
        target.name(),
        "reconciled with " + input,
        Result.NOT_COMPARED,
        input + " could not be read");
  }

  /** Tests a hub or link against its inputs, each with its columns for the key. */
  private void testKeys(HubOrLink hubOrLink, List<Map.Entry<RowTransform, List<String>>> inputs) {
    List<String> identity = Relations.plus(hubOrLink.layout().key(), hubOrLink.hashKey());
    List<Relation> named = new ArrayList<>();
    for (Map.Entry<RowTransform, List<String>> input : inputs) {
      List<String> by = input.getValue();
      withWholeInput(
          input.getKey(),
          List.of(),
          delta -> {
            Relation keys =
                hubOrLink.keysIn(
                    context.dialect(), Relations.where(delta.rows().rows(), noneNull("r", by)), by);
            named.add(keys);
            if (context.session().hasRows(keys)) {
              audit.expectNone(
                  hubOrLink.name(),
                  "has every key in " + input.getKey().from().name(),
                  Relations.notMatching(keys, hubOrLink.table(), identity),
                  hubOrLink.layout().key());
            }
          });
    }
    if (doubt.isPresent()) {
      reportNotCompared(
          "its input",
          context
              .session()
              .count(
                  named.isEmpty()
                      ? hubOrLink.table()
                      : Relations.notMatching(
                          hubOrLink.table(), Relations.union(named), identity)));
    }
  }

  private void testMembers(ScdTable scd) {
    List<String> key = scd.keyNames();
    List<String> columns =
        Relations.plus(key, scd.attributeNames(tracking -> tracking != Dimension.Tracking.TYPE0));
    Consumer<LoadDelta> test =
        delta -> {
          Relation members =
              Relations.distinct(Relations.where(delta.rows().rows(), noneNull("r", key)), columns);
          reconcile(
              scd.events() instanceof CombinedEvents
                  ? "its sources"
                  : scd.transform().from().name(),
              delta,
              members,
              scd.asInput().currentRows(),
              Field.pick(scd.fields(), columns),
              key);
        };
    if (!scd.isDated()) {
      withWholeInput(scd.transform(), key, test);
    } else {
      Relation all = new DatedObservations(context, scd).ofAll().members();
      Relation latest =
          context
              .session()
              .materialize(
                  "latest", Relations.latest(all, key, Relations.plus(columns, Markers.DELETED)))
              .rows();
      CountedRows live = CountedRows.uncounted(Relations.where(latest, "not " + Markers.DELETED));
      test.accept(new LoadDelta(live, latest, ReplaceScope.nothing(), DeleteGuard.NONE));
    }
  }

  private void testFact(FactTarget fact) {
    List<String> key = fact.fact().key();
    SnapshotFact snapshot = fact.snapshot();
    String input = fact.transform().from().name();
    List<Field> fields = Field.pick(fact.fields(), fact.destination(context).columns());
    withWholeInput(
        fact.transform(),
        key,
        whole -> {
          LoadDelta delta = new RollingWindow(context, fact).withoutExpired(whole);
          Relation rows =
              snapshot == null
                  ? new TransactionLoad(context, fact).onePerKey(delta.rows().rows())
                  : new SnapshotLoad(context, fact, snapshot).rowsOf(delta);
          Relation resolved =
              fact.keyLookup(context).withSurrogateKeys(rows, Field.namesOf(fact.values()));
          if (fact.fact().style() == Fact.Style.APPEND && !key.isEmpty()) {
            // Its rows may differ from the input's, which leaves them to the control totals.
            Relation stored = Relations.matching(fact.table(), rows, key);
            expectSame("the keys of " + input, rows, stored, Field.pick(fields, key), key);
            reportNotCompared(input, compare(resolved, fact.table(), fields, key).surplus());
          } else {
            reconcile(input, delta, resolved, fact.table(), fields, key);
          }
        });
  }

  /** Compares the stored rows that the delta can speak for: a delta knows only its own. */
  private void reconcile(
      String input,
      LoadDelta delta,
      Relation expected,
      Relation stored,
      List<Field> fields,
      List<String> key) {
    RowComparison comparison;
    if (delta.scope() instanceof ReplaceScope.Everything) {
      comparison = compare(expected, delta.scope().within(context.dialect(), stored), fields, key);
    } else if (key.isEmpty()) {
      List<String> columns = Field.namesOf(fields);
      Relation rows = Relations.project(expected, columns);
      Relation found =
          Relations.except(rows, Relations.except(rows, Relations.project(stored, columns)));
      comparison = compare(rows, found, fields, key);
    } else {
      comparison = compare(expected, Relations.matching(stored, delta.sent(), key), fields, key);
    }
    long others = context.session().count(stored) - comparison.stored();
    if (comparison.stored() > 0 || others == 0 || !comparison.agrees()) {
      audit.expectSame(target.name(), "reconciled with " + input, comparison);
    }
    if (!delta.scope().equals(ReplaceScope.everything())) {
      reportNotCompared(input, others);
    }
  }

  /** Leaves rows that the input does not give to the records, or says that nothing tests them. */
  private void reportNotCompared(String input, long rows) {
    doubt
        .filter(unused -> rows > 0)
        .ifPresent(
            why ->
                audit.add(
                    target.name(),
                    "rows of earlier reads",
                    Result.NOT_COMPARED,
                    input
                        + " no longer gives "
                        + Words.count(rows, "stored row")
                        + ", and "
                        + why));
  }

  private void expectSame(
      String input, Relation expected, Relation stored, List<Field> fields, List<String> key) {
    audit.expectSame(
        target.name(), "reconciled with " + input, compare(expected, stored, fields, key));
  }

  private RowComparison compare(
      Relation expected, Relation stored, List<Field> fields, List<String> key) {
    return RowComparison.of(
        context.session(), new Sides(expected, stored, Field.columnsOf(fields), key));
  }
}
