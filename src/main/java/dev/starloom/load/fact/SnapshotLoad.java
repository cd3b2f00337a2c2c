package dev.starloom.load.fact;

import dev.starloom.engine.sql.Relation;
import dev.starloom.load.BackfillGuard;
import dev.starloom.load.DataChecks;
import dev.starloom.load.EditGuard;
import dev.starloom.load.KeyMatch;
import dev.starloom.load.LoadContext;
import dev.starloom.load.LoadDelta;
import dev.starloom.load.Relations;
import dev.starloom.load.ReplaceScope;
import dev.starloom.load.SurrogateKeyLookup;
import dev.starloom.load.merge.KeyedMerge;
import dev.starloom.load.schema.Field;
import dev.starloom.load.transform.DeltaSelector;
import dev.starloom.project.spec.Fact;
import java.util.List;
import java.util.Optional;

/** Loads a periodic or accumulating fact by recomputing the groups that its input touched. */
public record SnapshotLoad(LoadContext context, FactTarget target, SnapshotFact snapshot) {
  void load() {
    Fact.Carry carry = target.fact().carry();
    // A carried balance reaches into later periods, so all of an entity's periods are one group.
    List<String> groupBy =
        carry == null
            ? snapshot.grain()
            : Relations.minus(snapshot.grain(), List.of(carry.period()));
    LoadDelta delta =
        new DeltaSelector(context, target.name(), target.transform())
            .byGroups(groupBy)
            .orElse(null);
    if (delta != null) {
      target.transform().countRead(context, target.name(), delta);
      merge(groupsOf(delta), delta.scope());
    } else if (carryForward().filter(CarryForward::isBehind).isPresent()) {
      merge(
          context.dialect().emptyRelation(Field.columnsOf(target.values())),
          ReplaceScope.nothing());
    }
  }

  private void merge(Relation groups, ReplaceScope scope) {
    String name = target.name();
    Relation rows =
        carryForward()
            .map(carryForward -> carryForward.withCarriedRows(groups, scope))
            .orElse(groups);
    DataChecks.run(
        context, name, target.transform().checks(), rows, snapshot.grain(), target.rowFields());
    SurrogateKeyLookup keyLookup = target.keyLookup(context);
    keyLookup.addMissingMembers(rows);
    KeyMatch grain = grainOf(scope, rows);
    if (context.table(name).backfill().isNeeded()) {
      new BackfillGuard(context, name)
          .requireNoneLost(
              Relations.whereOuter(
                  target.table(),
                  "not "
                      + new ReplaceScope.Groups(rows, grain)
                          .condition(context.dialect(), Relations.OUTER)));
    }
    new KeyedMerge(context, target.destination(context), grain)
        .merge(
            keyLookup.withSurrogateKeys(rows, Field.namesOf(target.values())),
            scope,
            new EditGuard(context, name).alone())
        .publish(context, name);
  }

  /**
   * A group with a NULL in its grain may be among the stored ones only, and must still be found.
   */
  private KeyMatch grainOf(ReplaceScope scope, Relation rows) {
    List<String> grain = snapshot.grain();
    if (scope instanceof ReplaceScope.Groups groups) {
      return new KeyMatch(grain, groups.match().hasNulls());
    }
    return KeyMatch.of(
        context.session(),
        Relations.union(
            List.of(Relations.project(rows, grain), Relations.project(target.table(), grain))),
        grain);
  }

  /** The rows that should be stored, given the whole input. */
  public Relation rowsOf(LoadDelta delta) {
    Relation groups = groupsOf(delta);
    return carryForward().map(carryForward -> carryForward.asStored(groups)).orElse(groups);
  }

  private Relation groupsOf(LoadDelta delta) {
    return snapshot.aggregateRows(context, target.name(), delta.rows().rows()).rows();
  }

  private Optional<CarryForward> carryForward() {
    return Optional.ofNullable(target.fact().carry())
        .map(carry -> new CarryForward(context, target, snapshot, carry));
  }
}
