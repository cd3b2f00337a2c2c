package dev.starloom.load;

import static dev.starloom.engine.Sql.noneNull;

import dev.starloom.engine.Counted;
import dev.starloom.engine.Markers;
import dev.starloom.engine.Relation;
import dev.starloom.load.Audit.Result;
import dev.starloom.load.Comparison.Sides;
import dev.starloom.project.Dimension;
import dev.starloom.project.Fact;
import dev.starloom.project.Words;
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
record Reconciliation(Flow flow, Audit audit, Target target, Optional<String> doubt) {
  void test() {
    if (target instanceof SourceTarget source) {
      testSource(source);
    } else if (target instanceof ViewTarget view) {
      expectSame(
          "its query",
          view.rowsIn(flow.dialect(), Scope.everything()),
          view.table(),
          view.fields(),
          List.of());
    } else if (target instanceof CalendarTarget calendar) {
      expectSame(
          "its definition",
          calendar.wholeYears(flow),
          calendar.asInput().state(),
          calendar.asInput().fields(),
          calendar.asInput().key());
    } else if (target instanceof Tracked tracked) {
      testMembers(tracked);
    } else if (target instanceof FactTarget fact) {
      testFact(fact);
    } else if (target instanceof BridgeTarget bridge) {
      withIntake(
          bridge.shape(),
          List.of(),
          intake ->
              expectSame(
                  bridge.shape().from().name(),
                  bridge.rowsOf(flow, intake),
                  bridge.table(),
                  bridge.fields(),
                  bridge.key()));
    } else if (target instanceof LinkTarget link) {
      testKeys(link, List.of(Map.entry(link.shape(), link.by())));
    } else if (target instanceof HubTarget hub) {
      testKeys(
          hub,
          hub.feeds().stream()
              .map(feed -> Map.entry(Shape.unchanged(feed.input().asInput()), feed.by()))
              .toList());
    }
  }

  private void testSource(SourceTarget source) {
    String name = source.name();
    SourceLoad load = new SourceLoad(flow, source);
    List<Field> fields = source.asInput().fields();
    Arrival arrival = flow.arrival(name).orElse(null);
    if (source.source().isDated()) {
      Timeline timeline = new Timeline(flow, source);
      flow.deliver(name, new Flow.Deliveries(null, timeline.whole()));
      if (arrival != null && !arrival.rows().isEmpty()) {
        Relation events = timeline.eventsIn(load.latestFilesOnly(arrival).rows());
        expectSame(
            "the source",
            events,
            Relations.matching(source.timeline(), events, source.rowKey()),
            source.layout().part(SourceTarget.TIMELINE).orElseThrow().fields(),
            source.rowKey());
      }
    } else if (arrival != null) {
      flow.deliver(name, load.undated(arrival, load.latestFilesOnly(arrival)));
    }
    if (source.isStaged()) {
      String input = source.source().isDated() ? "its changes" : "the source";
      wholeOf(name)
          .map(delivery -> Intake.direct(flow, Shape.unchanged(source.asInput()), delivery))
          .ifPresentOrElse(
              intake ->
                  reconcile(
                      input,
                      intake,
                      intake.rows().rows(),
                      source.stage(),
                      fields,
                      source.source().key()),
              () -> unread(input));
    }
  }

  private Optional<Delivery> wholeOf(String source) {
    return flow.delivery(source, Fill.of(Fill.Reason.REBUILD));
  }

  /** Runs a test on all that the input gives now, unless it could not be read. */
  private void withIntake(Shape shape, List<String> key, Consumer<Intake> test) {
    Optional<Intake> intake =
        shape.from().table() == null
            ? wholeOf(shape.from().name()).map(delivery -> Intake.direct(flow, shape, delivery))
            : Optional.of(Intake.whole(flow, target.name(), shape, key));
    intake.ifPresentOrElse(test, () -> unread(shape.from().name()));
  }

  private void unread(String input) {
    audit.add(
        target.name(),
        "reconciled with " + input,
        Result.NOT_COMPARED,
        input + " could not be read");
  }

