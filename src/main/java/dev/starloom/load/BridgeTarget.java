package dev.starloom.load;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.anyNull;
import static dev.starloom.engine.Sql.names;
import static dev.starloom.engine.Sql.noneNull;
import static dev.starloom.engine.Sql.quote;

import dev.starloom.engine.Dialect;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Table;
import dev.starloom.project.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A bridge. It has a row for every version of a group, so that a fact of any time finds the group's
 * present members. A group without any, Unknown included, points at the Unknown member.
 *
 * @param share the input's column that weights are in proportion to; null for equal weights
 */
public record BridgeTarget(
    String name, Shape shape, Link group, Link member, @Nullable String share) implements Target {
  public static final String WEIGHT = "weight";

  Table table() {
    return Table.model(name);
  }

  List<String> pair() {
    return Relations.plus(group.by(), member.by());
  }

  List<String> key() {
    return Relations.plus(pair(), group.column());
  }

  public List<Field> fields() {
    List<Field> fields = new ArrayList<>(Field.pick(shape.fields(), pair()));
    fields.add(
        new Field(
            WEIGHT,
            BridgeWeights.TYPE,
            Field.COMPUTED,
            share == null ? "" : Field.find(shape.fields(), share).orElseThrow().logic()));
    links().forEach(link -> fields.add(link.field(Field.pick(shape.fields(), link.by()))));
    return fields;
  }

  @Override
  public List<Link> links() {
    return List.of(group, member);
  }

  @Override
  public List<String> inputs() {
    return shape.inputs();
  }

  @Override
  public Layout layout() {
    return new Layout(
        Layout.Kind.BRIDGE,
        key(),
        shape.logic(),
        List.of(
            new Layout.Part(
                Layout.Part.MAIN,
                table(),
                fields(),
                List.of(key(), List.of(group.column()), List.of(member.column())))));
  }

  @Override
  public Input asInput() {
    return new Input(name, fields(), key(), table(), Input.ALL_ROWS);
  }

  private Destination destination(Flow flow) {
    return new Destination(name, table(), Field.namesOf(fields()), flow.isWatched(name));
  }

  @Override
  public boolean isAffectedBy(Flow.Handover handover) {
    return handover.name().equals(group.dimension().name()) || Target.super.isAffectedBy(handover);
  }

  @Override
  public void load(Flow flow) {
    if (!flow.fill(name).isNeeded()) {
      follow(flow);
    }
    // Several times of a day are one group, so the rows with a changed time are not all of it.
    boolean isByTimeOfDay = group.byTypes().contains(ColumnType.TIMESTAMP);
    Intake.of(flow, name, shape, isByTimeOfDay ? List.of() : group.by(), Changes.NONE)
        .ifPresent(intake -> merge(flow, intake));
  }

  @Override
  public void follow(Flow flow) {
    new References(flow, List.of(member), null).repoint(destination(flow));
    Referable groups = group.dimension();
    Changes changes = flow.changes(groups.name());
    if (changes instanceof Changes.None) {
      return;
    }
    Relation stored = Relations.where(table(), quote(member.column()) + " <> " + Versions.UNKNOWN);
    if (changes instanceof Changes.Some some) {
      stored = group.pairedWith(flow.dialect(), stored, some.both());
    }
    Relation pairs =
        flow.session()
            .keep("pairs", Relations.distinct(stored, Relations.plus(pair(), WEIGHT)))
            .rows();
    if (flow.moves(groups.name()).filter(Moves::hasWithdrawals).isPresent()) {
      new References(flow, List.of(group), null).admit(pairs);
    }
    store(
        flow,
        pairs,
        flow.changes(groups.name()) instanceof Changes.Some some
            ? scopeOf(flow, some.both())
            : Scope.everything());
  }

  private void merge(Flow flow, Intake intake) {
    Relation rows = intake.rows().rows();
    intake.account(flow, name, shape);
    Checks.run(flow, name, shape.checks(), rows, pair(), shape.fields());
    if (share != null) {
      Checks.run(
          flow,
          name,
          Map.of(
              "weight_is_not_negative",
              quote(share) + " between 0 and " + BridgeWeights.LARGEST_SHARE),
          rows,
          pair(),
          shape.fields());
    }
    List<Long> counts =
        flow.session().counts(rows, List.of(noneNull("q", pair()), anyNull("q", pair())));
    flow.tally(name).add(Tally.Fate.LOADED, counts.get(0));
    flow.tally(name)
        .add(Tally.Fate.FILTERED, counts.get(1), "row skipped for lack of a group or a member");
    Relation whole = Relations.where(rows, noneNull("r", pair()));
    links().forEach(link -> link.requireFit(flow, whole));
    Relation pairs =
        flow.session().keep("pairs", new BridgeWeights(flow.dialect(), this).of(whole)).rows();
    new References(flow, links(), null).admit(pairs);
    Scope scope = intake.scope();
    if (scope instanceof Scope.Groups touched) {
      scope =
          scopeOf(
              flow,
              Relations.whereOuter(
                  group.dimension().table(),
                  Relations.exists(
                      touched.values(), group.pairs(flow.dialect(), "o", Relations.OUTER))));
    }
    store(flow, pairs, scope);
  }

  /** The rows of these versions of groups. */
  private Scope scopeOf(Flow flow, Relation versions) {
    Relation keys =
        query(
            "select distinct %s as %s from %s as v",
            quote(group.dimension().surrogateKey()), quote(group.column()), versions);
    return new Scope.Groups(
        flow.session().keep("versions", keys).rows(), Match.on(List.of(group.column())));
  }

  private void store(Flow flow, Relation pairs, Scope scope) {
    new KeyedMerge(flow, destination(flow), Match.on(List.of(group.column(), member.column())))
        .merge(rowsOf(flow, pairs, scope), scope, DeleteGuard.NONE)
        .report(flow, name);
  }

  /** The rows that should be stored, given the whole input. */
  Relation rowsOf(Flow flow, Intake intake) {
    Relation whole = Relations.where(intake.rows().rows(), noneNull("r", pair()));
    return rowsOf(flow, new BridgeWeights(flow.dialect(), this).of(whole), Scope.everything());
  }

  /** Gives each version in scope its group's pairs, or else the one row of an empty group. */
  private Relation rowsOf(Flow flow, Relation pairs, Scope scope) {
    Dialect dialect = flow.dialect();
    Referable groups = group.dimension();
    List<String> columns = new ArrayList<>();
    for (String column : pair()) {
      int part = group.by().indexOf(column);
      boolean fits = part >= 0 && group.byTypes().get(part).equals(groups.key().get(part).type());
      columns.add(
          (fits ? quote("g", groups.key().get(part).name()) : quote("r", column))
              + " as "
              + quote(column));
    }
    Relation perVersion =
        query(
            "select %s, coalesce(r.weight, %s) as weight, %s as %s, r.weight is null as __is_empty from %s as g left join %s as r on %s",
            String.join(", ", columns),
            dialect.cast("1", BridgeWeights.TYPE),
            quote("g", groups.surrogateKey()),
            quote(group.column()),
            groups.table(),
            pairs,
            group.pairs(dialect, "r", "g"));
    Relation resolved =
        new References(flow, List.of(member), null)
            .resolve(
                scope.within(dialect, perVersion), Relations.plus(key(), WEIGHT, "__is_empty"));
    return query(
        "select %s, weight, case when __is_empty then %s else %3$s end as %3$s from %4$s as r",
        names(key()), Versions.UNKNOWN, quote(member.column()), resolved);
  }
}
