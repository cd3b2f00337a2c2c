package dev.starloom.load;

import dev.starloom.engine.Relation;
import dev.starloom.project.Fact;
import java.util.List;

/** Loads a periodic or accumulating fact by recomputing the groups that its input touched. */
record SnapshotLoad(Flow flow, FactTarget target, Snapshot snapshot) {
  void load() {
    Fact.Carry carry = target.fact().carry();
    // A carried balance reaches into later periods, so all of an entity's periods are one group.
    List<String> groupBy =
        carry == null
            ? snapshot.grain()
            : Relations.minus(snapshot.grain(), List.of(carry.period()));
    Intake.of(flow, target.name(), target.shape(), groupBy, Changes.NONE).ifPresent(this::merge);
  }

  private void merge(Intake intake) {
    String name = target.name();
    intake.account(flow, name, target.shape());
    Relation rows = rowsOf(intake);
    Checks.run(flow, name, target.shape().checks(), rows, snapshot.grain(), target.rowFields());
    References references = target.references(flow);
    references.admit(rows);
    new KeyedMerge(flow, target.destination(flow), grainOf(intake.scope(), rows))
        .merge(
            references.resolve(rows, Field.namesOf(target.values())),
            intake.scope(),
            DeleteGuard.NONE)
        .report(flow, name);
  }

  /**
   * A group with a NULL in its grain may be among the stored ones only, and must still be found.
   */
  private Match grainOf(Scope scope, Relation rows) {
    List<String> grain = snapshot.grain();
    if (scope instanceof Scope.Groups groups) {
      return new Match(grain, groups.match().hasNulls());
    }
    return Match.of(
        flow.session(),
        Relations.union(
            List.of(Relations.project(rows, grain), Relations.project(target.table(), grain))),
        grain);
  }

  Relation rowsOf(Intake intake) {
    Relation groups = snapshot.summarize(flow, target.name(), intake.rows().rows()).rows();
    Fact.Carry carry = target.fact().carry();
    return carry == null
        ? groups
        : new Carrying(flow, target, snapshot, carry).fill(groups, intake.scope());
  }
}