  /** Tests a hub or link against its inputs, each with its columns for the key. */
  private void testKeys(Anchor anchor, List<Map.Entry<Shape, List<String>>> inputs) {
    List<String> identity = Relations.plus(anchor.layout().key(), anchor.hashKey());
    List<Relation> named = new ArrayList<>();
    for (Map.Entry<Shape, List<String>> input : inputs) {
      List<String> by = input.getValue();
      withIntake(
          input.getKey(),
          List.of(),
          intake -> {
            Relation keys =
                anchor.keysIn(
                    flow.dialect(), Relations.where(intake.rows().rows(), noneNull("r", by)), by);
            named.add(keys);
            if (flow.session().hasRows(keys)) {
              audit.expectNone(
                  anchor.name(),
                  "has every key in " + input.getKey().from().name(),
                  Relations.notMatching(keys, anchor.table(), identity),
                  anchor.layout().key());
            }
          });
    }
    if (doubt.isPresent()) {
      leave(
          "its input",
          flow.session()
              .count(
                  named.isEmpty()
                      ? anchor.table()
                      : Relations.notMatching(anchor.table(), Relations.union(named), identity)));
    }
  }

  private void testMembers(Tracked tracked) {
    List<String> key = tracked.keyNames();
    List<String> columns =
        Relations.plus(key, tracked.namesOf(tracking -> tracking != Dimension.Tracking.TYPE0));
    Consumer<Intake> test =
        intake -> {
          Relation members =
              Relations.distinct(
                  Relations.where(intake.rows().rows(), noneNull("r", key)), columns);
          reconcile(
              tracked.shape().from().name(),
              intake,
              members,
              tracked.asInput().state(),
              Field.pick(tracked.fields(), columns),
              key);
        };
    if (!tracked.isDated()) {
      withIntake(tracked.shape(), key, test);
    } else {
      Relation all = new DatedObservations(flow, tracked).ofAll().members();
      Relation latest =
          flow.session()
              .keep("latest", Relations.latest(all, key, Relations.plus(columns, Markers.DELETED)))
              .rows();
      Counted live = Counted.uncounted(Relations.where(latest, "not " + Markers.DELETED));
      test.accept(new Intake(live, latest, Scope.nothing(), DeleteGuard.NONE, null));
    }
  }

  private void testFact(FactTarget fact) {
    List<String> key = fact.fact().key();
    Snapshot snapshot = fact.snapshot();
    String input = fact.shape().from().name();
    List<Field> fields = Field.pick(fact.fields(), fact.destination(flow).columns());
    withIntake(
        fact.shape(),
        key,
        whole -> {
          Intake intake = new RollingWindow(flow, fact).withoutExpired(whole);
          Relation rows =
              snapshot == null
                  ? new TransactionLoad(flow, fact).onePerKey(intake.rows().rows())
                  : new SnapshotLoad(flow, fact, snapshot).rowsOf(intake);
          Relation resolved = fact.references(flow).resolve(rows, Field.namesOf(fact.values()));
          if (fact.fact().style() == Fact.Style.APPEND && !key.isEmpty()) {
            // Its rows may differ from the input's, which leaves them to the control totals.
            Relation stored = Relations.matching(fact.table(), rows, key);
            expectSame("the keys of " + input, rows, stored, Field.pick(fields, key), key);
            leave(input, compare(resolved, fact.table(), fields, key).surplus());
          } else {
            reconcile(input, intake, resolved, fact.table(), fields, key);
          }
        });
  }

  /** Compares the stored rows that the intake can speak for: a delta knows only its own. */
  private void reconcile(
      String input,
      Intake intake,
      Relation expected,
      Relation stored,
      List<Field> fields,
      List<String> key) {
    Comparison comparison;
    if (intake.scope() instanceof Scope.Everything) {
      comparison = compare(expected, intake.scope().within(flow.dialect(), stored), fields, key);
    } else if (key.isEmpty()) {
      List<String> columns = Field.namesOf(fields);
      Relation rows = Relations.project(expected, columns);
      Relation found =
          Relations.except(rows, Relations.except(rows, Relations.project(stored, columns)));
      comparison = compare(rows, found, fields, key);
    } else {
      comparison = compare(expected, Relations.matching(stored, intake.sent(), key), fields, key);
    }
    long others = flow.session().count(stored) - comparison.stored();
    if (comparison.stored() > 0 || others == 0 || !comparison.agrees()) {
      audit.expectSame(target.name(), "reconciled with " + input, comparison);
    }
    if (!intake.scope().equals(Scope.everything())) {
      leave(input, others);
    }
  }

  /** Leaves rows that the input does not give to the records, or says that nothing tests them. */
  private void leave(String input, long rows) {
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

  private Comparison compare(
      Relation expected, Relation stored, List<Field> fields, List<String> key) {
    return Comparison.of(flow.session(), new Sides(expected, stored, Field.columnsOf(fields), key));
  }
}
