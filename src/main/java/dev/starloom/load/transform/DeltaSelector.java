package dev.starloom.load.transform;

import static dev.starloom.engine.sql.Sql.noneNull;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.CountedRows;
import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.BackfillGuard;
import dev.starloom.load.Changes;
import dev.starloom.load.DeleteGuard;
import dev.starloom.load.KeyMatch;
import dev.starloom.load.LoadContext;
import dev.starloom.load.LoadDelta;
import dev.starloom.load.Relations;
import dev.starloom.load.ReplaceScope;
import dev.starloom.load.SourceDeltas;
import dev.starloom.load.StagedBatch;
import dev.starloom.load.TableState;
import dev.starloom.load.schema.ModelInput;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chooses which of its input's rows a model must merge in this run, and transforms them. */
public record DeltaSelector(LoadContext context, String model, RowTransform transform) {

  /** Where a model's delta comes from, the cheapest first. */
  private enum DeltaKind {
    /** Neither its input nor a lookup changed. */
    NONE,
    /** What its source sent, without a stage in between. */
    SOURCE_ROWS,
    /** It has no key and its input only grew: the new rows, which replace nothing. */
    APPENDED_ROWS,
    /** It has its input's key and no lookup changed: the input's new and changed rows. */
    CHANGED_ROWS,
    /** All rows of each group that a change to its input or to a lookup reaches. */
    TOUCHED_GROUPS,
    /** Every row, since what changed is not known or not enough. */
    WHOLE_INPUT
  }

  /**
   * The delta of a model that is brought up to date by groups; empty if there is nothing to do.
   *
   * @param groupBy its key, or another set of columns; none means as a whole
   */
  public Optional<LoadDelta> byGroups(List<String> groupBy) {
    return select(kindFor(groupBy), groupBy, UnaryOperator.identity());
  }

  /** The delta of a model that has no key, and is stored in this table. */
  public Optional<LoadDelta> keyless(Table table) {
    DeltaKind kind = keylessKind();
    boolean readsStage = kind == DeltaKind.WHOLE_INPUT || kind == DeltaKind.NONE;
    if (readsStage && isMovingToStage() && !source().stagedBatch().orElseThrow().holdsHistory()) {
      context.table(model).updateState(TableState::outlivingInput);
    }
    return select(
        kind,
        List.of(),
        delta -> new BackfillGuard(context, model).withoutRepeats(source(), table, delta));
  }

  private DeltaKind kindFor(List<String> groupBy) {
    boolean keepsInputKey = transform.keepsKey(groupBy);
    if (input().table() == null || (keepsInputKey && isMovingToStage())) {
      return DeltaKind.SOURCE_ROWS;
    }
    if (needsEveryRow()) {
      return DeltaKind.WHOLE_INPUT;
    }
    if (hasChangedLookup()) {
      // What a row's group was before the lookup changed can no longer be worked out.
      return groupBy.isEmpty() || !Collections.disjoint(groupBy, transform.lookedUp())
          ? DeltaKind.WHOLE_INPUT
          : DeltaKind.TOUCHED_GROUPS;
    }
    if (inputChanges() instanceof Changes.None) {
      return DeltaKind.NONE;
    }
    if (groupBy.isEmpty()) {
      return DeltaKind.WHOLE_INPUT;
    }
    return keepsInputKey ? DeltaKind.CHANGED_ROWS : DeltaKind.TOUCHED_GROUPS;
  }

  private DeltaKind keylessKind() {
    // Only the stage knows which rows came from a file that is being replaced.
    boolean replacesFiles =
        source()
            .incremental()
            .filter(rows -> rows.scope() instanceof ReplaceScope.Groups)
            .isPresent();
    if (input().table() == null
        || (input().key().isEmpty() && !replacesFiles && isMovingToStage())) {
      return DeltaKind.SOURCE_ROWS;
    }
    boolean onlyGrew = inputChanges() instanceof Changes.Some some && some.removed() == null;
    return onlyGrew && !hasChangedLookup() && !needsEveryRow()
        ? DeltaKind.APPENDED_ROWS
        : kindFor(List.of());
  }

  private Optional<LoadDelta> select(
      DeltaKind kind, List<String> groupBy, UnaryOperator<LoadDelta> ofSource) {
    return switch (kind) {
      case NONE -> Optional.empty();
      case SOURCE_ROWS ->
          sourceRows().map(ofSource).map(rows -> transform.apply(context.session(), rows));
      case APPENDED_ROWS -> Optional.of(addedRows(ReplaceScope.nothing()));
      case CHANGED_ROWS -> Optional.of(addedRows(touchedScope(groupBy)));
      case TOUCHED_GROUPS -> Optional.of(touchedGroups(groupBy));
      case WHOLE_INPUT -> Optional.of(wholeInput(groupBy));
    };
  }

