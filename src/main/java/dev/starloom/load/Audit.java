package dev.starloom.load;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.names;
import static dev.starloom.engine.Sql.noneNull;
import static dev.starloom.engine.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Counted;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Row;
import dev.starloom.engine.Sql;
import dev.starloom.engine.Table;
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

/**
 * Tests what is stored: against the warehouse's own rules, and against what its sources hold now.
 */
public final class Audit {
  /** Sums of doubles depend on the order of adding. */
  private static final double DOUBLE_TOLERANCE = 1e-9;

  private final Flow flow;
  private final List<Finding> findings = new ArrayList<>();

  /** The outcome of one test of one table. */
  public record Finding(String table, String test, boolean passed, String detail) {}

  private Audit(Flow flow) {
    this.flow = flow;
  }

  /** Audits targets, given in load order, without changing them. */
  public static List<Finding> of(Flow flow, List<Target> targets) {
    Audit audit = new Audit(flow);
    targets.forEach(audit::audit);
    return List.copyOf(audit.findings);
  }

  private void audit(Target target) {
    if (target instanceof SourceTarget source) {
      auditSource(source);
    } else if (target instanceof ViewTarget view) {
      reconcile(
          view.name(),
          "its query",
          view.rowsIn(flow.dialect(), Scope.everything()),
          view.table(),
          view.fields());
    } else if (target instanceof Referable dimension) {
      unique(dimension.name(), dimension.table(), List.of(dimension.surrogateKey()));
      if (dimension instanceof DimensionTarget tracked) {
        auditHistory(tracked);
      }
    } else if (target instanceof SatelliteTarget satellite) {
      auditHistory(satellite);
      noOrphans(satellite, satellite.parent().hashKey(), satellite.parent());
    } else if (target instanceof Anchor anchor) {
      auditAnchor(anchor);
    } else if (target instanceof FactTarget fact) {
      auditFact(fact);
    } else if (target instanceof BridgeTarget bridge) {
      unique(bridge.name(), bridge.table(), bridge.key());
      List<String> group = List.of(bridge.group().column());
      expectNone(
          bridge.name(),
          "weights add up to 1",
          query(
              "select %s from %s as b group by 1 having abs(sum(weight) - 1) > %s",
              names(group), bridge.table(), DOUBLE_TOLERANCE),
          group);
    }
    for (Link link : target.links()) {
      String isKnown =
          Relations.exists(
              link.dimension().table(),
              quote("o", link.dimension().surrogateKey()) + " = " + quote("r", link.column()));
      expectNone(
          target.name(),
          "no orphans in " + link.column(),
          Relations.where(Table.model(target.name()), "not " + isKnown),
          List.of(link.column()));
    }
  }

