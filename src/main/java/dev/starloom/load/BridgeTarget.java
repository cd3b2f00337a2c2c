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
 * present members.
 *
 * @param share the input's column that weights are in proportion to; null for equal weights
 */
public record BridgeTarget(
    String name, Shape shape, Link group, Link member, @Nullable String share) implements Target {
  public static final String WEIGHT = "weight";

  Table table() {
    return Table.model(name);
  }

  private List<String> pair() {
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
            ColumnType.DOUBLE,
            "",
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
  public void load(Flow flow) {
    new References(flow, List.of(member), null).repoint(destination(flow));
    Intake.of(flow, name, shape, group.by(), groupsWithOtherVersions(flow))
        .ifPresent(intake -> merge(flow, intake));
  }

  @Override
  public void follow(Flow flow) {
    new References(flow, List.of(member), null).repoint(destination(flow));
    if (flow.moves(group.dimension().name()).isPresent()) {
      Relation pairs =
          flow.session()
              .keep("pairs", Relations.distinct(table(), Relations.plus(pair(), WEIGHT)))
              .rows();
      store(flow, pairs, Scope.everything());
    }
  }

  private Changes groupsWithOtherVersions(Flow flow) {
    return flow.moves(group.dimension().name())
        .<Changes>map(
            moves ->
                new Changes.Some(
                    Relations.whereOuter(
                        table(),
                        Relations.exists(
                            moves.rows(), group.pairs(flow.dialect(), Relations.OUTER, "o"))),
                    null))
        .orElse(Changes.NONE);
  }

  private void merge(Flow flow, Intake intake) {
    Relation rows = intake.rows().rows();
    intake.account(flow, name, shape);
    Checks.run(flow, name, shape.checks(), rows, pair(), shape.fields());
    if (share != null) {
      Checks.run(
          flow,
          name,
          Map.of("positive_weight", "coalesce(" + quote(share) + " > 0, false)"),
          rows,
          pair(),
          shape.fields());
    }
    List<Long> counts =
        flow.session().counts(rows, List.of(noneNull("q", pair()), anyNull("q", pair())));
    flow.tally(name).add(Tally.Fate.LOADED, counts.get(0));
    flow.tally(name)
        .add(Tally.Fate.FILTERED, counts.get(1), "row skipped for lack of a group or a member");
    Relation pairs = flow.session().keep("pairs", weighted(flow.dialect(), rows)).rows();
    new References(flow, links(), null).admit(pairs);
    store(flow, pairs, intake.scope());
  }

  private Relation weighted(Dialect dialect, Relation rows) {
    Relation shares =
        query(
            "select %s, %s as __share from %s as r where %s group by %s",
            names(pair()),
            share == null ? "1" : "sum(" + quote(share) + ")",
            rows,
            noneNull("r", pair()),
            names(pair()));
    String total = "sum(__share) over (partition by " + names(group.by()) + ")";
    return query(
        "select %s, %s / %s as %s from %s as s",
        names(pair()),
        dialect.cast("__share", ColumnType.DOUBLE),
        dialect.cast(total, ColumnType.DOUBLE),
        WEIGHT,
        shares);
  }

  private void store(Flow flow, Relation pairs, Scope scope) {
    Referable owner = group.dimension();
    Relation perVersion =
        query(
            "select r.*, %s as %s from %s as r join %s as g on %s",
            quote("g", owner.surrogateKey()),
            quote(group.column()),
            pairs,
            owner.table(),
            group.pairs(flow.dialect(), "r", "g"));
    Relation rows =
        new References(flow, List.of(member), null)
            .resolve(perVersion, Relations.plus(key(), WEIGHT));
    new KeyedMerge(flow, destination(flow), Match.on(key()))
        .merge(rows, scope, DeleteGuard.NONE)
        .report(flow, name);
  }
}
