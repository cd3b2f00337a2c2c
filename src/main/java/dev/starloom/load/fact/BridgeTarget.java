package dev.starloom.load.fact;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.anyNull;
import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.noneNull;
import static dev.starloom.engine.sql.Sql.quote;

import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.Changes;
import dev.starloom.load.DataChecks;
import dev.starloom.load.DimensionReference;
import dev.starloom.load.DimensionTable;
import dev.starloom.load.EditGuard;
import dev.starloom.load.KeyMatch;
import dev.starloom.load.LoadContext;
import dev.starloom.load.LoadDelta;
import dev.starloom.load.Relations;
import dev.starloom.load.ReplaceScope;
import dev.starloom.load.StepMetrics;
import dev.starloom.load.StepOutput;
import dev.starloom.load.SurrogateKeyLookup;
import dev.starloom.load.SurrogateKeyRemap;
import dev.starloom.load.Target;
import dev.starloom.load.merge.KeyedMerge;
import dev.starloom.load.merge.MergeDestination;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.schema.ModelInput;
import dev.starloom.load.schema.ScdColumns;
import dev.starloom.load.transform.DeltaSelector;
import dev.starloom.load.transform.HasTransform;
import dev.starloom.load.transform.RowTransform;
import dev.starloom.type.ColumnType;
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
    String name,
    RowTransform transform,
    DimensionReference group,
    DimensionReference member,
    @Nullable String share)
    implements HasTransform {
  public static final String WEIGHT = "weight";

  @Override
  public Target withTransform(RowTransform other) {
    return new BridgeTarget(name, other, group, member, share);
  }

  public Table table() {
    return Table.model(name);
  }

  List<String> pair() {
    return Relations.plus(group.by(), member.by());
  }

  public List<String> key() {
    return Relations.plus(pair(), group.column());
  }

  @Override
  public List<String> primaryKey() {
    return List.of(group.column(), member.column());
  }

  public List<Field> fields() {
    List<Field> fields = new ArrayList<>(Field.pick(transform.fields(), pair()));
    fields.add(
        new Field(
            WEIGHT,
            BridgeWeights.TYPE,
            Field.COMPUTED,
            share == null ? "" : Field.find(transform.fields(), share).orElseThrow().logic()));
    references()
        .forEach(
            reference ->
                fields.add(reference.field(Field.pick(transform.fields(), reference.by()))));
    return fields;
  }

  @Override
  public List<DimensionReference> references() {
    return List.of(group, member);
  }

  @Override
  public List<String> inputs() {
    return transform.inputs();
  }

  @Override
  public Layout layout() {
    return new Layout(
        Layout.Kind.BRIDGE,
        key(),
        transform.logic(),
        List.of(
            new Layout.Part(
                Layout.Part.MAIN, table(), fields(), List.of(key(), List.of(member.column())))));
  }

  @Override
  public ModelInput asInput() {
    return new ModelInput(name, fields(), key(), table(), ModelInput.ALL_ROWS);
  }

  private MergeDestination destination(LoadContext context) {
    return new MergeDestination(
        name, table(), Field.namesOf(fields()), context.table(name).isWatched());
  }

  @Override
  public boolean isAffectedBy(StepOutput output) {
    return output.target().equals(group.dimension().name())
        || HasTransform.super.isAffectedBy(output);
  }

  @Override
  public void load(LoadContext context) {
    if (!context.table(name).backfill().isNeeded()) {
      applyDimensionChanges(context);
    }
    // Several times of a day are one group, so the rows with a changed time are not all of it.
    boolean isByTimeOfDay = group.byTypes().contains(ColumnType.TIMESTAMP);
    new DeltaSelector(context, name, transform)
        .byGroups(isByTimeOfDay ? List.of() : group.by())
        .ifPresent(delta -> merge(context, delta));
  }

  @Override
  public void applyDimensionChanges(LoadContext context) {
    new LateChangeRepointer(context, destination(context), null).repoint(List.of(member));
    DimensionTable groups = group.dimension();
    Changes changes = context.outputs().changes(groups.name());
    if (changes instanceof Changes.None) {
      return;
    }
    Relation stored =
        Relations.where(table(), quote(member.column()) + " <> " + ScdColumns.UNKNOWN);
    if (changes instanceof Changes.Some some) {
      stored = group.rowsReferringTo(context.dialect(), stored, some.both());
    }
    Relation pairs =
        context
            .session()
            .materialize("pairs", Relations.distinct(stored, Relations.plus(pair(), WEIGHT)))
            .rows();
    if (context
        .outputs()
        .keyRemap(groups.name())
        .filter(SurrogateKeyRemap::hasWithdrawals)
        .isPresent()) {
      new SurrogateKeyLookup(context, List.of(group), null).addMissingMembers(pairs);
    }
    store(
        context,
        pairs,
        context.outputs().changes(groups.name()) instanceof Changes.Some some
            ? scopeOf(context, some.both())
            : ReplaceScope.everything());
  }

  private void merge(LoadContext context, LoadDelta delta) {
    Relation rows = delta.rows().rows();
    transform.countRead(context, name, delta);
    DataChecks.run(context, name, transform.checks(), rows, pair(), transform.fields());
    if (share != null) {
      DataChecks.run(
          context,
          name,
          Map.of(
              "weight_is_not_negative",
              quote(share) + " between 0 and " + BridgeWeights.LARGEST_SHARE),
          rows,
          pair(),
          transform.fields());
    }
    List<Long> counts =
        context.session().counts(rows, List.of(noneNull("q", pair()), anyNull("q", pair())));
    context.table(name).metrics().add(StepMetrics.RowOutcome.LOADED, counts.get(0));
    context
        .table(name)
        .metrics()
        .add(
            StepMetrics.RowOutcome.FILTERED,
            counts.get(1),
            "row skipped for lack of a group or a member");
    Relation whole = Relations.where(rows, noneNull("r", pair()));
    references().forEach(reference -> reference.requireKeysFit(context, whole));
    Relation pairs =
        context
            .session()
            .materialize("pairs", new BridgeWeights(context.dialect(), this).of(whole))
            .rows();
    new SurrogateKeyLookup(context, references(), null).addMissingMembers(pairs);
    ReplaceScope scope = delta.scope();
    if (scope instanceof ReplaceScope.Groups touched) {
      scope =
          scopeOf(
              context,
              Relations.whereOuter(
                  group.dimension().table(),
                  Relations.exists(
                      touched.values(),
                      group.joinCondition(context.dialect(), "o", Relations.OUTER))));
    }
    store(context, pairs, scope);
  }

  /** The rows of these versions of groups. */
  private ReplaceScope scopeOf(LoadContext context, Relation versions) {
    Relation keys =
        query(
            "select distinct %s as %s from %s as v",
            quote(group.dimension().surrogateKey()), quote(group.column()), versions);
    return new ReplaceScope.Groups(
        context.session().materialize("versions", keys).rows(),
        KeyMatch.on(List.of(group.column())));
  }

  private void store(LoadContext context, Relation pairs, ReplaceScope scope) {
    new KeyedMerge(context, destination(context), KeyMatch.on(primaryKey()))
        .merge(rowsOf(context, pairs, scope), scope, new EditGuard(context, name).alone())
        .publish(context, name);
  }

  /** The rows that should be stored, given the whole input. */
  public Relation rowsOf(LoadContext context, LoadDelta delta) {
    Relation whole = Relations.where(delta.rows().rows(), noneNull("r", pair()));
    return rowsOf(
        context, new BridgeWeights(context.dialect(), this).of(whole), ReplaceScope.everything());
  }

  /** Gives each version in scope its group's pairs, or else the one row of an empty group. */
  private Relation rowsOf(LoadContext context, Relation pairs, ReplaceScope scope) {
    Dialect dialect = context.dialect();
    DimensionTable groups = group.dimension();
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
            group.joinCondition(dialect, "r", "g"));
    Relation resolved =
        new SurrogateKeyLookup(context, List.of(member), null)
            .withSurrogateKeys(
                scope.within(dialect, perVersion), Relations.plus(key(), WEIGHT, "__is_empty"));
    return query(
        "select %s, weight, case when __is_empty then %s else %3$s end as %3$s from %4$s as r",
        names(key()), ScdColumns.UNKNOWN, quote(member.column()), resolved);
  }
}