  private void auditSource(SourceTarget target) {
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
      unique(name, target.stage(), target.source().key());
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

  private Optional<Intake> intakeOf(Shape shape, List<String> key) {
    return shape.from().table() == null
        ? wholeOf(shape.from().name()).map(delivery -> Intake.direct(flow, shape, delivery))
        : Optional.of(Intake.whole(flow, shape, key));
  }

  private void auditAnchor(Anchor anchor) {
    unique(anchor.name(), anchor.table(), List.of(anchor.hashKey()));
    unique(anchor.name(), anchor.table(), anchor.layout().key());
    if (anchor instanceof LinkTarget link) {
      link.roles().forEach(role -> noOrphans(link, role.column(), role.hub()));
      holdsEveryKey(link, link.shape(), link.by());
    } else if (anchor instanceof HubTarget hub) {
      hub.feeds()
          .forEach(feed -> holdsEveryKey(hub, Shape.unchanged(feed.input().asInput()), feed.by()));
    }
  }

  private void holdsEveryKey(Anchor anchor, Shape shape, List<String> by) {
    String isStored =
        Relations.exists(anchor.table(), quote("o", anchor.hashKey()) + " = r.__hash");
    intakeOf(shape, List.of())
        .map(
            intake ->
                query(
                    "select *, %s as __hash from %s as r where %s",
                    anchor.hash(flow.dialect(), anchor.valuesOf(flow.dialect(), by)),
                    intake.rows(),
                    noneNull("r", by)))
        .ifPresent(
            rows ->
                expectNone(
                    anchor.name(),
                    "has every key in " + shape.from().name(),
                    Relations.where(rows, "not " + isStored),
                    Relations.plus(by)));
  }

  private void noOrphans(Target target, String column, Anchor parent) {
    String isKnown =
        Relations.exists(parent.table(), quote("o", parent.hashKey()) + " = " + quote("r", column));
    expectNone(
        target.name(),
        "no orphans in " + column,
        Relations.where(Table.model(target.name()), "not " + isKnown),
        List.of(column));
  }

  private void auditHistory(Tracked target) {
    List<String> key = target.keyNames();
    Relation faults =
        query(
            """
            select * from (
              select %s, valid_from, valid_from = coalesce(lag(valid_to) over w, %s) and valid_from < valid_to
                and valid_to = coalesce(lead(valid_from) over w, %s) and is_current = (valid_to = %s) as __tiles
              from %s as d window w as (partition by %s order by valid_from)) as v
            where __tiles is not true
            """,
            names(key),
            target.firstStart(Versions.VALID_FROM),
            Versions.END,
            Versions.END,
            target.table(),
            names(key));
    unique(target.name(), Relations.where(target.table(), Versions.IS_CURRENT), key);
    expectNone(
        target.name(), "history tiles time", faults, Relations.plus(key, Versions.VALID_FROM));
    if (target.timelines().isEmpty()
        || (target.shape().keepsKey(key) && target.shape().lookups().isEmpty())) {
      List<String> columns =
          Relations.plus(key, target.namesOf(tracking -> tracking != Dimension.Tracking.TYPE0));
      intakeOf(target.shape(), key)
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

  private void auditFact(FactTarget target) {
    List<String> key = target.fact().key();
    unique(target.name(), target.table(), key);
    for (Link link : target.links()) {
      if (link.isVersioned()) {
        String time =
            target.fact().time() == null
                ? Versions.LATEST
                : Versions.clamped(flow.dialect(), quote("r", target.fact().time()));
        String isWrong =
            Relations.exists(
                link.dimension().table(),
                quote("o", link.dimension().surrogateKey())
                    + " = "
                    + quote("r", link.column())
                    + " and not ("
                    + Versions.holdsAt("o", time)
                    + ")");
        expectNone(
            target.name(),
            link.column() + " is the version of its time",
            Relations.where(target.table(), isWrong),
            Relations.plus(key, link.column()));
      }
    }
    Snapshot snapshot = target.snapshot();
    intakeOf(target.shape(), key)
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

  private void unique(String table, Relation rows, List<String> key) {
    if (!key.isEmpty()) {
      expectNone(table, "unique " + String.join(", ", key), Checks.repeatedKeys(rows, key), key);
    }
  }

  private void expectNone(String table, String test, Relation faults, List<String> shown) {
    Optional<Row> fault =
        flow.session()
            .first(query("select %s, count(*) over () from %s as f", names(shown), faults));
    findings.add(
        new Finding(
            table,
            test,
            fault.isEmpty(),
            fault
                .map(
                    row ->
                        Words.count(row.number(shown.size()), "fault")
                            + ", such as "
                            + row.describe(shown))
                .orElse("")));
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
      findings.add(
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
        .forEach(field -> totals.add("sum(" + quote(field.name()) + ")"));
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
    findings.add(
        new Finding(
            table,
            "reconciled with " + input,
            differences.isEmpty(),
            differences.isEmpty() ? Words.count(found.number(0), "row") : differences));
  }

  private static boolean agree(@Nullable Object wanted, @Nullable Object found) {
    if (wanted instanceof Double one && found instanceof Double other) {
      return one.compareTo(other) == 0
          || Math.abs(one - other) <= DOUBLE_TOLERANCE * Math.max(1, Math.abs(one));
    }
    return (wanted == null || found == null)
        ? Objects.equals(wanted, found)
        : new BigDecimal(wanted.toString()).compareTo(new BigDecimal(found.toString())) == 0;
  }
}
