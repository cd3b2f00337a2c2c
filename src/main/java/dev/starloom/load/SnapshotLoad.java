package dev.starloom.load;

import dev.starloom.engine.Relation;
import dev.starloom.project.Fact;
import java.util.List;
import java.util.Optional;

/** Loads a periodic or accumulating fact by recomputing the groups that its input touched. */
record SnapshotLoad(Flow flow, FactTarget target, Snapshot snapshot) {
  void load() {
    Fact.Carry carry = target.fact().carry();
    // A carried balance reaches into later periods, so all of an entity's periods are one group.
    List<String> groupBy =
        carry == null
            ? snapshot.grain()
            : Relations.minus(snapshot.grain(), List.of(carry.period()));
    Intake intake =
        Intake.of(flow, target.name(), target.shape(), groupBy, Changes.NONE).orElse(null);
    if (intake != null) {
      intake.account(flow, target.name(), target.shape());
      merge(groupsOf(intake), intake.scope());
    } else if (carrying().filter(Carrying::isBehind).isPresent()) {
      merge(flow.dialect().nothing(Field.columnsOf(target.values())), Scope.nothing());
    }
  }

  private void merge(Relation groups, Scope scope) {
    String name = target.name();
    Relation rows = carrying().map(carrying -> carrying.fill(groups, scope)).orElse(groups);
    Checks.run(flow, name, target.shape().checks(), rows, snapshot.grain(), target.rowFields());
    References references = target.references(flow);
    references.admit(rows);
    Match grain = grainOf(scope, rows);
    if (flow.fill(name).isNeeded()) {
      new Coverage(flow, name)
          .requireKept(
              Relations.whereOuter(
                  target.table(),
                  "not "
                      + new Scope.Groups(rows, grain).condition(flow.dialect(), Relations.OUTER)));
    }
    new KeyedMerge(flow, target.destination(flow), grain)
        .merge(references.resolve(rows, Field.namesOf(target.values())), scope, DeleteGuard.NONE)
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

  /** The rows that should be stored, given the whole input. */
  Relation rowsOf(Intake intake) {
    Relation groups = groupsOf(intake);
    return carrying().map(carrying -> carrying.asStored(groups)).orElse(groups);
  }

  private Relation groupsOf(Intake intake) {
    return snapshot.summarize(flow, target.name(), intake.rows().rows()).rows();
  }

  private Optional<Carrying> carrying() {
    return Optional.ofNullable(target.fact().carry())
        .map(carry -> new Carrying(flow, target, snapshot, carry));
  }
}
