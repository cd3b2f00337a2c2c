package dev.starloom.load.scd;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.anyNull;
import static dev.starloom.engine.sql.Sql.equalOn;
import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.noneNull;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Statement.Insert;
import dev.starloom.load.Backfill;
import dev.starloom.load.BackfillGuard;
import dev.starloom.load.Changes;
import dev.starloom.load.DataChecks;
import dev.starloom.load.DimensionReference;
import dev.starloom.load.EditGuard;
import dev.starloom.load.KeyMatch;
import dev.starloom.load.LoadContext;
import dev.starloom.load.LoadDelta;
import dev.starloom.load.MergeResult;
import dev.starloom.load.Relations;
import dev.starloom.load.ReplaceScope;
import dev.starloom.load.StepMetrics;
import dev.starloom.load.SurrogateKeyRemap;
import dev.starloom.load.merge.RowDiff;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.ScdColumns;
import dev.starloom.load.transform.DeltaSelector;
import dev.starloom.load.transform.RowTransform;
import dev.starloom.project.spec.Dimension.Tracking;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Loads an SCD table: adds what its inputs show to the {@link ObservationLog}, then has the changed
 * members' versions written.
 */
public record ScdLoad(LoadContext context, ScdTable target) {
  /**
   * Loads it.
   *
   * @param isEmpty whether it has neither members yet nor parents
   * @param onLiveRows is shown the transformed rows that the members come from
   */
  public void load(boolean isEmpty, Consumer<Relation> onLiveRows) {
    new ObservationLog(context, target).alignWithVersions();
    if (target.isDated()) {
      rewrite(new DatedObservations(context, target).record(onLiveRows));
      return;
    }
    LoadDelta delta =
        new DeltaSelector(context, target.name(), target.transform())
            .byGroups(target.keyNames())
            .orElse(null);
    if (delta == null) {
      rewrite(Optional.empty());
      return;
    }
    onLiveRows.accept(delta.rows().rows());
    if (isEmpty) {
      insertFirstVersions(checkedMembers(delta));
    } else {
      rewrite(recordChanges(checkedMembers(delta), delta));
    }
  }

  public void applyParentChanges() {
    rewrite(Optional.empty());
  }

  /**
   * Gives members the history of others that turned out to be the same, and the facts too.
   *
   * @param dropped those others' versions, under the keys that their observations have been given
   */
  public void mergeMembers(Relation dropped) {
    List<String> key = target.keyNames();
    Relation members =
        context.session().materialize("merged", Relations.distinct(dropped, key)).rows();
    new ScdRewriter(context, target).rewrite(new ReplaceScope.Groups(members, KeyMatch.on(key)));
    target
        .surrogateKeyColumn()
        .map(
            column ->
                query(
                    "select %s, d.%s as %s, v.%2$s as %s, v.valid_from, v.valid_to from %s as d join %s as v on %s",
                    names("v", key),
                    quote(column),
                    SurrogateKeyRemap.OLD_KEY,
                    SurrogateKeyRemap.NEW_KEY,
                    dropped,
                    target.table(),
                    equalOn("d", "v", key)))
        .map(moves -> context.session().materialize("moves", moves))
        .ifPresent(
            moves ->
                context
                    .outputs()
                    .publishKeyRemap(
                        target.name(), SurrogateKeyRemap.between(moves, ScdColumns.FIRST_MOMENT)));
  }

  /**
   * Has some members' versions follow an edit of their observations' values, and keep their bounds.
   */
  public void editObservations(Relation members, Runnable edit) {
    List<String> key = target.keyNames();
    new ObservationLog(context, target)
        .pin(
            query(
                "select %s, valid_from as %s from %s as v",
                names(key), Markers.AT, Relations.matching(target.table(), members, key)));
    edit.run();
    new ScdRewriter(context, target).rewrite(new ReplaceScope.Groups(members, KeyMatch.on(key)));
  }

  /** One checked row per key. */
  private Relation checkedMembers(LoadDelta delta) {
    RowTransform transform = target.transform();
    List<String> key = target.keyNames();
    Relation rows = delta.rows().rows();
    transform.countRead(context, target.name(), delta);
    DataChecks.run(context, target.name(), transform.checks(), rows, key, transform.fields());
    if (transform.keepsKey(key)) {
      return rows;
    }
    context
        .table(target.name())
        .metrics()
        .add(
            StepMetrics.RowOutcome.FILTERED,
            context.session().count(Relations.where(rows, anyNull("r", key))),
            "row skipped for a NULL key");
    return DataChecks.onePerKey(
            context,
            target.name(),
            Relations.where(rows, noneNull("r", key)),
            target.observedColumns(),
            key)
        .rows();
  }

