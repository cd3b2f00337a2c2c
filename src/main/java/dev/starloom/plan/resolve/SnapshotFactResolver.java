package dev.starloom.plan.resolve;

import static dev.starloom.engine.sql.Sql.quote;

import dev.starloom.error.ErrorCode;
import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.fact.CarryForward;
import dev.starloom.load.fact.FactTarget;
import dev.starloom.load.fact.MilestoneLags;
import dev.starloom.load.fact.SnapshotFact;
import dev.starloom.load.fact.SnapshotFact.AggregateColumn;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Fingerprint;
import dev.starloom.load.schema.SqlLogic;
import dev.starloom.load.transform.RowTransform;
import dev.starloom.project.scalar.Aggregate;
import dev.starloom.project.scalar.Aggregate.Kind;
import dev.starloom.project.spec.Fact;
import dev.starloom.sql.UserSql;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Resolves a periodic or accumulating fact into one list of summaries. */
final class SnapshotFactResolver {
  private final ResolveContext context;
  private final SqlLogic sqlLogic;
  private final Fact fact;
  private final RowTransform transform;
  private final boolean accumulates;
  private final List<AggregateColumn> summaries = new ArrayList<>();

  SnapshotFactResolver(ResolveContext context, Fact fact, RowTransform transform) {
    this.context = context;
    this.sqlLogic = context.sqlLogic();
    this.fact = fact;
    this.transform = transform;
    this.accumulates = fact.kind() == Fact.Kind.ACCUMULATING;
  }

  Optional<Target> resolve() {
    int problemsBefore = context.findings().problems().count();
    String time = fact.time();
    if (time != null && !fact.key().contains(time)) {
      passThrough(time, accumulates ? Kind.MIN : Kind.MAX);
    }
    context
        .findings()
        .require(
            fact.measureColumns().isEmpty() || transform.keepsKey(fact.key()),
            "measures",
            "may get several rows for its key, so each measure needs a function: {amount: sum(amount)}.");
    Relations.minus(fact.measureColumns(), fact.key())
        .forEach(column -> passThrough(column, Kind.FIRST));
    fact.aggregates()
        .forEach((name, aggregate) -> measure(name, aggregate, null, "measures", name));
    fact.milestones().values().forEach(this::milestone);
    if (context.findings().problems().count() > problemsBefore) {
      return Optional.empty();
    }
    fact.attributes().forEach(this::passThroughIfNew);
    List<Field> asked = rowFields();
    // A reference may be by a column that the fact does not store.
    fact.references().values().stream()
        .flatMap(reference -> reference.by().stream())
        .filter(Field.namesOf(transform.fields())::contains)
        .forEach(this::passThroughIfNew);
    List<Field> values = fact.carry() == null ? asked : rowFields();
    RowTransformResolver.resolveChecks(context, fact, rowFields());
    SnapshotFact snapshot =
        new SnapshotFact(
            fact.key(),
            time,
            List.copyOf(summaries),
            new MilestoneLags(fact.lags(), context.zone()));
    return Optional.of(
        new FactTarget(
            fact,
            transform,
            values,
            context.referencesOf(fact, rowFields()),
            snapshot,
            rowFields()));
  }

  private List<Field> rowFields() {
    List<Field> fields = new ArrayList<>(Field.pick(transform.fields(), fact.key()));
    summaries.forEach(summary -> fields.add(summary.field()));
    fact.lags()
        .forEach(
            (name, lag) ->
                fields.add(
                    new Field(
                        name,
                        ColumnType.BIGINT,
                        "",
                        Fingerprint.of(lag.from(), lag.to(), lag.unit()))));
    Fact.Carry carry = fact.carry();
    if (carry != null) {
      context
          .findings()
          .require(
              ColumnType.isTime(Field.find(fields, carry.period()).orElseThrow().type()),
              "carry",
              "needs a date column as its period.");
      fields.add(Field.computed(CarryForward.IS_CARRIED, ColumnType.BOOLEAN));
    }
    return fields;
  }

  private void passThroughIfNew(String column) {
    if (Field.find(rowFields(), column).isEmpty()) {
      passThrough(column, accumulates ? Kind.FIRST : Kind.LAST);
    }
  }

  private void passThrough(String column, Kind kind) {
    add(column, kind, quote(column), Field.find(transform.fields(), column).orElseThrow().type());
  }

  private void milestone(Fact.Milestone milestone) {
    String[] path = {"milestones", milestone.name(), "at"};
    String time = milestone.timeIn(fact);
    String when = milestone.condition();
    if (!context.findings().requireKnown("column", time, Field.namesOf(transform.fields()), path)
        || !context.isCondition(
            when, "r", transform.fields(), "milestones", milestone.name(), "when")) {
      return;
    }
    ColumnType type = Field.find(transform.fields(), time).orElseThrow().type();
    context
        .findings()
        .within(path)
        .require(
            ColumnType.isTime(type),
            "at",
            "needs a date or timestamp column as the time of " + milestone.name() + ".");
    // The fact's time may be a milestone's own column.
    summaries.removeIf(
        summary ->
            time.equals(fact.time())
                && time.equals(milestone.column())
                && summary.field().name().equals(time));
    add(milestone.column(), Kind.MIN, onlyWhen(when, quote(time)), type);
    milestone
        .measures()
        .forEach(
            (name, aggregate) ->
                measure(name, aggregate, when, "milestones", milestone.name(), "measures", name));
  }

  private void measure(String name, Aggregate aggregate, @Nullable String when, String... path) {
    Kind kind = aggregate.kind();
    String argument =
        kind == Kind.COUNT && UserSql.of(aggregate.argument()).canonical().equals("*")
            ? "1"
            : aggregate.argument();
    context
        .storedTypeOf(argument, "r", transform.fields(), path)
        .ifPresent(
            type -> {
              String need =
                  switch (kind) {
                    case SUM, AVG -> ColumnType.isNumber(type) ? null : "a number";
                    case COUNT_IF -> type.equals(ColumnType.BOOLEAN) ? null : "a condition";
                    case FIRST, LAST -> fact.time() != null ? null : "the fact to have a time";
                    case COUNT, COUNT_DISTINCT, MIN, MAX -> null;
                  };
              if (need != null) {
                context
                    .findings()
                    .problems()
                    .add(
                        ErrorCode.BAD_SETTING,
                        context.findings().place().at(path),
                        "In " + fact.name() + ", " + aggregate + " needs " + need + ".");
              }
              add(
                  name,
                  kind,
                  when == null
                      ? sqlLogic.enclosed(argument)
                      : onlyWhen(when, sqlLogic.enclosed(argument)),
                  type);
            });
  }

  private String onlyWhen(String when, String value) {
    return "case when " + sqlLogic.enclosed(when) + " then " + value + " end";
  }

  private void add(String name, Kind kind, String argument, ColumnType type) {
    String logic =
        Fingerprint.of(kind, sqlLogic.ofExpression(argument, transform.fields()), fact.time());
    summaries.add(
        new AggregateColumn(
            new Field(name, SnapshotFact.typeOf(kind, type), "", logic),
            kind,
            context.collated(argument, transform),
            type));
  }
}