  /**
   * Whether a loaded model took its source's rows directly until this run, which made a stage. It
   * does so once more if its rows are the source's, one for one.
   */
  private boolean isMovingToStage() {
    return source().isNewlyStaged() && !context.table(model).backfill().isNew();
  }

  private boolean needsEveryRow() {
    return context.table(model).backfill().isNeeded()
        || transform.filtersByClock()
        || inputChanges() instanceof Changes.Everything
        || lookupChanges().anyMatch(Changes.Everything.class::isInstance);
  }

  private boolean hasChangedLookup() {
    return !lookupChanges().allMatch(Changes.None.class::isInstance);
  }

  private Optional<LoadDelta> sourceRows() {
    if (source().isNewlyStaged()) {
      boolean stageLacksRows = hasRowsThatStageLacks();
      context.table(model).updateState(state -> state.withOutlivesInput(stageLacksRows));
    }
    return source().deltaFor(context.table(model).backfill());
  }

  private boolean hasRowsThatStageLacks() {
    List<String> key = transform.keptKey();
    StagedBatch batch = source().stagedBatch().orElseThrow();
    if (key.isEmpty()) {
      return !batch.holdsHistory();
    }
    return (!batch.isComplete() || batch.rejected() > 0)
        && context
            .session()
            .first(
                Relations.notMatching(
                    Relations.where(Table.model(model), noneNull("r", key)),
                    transform.withKey(input().currentRows()),
                    key))
            .isPresent();
  }

  private LoadDelta addedRows(ReplaceScope scope) {
    return materialized(transform.apply(context.session(), requireNonNull(addedToInput())), scope);
  }

  private LoadDelta touchedGroups(List<String> groupBy) {
    ReplaceScope.Groups scope = touchedScope(groupBy);
    Relation candidates = DateRangePruning.prune(context, transform, groupBy, scope);
    return materialized(
        scope.within(dialect(), transform.apply(context.session(), candidates)), scope);
  }

  private LoadDelta materialized(Relation rows, ReplaceScope scope) {
    CountedRows kept = context.session().materialize("intake", rows);
    return new LoadDelta(kept, kept.rows(), scope, DeleteGuard.NONE, addedToInput());
  }

  /** Every row that a stored input gives now, whatever has changed. */
  public LoadDelta wholeInput(List<String> key) {
    Relation current = input().currentRows();
    CountedRows rows = CountedRows.uncounted(transform.apply(context.session(), current));
    if (!context.table(model).state().outlivesInput() || !transform.keepsKey(key)) {
      Relation sent = transform.keepsKey(key) ? transform.withKey(current) : rows.rows();
      return new LoadDelta(rows, sent, ReplaceScope.everything(), DeleteGuard.NONE, current);
    }
    // Stored rows that the stage never had are not gone.
    List<Relation> known =
        new ArrayList<>(List.of(Relations.project(transform.withKey(current), key)));
    if (inputChanges() instanceof Changes.Some some) {
      known.add(Relations.project(transform.withKey(some.both()), key));
    }
    Relation keys = Relations.union(known);
    return new LoadDelta(
        rows, keys, new ReplaceScope.Groups(keys, KeyMatch.on(key)), DeleteGuard.NONE, current);
  }

  /** The groups that a changed row of the input or of a lookup is in, or was in. */
  private ReplaceScope.Groups touchedScope(List<String> groupBy) {
    Dialect dialect = dialect();
    List<Relation> rows = new ArrayList<>();
    if (inputChanges() instanceof Changes.Some some) {
      Relation unfiltered =
          transform.derive(
              dialect,
              transform.lookUp(context.session(), input().filtered(some.both())),
              List.of());
      // The filter may have passed an old row under a lookup's old values.
      rows.add(hasChangedLookup() ? unfiltered : transform.filter(unfiltered));
    }
    for (LookupJoin join : transform.lookups()) {
      if (transform.changesOf(context, join) instanceof Changes.Some some) {
        rows.add(transform.derive(dialect, transform.reachedBy(context, join, some), List.of()));
      }
    }
    rows.replaceAll(each -> Relations.project(each, groupBy));
    Relation touched =
        context
            .session()
            .materialize("touched", Relations.distinct(Relations.union(rows), groupBy))
            .rows();
    return new ReplaceScope.Groups(touched, KeyMatch.of(context.session(), touched, groupBy));
  }

  private @Nullable Relation addedToInput() {
    return inputChanges() instanceof Changes.Some some ? input().filtered(some.added()) : null;
  }

  private Changes inputChanges() {
    return context.outputs().changes(input().name());
  }

  private Stream<Changes> lookupChanges() {
    return transform.lookups().stream().map(join -> transform.changesOf(context, join));
  }

  private ModelInput input() {
    return transform.from();
  }

  private SourceDeltas source() {
    return context.source(input().name());
  }

  private Dialect dialect() {
    return context.dialect();
  }
}