  /** The first members need no comparing: each is one version. */
  private void insertFirstVersions(Relation members) {
    String now = literal(context.runInfo().time());
    new ObservationLog(context, target).add(members, now, "false", ObservationLog.Provenance.RUN);
    Relation observed =
        query(
            "select %s, %s as %s, %s from %s as m",
            names(target.observedColumns()),
            now,
            Markers.AT,
            Markers.NUMBER,
            context
                .dialect()
                .withExistingRowNumbers(members, Field.namesOf(target.transform().fields()))
                .orElseGet(() -> context.session().numbered(members, List.of()).rows()));
    List<String> columns = Field.namesOf(target.fields());
    Map<String, String> insertOnly = target.insertOnlyValues(context, Markers.NUMBER);
    String values =
        columns.stream()
            .map(column -> insertOnly.getOrDefault(column, quote(column)))
            .collect(joining(", "));
    long inserted =
        context
            .session()
            .write(
                new Insert(
                    target.table(),
                    columns,
                    query(
                        "select %s from %s as v",
                        values, new ScdVersionSql(context, target).singleVersionsOf(observed))));
    target
        .surrogateKeyColumn()
        .flatMap(
            column ->
                context
                    .session()
                    .first(query("select max(%s) from %s", quote(column), target.table())))
        .ifPresent(last -> context.table(target.name()).useKeysUpTo(last.number(0)));
    MergeResult.ofFirstLoad(inserted)
        .countOutcomes(context.table(target.name()).metrics())
        .publish(context, target.name());
  }

  /** Records how the members differ from their current versions, and gives the keys to rewrite. */
  private Optional<Relation> recordChanges(Relation members, LoadDelta delta) {
    ObservationLog observationLog = new ObservationLog(context, target);
    Backfill backfill = context.table(target.name()).backfill();
    Relation live = target.asInput().currentRows();
    List<String> key = target.keyNames();
    if (backfill.isNeeded() && !backfill.isNew()) {
      new BackfillGuard(context, target.name()).requireCovered(delta, delta.scope(), live, key);
      observationLog.restate(members, backfill.rewrittenAmong(target.observedColumns()));
    }
    // A type 0 value can change only by a correction of the load that brought it.
    List<String> compared =
        target.attributeNames(
            tracking -> tracking != Tracking.TYPE0 || context.runInfo().isRerun());
    ScdFastPath fastPath = new ScdFastPath(context, target);
    RowDiff diff =
        RowDiff.find(
            context.session(),
            members,
            live,
            delta.scope(),
            KeyMatch.on(key),
            new RowDiff.Columns(target.observedColumns(), compared, fastPath.oldValuesNeeded()));
    StepMetrics metrics = context.table(target.name()).metrics();
    metrics.add(StepMetrics.RowOutcome.LOADED, diff.added() + diff.changed());
    metrics.add(StepMetrics.RowOutcome.UNCHANGED, diff.unchanged());
    if (diff.isEmpty()) {
      return Optional.empty();
    }
    if (diff.gone() > 0) {
      new EditGuard(context, target.name())
          .after(delta, target.transform().keepsKey(key) ? key : List.of())
          .check(context, diff.rows(RowDiff.GONE), live);
    }
    String now = literal(context.runInfo().time());
    if (context.runInfo().isRerun() || backfill.isNew()) {
      observationLog.remove(diff.table(), "t." + Markers.AT + " = " + now);
    }
    boolean isLatest = fastPath.isPossible();
    observationLog.add(diff.table(), now, RowDiff.GONE, ObservationLog.Provenance.RUN);
    return isLatest ? fastPath.write(diff) : Optional.of(diff.table());
  }

  /** Rewrites the members with new observations, and those whose parent's history changed. */
  private void rewrite(Optional<Relation> observed) {
    List<String> key = target.keyNames();
    ScdRewriter rewriter = new ScdRewriter(context, target);
    Backfill backfill = context.table(target.name()).backfill();
    if (backfill.isNeeded() || !backfill.converted().isEmpty()) {
      rewriter.rewrite(ReplaceScope.everything());
      context.outputs().publishChanges(target.name(), Changes.EVERYTHING);
      return;
    }
    List<Relation> touched = new ArrayList<>(observed.stream().toList());
    for (DimensionReference reference : target.references()) {
      context
          .outputs()
          .keyRemap(reference.dimension().name())
          .ifPresent(
              remap ->
                  touched.add(
                      reference.rowsReferringTo(
                          context.dialect(), target.observationTable(), remap.rows().rows())));
    }
    if (!touched.isEmpty()) {
      Relation keys =
          Relations.union(touched.stream().map(rows -> Relations.project(rows, key)).toList());
      rewriter.rewrite(
          new ReplaceScope.Groups(
              observed.isPresent() && touched.size() == 1
                  ? keys
                  : context.session().materialize("touched", keys).rows(),
              KeyMatch.on(key)));
    }
  }
}
