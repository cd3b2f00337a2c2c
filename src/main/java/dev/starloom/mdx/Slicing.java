package dev.starloom.mdx;

import static java.util.Objects.requireNonNull;

import dev.starloom.cube.Hierarchy;
import dev.starloom.cube.Member;
import dev.starloom.cube.Restriction;
import dev.starloom.cube.Tuple;
import dev.starloom.mdx.MdxStatement.Select;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies a query's subselects and WHERE, which set the stage for its axes. */
final class Slicing {
  private final Evaluator evaluator;
  private final Context start;

  private Slicing(Evaluator evaluator) {
    this.evaluator = evaluator;
    this.start = evaluator.root();
  }

  /** Leaves the evaluator at WHERE's context, and gives WHERE's tuples. */
  static TupleSet apply(Evaluator evaluator, Select select) {
    Slicing slicing = new Slicing(evaluator);
    select.subselects().forEach(slicing::narrow);
    return slicing.enter(select.where());
  }

  private void narrow(Select subselect) {
    TupleSet where = enter(subselect.where());
    if (!where.tuples().stream()
        .allMatch(
            tuple -> tuple.all(member -> member.isStored() || member.hierarchy().isMeasures()))) {
      throw requireNonNull(subselect.where())
          .position()
          .unsupported("A calculated member in a subselect's WHERE");
    }
    List<TupleSet> sets = new ArrayList<>(List.of(where));
    for (MdxStatement.Axis axis : subselect.axes()) {
      if (axis.isNonEmpty() || axis.having() != null) {
        throw axis.set()
            .position()
            .unsupported("NON EMPTY or HAVING in a subselect (use NonEmpty or Filter)");
      }
      sets.add(choice(axis.set()));
    }
    for (TupleSet set : sets) {
      List<Tuple> tuples = set.tuples().stream().map(Slicing::storedPart).toList();
      evaluator
          .subcube()
          .narrow(Restriction.of(tuples).stream().filter(each -> !isWhole(each)).toList());
    }
  }

  private static boolean isWhole(Restriction restriction) {
    return restriction.tuples().stream().anyMatch(tuple -> tuple.all(Member::isAll));
  }

  private static Tuple storedPart(Tuple tuple) {
    return Tuple.of(Occupancy.keyOf(tuple).members().stream().map(Member::base).toList());
  }

  private TupleSet evaluate(Syntax syntax) {
    Node node = evaluator.scope().binder().bind(syntax, false);
    return evaluator.settle(() -> evaluator.set(node, evaluator.root()));
  }

  /** A subselect's stored members. Choosing a calculated one shows it, but adds no facts. */
  private TupleSet choice(Syntax syntax) {
    TupleSet set = evaluate(syntax);
    TupleSet stored =
        set.keep(
            tuple -> tuple.all(member -> member.isStored() || member.hierarchy().isMeasures()));
    if (stored.size() == 0 && set.size() > 0) {
      throw syntax.position().unsupported("A subselect of calculated members alone");
    }
    for (Member own : evaluator.scope().ownMembers()) {
      int index = set.hierarchies().indexOf(own.hierarchy());
      if (index >= 0
          && set.tuples().stream()
              .noneMatch(tuple -> tuple.get(index).isAll() || own.isWithin(tuple.get(index)))) {
        evaluator.subcube().hide(own);
      }
    }
    return stored;
  }

  private TupleSet enter(@Nullable Syntax where) {
    evaluator.startFrom(start);
    if (where == null) {
      return TupleSet.of(Tuple.EMPTY);
    }
    TupleSet given = evaluate(where).distinct();
    TupleSet set = given.keep(tuple -> tuple.all(evaluator.subcube()::shows));
    Context context = start;
    if (set.size() == 1) {
      context = context.with(set.tuples().get(0));
    } else {
      Set<Tuple> computed = new HashSet<>();
      given.tuples().forEach(tuple -> computed.add(tuple.keep(member -> !member.isStored())));
      if (computed.size() > 1) {
        throw where
            .position()
            .wrong(
                "A set in WHERE can have only one measure or calculated member of a hierarchy. Put"
                    + " them on an axis.");
      }
      List<Hierarchy> stored =
          set.size() == 0 ? List.of() : storedPart(set.tuples().get(0)).hierarchies();
      context =
          context.within(
              new TupleSet(stored, set.tuples().stream().map(Slicing::storedPart).toList()), false);
      context = context.with(computed.stream().findFirst().orElse(Tuple.EMPTY));
    }
    evaluator.startFrom(context);
    return set.size() == 0 ? set : given.with(set.tuples());
  }
}
