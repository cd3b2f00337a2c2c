package dev.starloom.load.fact;

import static dev.starloom.engine.sql.Sql.anyNull;

import dev.starloom.engine.CountedRows;
import dev.starloom.engine.sql.Relation;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.load.Backfill;
import dev.starloom.load.BackfillGuard;
import dev.starloom.load.DataChecks;
import dev.starloom.load.EditGuard;
import dev.starloom.load.KeyMatch;
import dev.starloom.load.LoadContext;
import dev.starloom.load.LoadDelta;
import dev.starloom.load.MergeResult;
import dev.starloom.load.Relations;
import dev.starloom.load.ReplaceScope;
import dev.starloom.load.ScratchLink;
import dev.starloom.load.StagedBatch;
import dev.starloom.load.SurrogateKeyLookup;
import dev.starloom.load.merge.KeyedMerge;
import dev.starloom.load.merge.KeylessMerge;
import dev.starloom.load.merge.MergeDestination;
import dev.starloom.load.schema.Field;
import dev.starloom.load.transform.DeltaSelector;
import dev.starloom.load.transform.RowTransform;
import dev.starloom.project.spec.Fact;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Loads a fact that has one row for each row of its input. */
public record TransactionLoad(LoadContext context, FactTarget target) {
  void load() {
    RollingWindow window = new RollingWindow(context, target);
    window.dropExpired();
    List<String> key = target.fact().key();
    DeltaSelector selector = new DeltaSelector(context, target.name(), target.transform());
    Optional<LoadDelta> delta =
        key.isEmpty() ? selector.keyless(target.table()) : selector.byGroups(key);
    delta.ifPresent(rows -> target.transform().countRead(context, target.name(), rows));
    delta.map(window::withoutExpired).ifPresent(this::merge);
    window.noteExpired();
  }

  private void merge(LoadDelta delta) {
    String name = target.name();
    RowTransform transform = target.transform();
    Supplier<ScratchLink> scratch =
        context
            .source(transform.from().name())
            .stagedBatch()
            .map(StagedBatch::scratch)
            .orElse(null);
    if (scratch != null) {
      try (ScratchLink link = scratch.get()) {
        report(new DirectLoad(context, target, link).insert(delta.rows()));
      }
      return;
    }
    List<String> key = target.fact().key();
    DataChecks.run(context, name, transform.checks(), delta.rows().rows(), key, transform.fields());
    Relation rows = onePerKey(delta.rows().rows());
    SurrogateKeyLookup keyLookup = target.keyLookup(context);
    CountedRows counted =
        rows.equals(delta.rows().rows()) ? delta.rows() : CountedRows.uncounted(rows);
    MergeDestination stored = target.destination(context);
    if (context.isEmpty(name, target.table())) {

      report(
          rows,
          MergeResult.ofFirstLoad(
              keyLookup.insertIntoEmpty(
                  counted,
                  Field.namesOf(target.values()),
                  keyed -> stored.insert(context, keyed))));
      return;
    }
    Relation resolved = keyLookup.addMembersAndLookUp(counted, Field.namesOf(target.values()));

    if (key.isEmpty()) {
      report(rows, new KeylessMerge(context, stored).merge(resolved, delta.scope(), delta.guard()));
      return;
    }
    Backfill backfill = context.table(name).backfill();
    boolean onlyAdds = target.fact().style() == Fact.Style.APPEND;
    ReplaceScope scope = delta.scope();
    if (onlyAdds) {
      // Even so, rows that new logic leaves out must not stay.
      scope =
          backfill.hasChangedLogic()
              ? new ReplaceScope.Groups(delta.sent(), KeyMatch.on(key))
              : ReplaceScope.nothing();
    }
    new BackfillGuard(context, name).requireCovered(delta, scope, target.table(), key);
    KeyedMerge merge =
        onlyAdds && backfill.reason() != Backfill.Reason.REBUILD
            ? new KeyedMerge(
                context,
                stored,
                KeyMatch.on(key),
                Relations.minus(backfill.rewrittenAmong(stored.columns()), key))
            : new KeyedMerge(context, stored, KeyMatch.on(key));
    report(
        rows,
        merge.mergeWithStored(
            resolved,
            rows,
            scope,
            new EditGuard(context, name).after(delta, transform.keepsKey(key) ? key : List.of())));
  }

  private void report(Relation read, MergeResult merged) {
    context
        .table(target.name())
        .controlTotalsOf(target.table())
        .ifPresent(totals -> totals.add(read, merged));
    report(merged);
  }

  private void report(MergeResult merged) {
    merged.countOutcomes(context.table(target.name()).metrics()).publish(context, target.name());
  }

  /** The rows, of which a keyed source has already made sure. */
  public Relation onePerKey(Relation rows) {
    List<String> key = target.fact().key();
    if (key.isEmpty() || target.transform().keepsKey(key)) {
      return rows;
    }
    context
        .session()
        .first(Relations.project(Relations.where(rows, anyNull("r", key)), key))
        .ifPresent(
            row -> {
              throw Failure.of(
                  ErrorCode.NULL_KEY,
                  target.name()
                      + " gets a row with a NULL in its key: "
                      + row.describe(key)
                      + ". Fill it with derive, or leave the row out with where.");
            });
    List<String> needed =
        Relations.plus(
            Field.namesOf(target.values()),
            target.references().stream().flatMap(reference -> reference.by().stream()).toList());
    return DataChecks.onePerKey(context, target.name(), rows, needed, key).rows();
  }
}
