package dev.starloom.load;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.noneNull;
import static dev.starloom.engine.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Counted;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Row;
import dev.starloom.engine.Sql;
import dev.starloom.load.Audit.Finding;
import dev.starloom.project.ColumnType;
import dev.starloom.project.Dimension;
import dev.starloom.project.Fact;
import dev.starloom.project.Words;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares stored counts and sums with those that the inputs give now. */
record Reconciliation(Flow flow, Audit audit) {
  void test(Target target) {
    if (target instanceof SourceTarget source) {
      testSource(source);
    } else if (target instanceof ViewTarget view) {
      reconcile(
          view.name(),
          "its query",
          view.rowsIn(flow.dialect(), Scope.everything()),
          view.table(),
          view.fields());
    } else if (target instanceof Tracked tracked) {
      testMembers(tracked);
    } else if (target instanceof FactTarget fact) {
      testFact(fact);
    } else if (target instanceof LinkTarget link) {
      holdsEveryKey(link, link.shape(), link.by());
    } else if (target instanceof HubTarget hub) {
      hub.feeds()
          .forEach(feed -> holdsEveryKey(hub, Shape.unchanged(feed.input().asInput()), feed.by()));
    }
  }

  private void testSource(SourceTarget target) {
    String name = target.name();
    SourceLoad load = new SourceLoad(flow, target);
    Timeline timeline = new Timeline(flow, target);
    List<Field> fields = target.asInput().fields();
    flow.arrival(name)
        .ifPresent(
            arrival -> {
              Counted rows = load.latestFilesOnly(arrival);
              if (target.source().isDated()) {
                reconcile(
                    name,
                    "the source",
                    rows.rows(),
                    Relations.matching(target.timeline(), rows.rows(), target.rowKey()),
                    fields);
                flow.deliver(name, new Flow.Deliveries(null, timeline.whole()));
              } else {
                flow.deliver(name, load.undated(arrival, rows));
              }
            });
    if (target.isStaged()) {
      wholeOf(name)
          .ifPresent(
              delivery ->
                  reconcile(
                      name,
                      "the source",
                      new Intake(
                          delivery.rows(), delivery.sent(), delivery.scope(), DeleteGuard.NONE),
                      target.stage(),
                      target.source().key(),
                      fields));
    }
  }

  private Optional<Delivery> wholeOf(String source) {
    return flow.delivery(source, Fill.of(Fill.Reason.REBUILD));
  }

  private Optional<Intake> intakeOf(String model, Shape shape, List<String> key) {
    return shape.from().table() == null
        ? wholeOf(shape.from().name()).map(delivery -> Intake.direct(flow, shape, delivery))
        : Optional.of(Intake.whole(flow, model, shape, key));
  }

  private void holdsEveryKey(Anchor anchor, Shape shape, List<String> by) {
    String isStored =
        Relations.exists(
            anchor.table(), quote("o", anchor.hashKey()) + " = " + Relations.OUTER + ".__hash");
    intakeOf(anchor.name(), shape, List.of())
        .map(
            intake ->
                query(
                    "select *, %s as __hash from %s as r where %s",
                    anchor.hash(flow.dialect(), anchor.valuesOf(flow.dialect(), by)),
                    intake.rows(),
                    noneNull("r", by)))
        .ifPresent(
            rows ->
                audit.expectNone(
                    anchor.name(),
                    "has every key in " + shape.from().name(),
                    Relations.whereOuter(rows, "not " + isStored),
                    Relations.plus(by)));
  }

  private void testMembers(Tracked target) {
    List<String> key = target.keyNames();
    if (target.timelines().isEmpty()
        || (target.shape().keepsKey(key) && target.shape().lookups().isEmpty())) {
      List<String> columns =
          Relations.plus(key, target.namesOf(tracking -> tracking != Dimension.Tracking.TYPE0));
      intakeOf(target.name(), target.shape(), key)
          .map(
              intake ->
                  intake.narrowedTo(
                      Relations.distinct(
                          Relations.where(intake.rows().rows(), noneNull("r", key)), columns),
                      key))
          .ifPresent(
              intake ->
                  reconcile(
                      target.name(),
                      target.shape().from().name(),
                      intake,
                      target.asInput().state(),
                      key,
                      Field.pick(target.fields(), columns)));
    }
  }

  private void testFact(FactTarget target) {
    List<String> key = target.fact().key();
    Snapshot snapshot = target.snapshot();
    intakeOf(target.name(), target.shape(), key)
        .map(new RollingWindow(flow, target)::withoutExpired)
        .ifPresent(
            intake -> {
              Relation rows =
                  snapshot == null
                      ? new TransactionLoad(flow, target).onePerKey(intake.rows().rows())
                      : new SnapshotLoad(flow, target, snapshot).rowsOf(intake);
              Scope scope =
                  target.fact().style() == Fact.Style.APPEND ? Scope.nothing() : intake.scope();
              reconcile(
                  target.name(),
                  target.shape().from().name(),
                  new Intake(Counted.uncounted(rows), intake.sent(), scope, DeleteGuard.NONE),
                  target.table(),
                  key,
                  target.values());
            });
  }

  /**
   * Compares with the stored rows that the intake can speak for: a delta knows only its own keys.
   */
  private void reconcile(
      String table,
      String input,
      Intake intake,
      Relation stored,
      List<String> key,
      List<Field> fields) {
    if (intake.scope() instanceof Scope.Everything) {
      reconcile(
          table,
          input,
          intake.rows().rows(),
          intake.scope().within(flow.dialect(), stored),
          fields);
    } else if (key.isEmpty()) {
      audit.add(
          new Finding(
              table,
              "reconciled with " + input,
              true,
              "not compared: it has no key, and earlier files are gone"));
    } else {
      reconcile(
          table,
          input,
          intake.rows().rows(),
          Relations.matching(stored, intake.sent(), key),
          fields);
    }
  }

  private void reconcile(
      String table, String input, Relation expected, Relation stored, List<Field> fields) {
    List<String> totals = new ArrayList<>(List.of("count(*)"));
    fields.stream()
        .filter(field -> ColumnType.isNumber(field.type()))
        .forEach(field -> totals.add(flow.dialect().sum(quote(field.name()), field.type())));
    Row wanted =
        flow.session()
            .first(query("select %s from %s as e", String.join(", ", totals), expected))
            .orElseThrow();
    Row found =
        flow.session()
            .first(query("select %s from %s as s", String.join(", ", totals), stored))
            .orElseThrow();
    String differences =
        IntStream.range(0, totals.size())
            .filter(i -> !agree(wanted.get(i), found.get(i)))
            .mapToObj(
                i ->
                    totals.get(i).replace("\"", "")
                        + " is "
                        + Sql.text(found.get(i))
                        + ", but "
                        + Sql.text(wanted.get(i))
                        + " in "
                        + input)
            .collect(joining("; "));
    audit.add(
        new Finding(
            table,
            "reconciled with " + input,
            differences.isEmpty(),
            differences.isEmpty() ? Words.count(found.number(0), "row") : differences));
  }

  private static boolean agree(@Nullable Object wanted, @Nullable Object found) {
    if (wanted instanceof Double one && found instanceof Double other) {
      return one.compareTo(other) == 0
          || Math.abs(one - other) <= Audit.DOUBLE_TOLERANCE * Math.max(1, Math.abs(one));
    }
    return (wanted == null || found == null)
        ? Objects.equals(wanted, found)
        : new BigDecimal(wanted.toString()).compareTo(new BigDecimal(found.toString())) == 0;
  }
}
