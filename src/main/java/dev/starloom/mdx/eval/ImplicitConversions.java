package dev.starloom.mdx.eval;

import dev.starloom.cube.model.CubeDimension;
import dev.starloom.cube.model.Hierarchy;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.Member;
import dev.starloom.cube.model.Tuple;
import dev.starloom.mdx.parse.MdxPosition;
import dev.starloom.mdx.value.MdxValues;
import dev.starloom.mdx.value.TupleSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Conversions between MDX's kinds of value that depend on where an expression is evaluated. */
public record ImplicitConversions(Evaluator evaluator) {
  TupleSet toSet(@Nullable Object value, EvaluationContext context, MdxPosition position) {
    if (value == null || value instanceof TupleSet) {
      return value == null ? TupleSet.EMPTY : (TupleSet) value;
    }
    if (value instanceof Level level) {
      return TupleSet.of(level.hierarchy(), evaluator.scope().membersOf(level));
    }
    return TupleSet.of(requireTuple(value, context, position, "a set"));
  }

  public Tuple requireTuple(
      @Nullable Object value, EvaluationContext context, MdxPosition position, String wanted) {
    Tuple tuple =
        value instanceof TupleSet set && set.size() == 1
            ? set.tuples().get(0)
            : toTuple(value, context, position);
    if (tuple == null) {
      throw MdxValues.mismatch(wanted, value, position);
    }
    return tuple;
  }

  /** A hierarchy stands for its current member. */
  private @Nullable Tuple toTuple(
      @Nullable Object value, EvaluationContext context, MdxPosition position) {
    if (value instanceof Tuple tuple) {
      return tuple;
    }
    if (value instanceof Member member) {
      return Tuple.of(member);
    }
    return value instanceof Hierarchy || value instanceof CubeDimension
        ? Tuple.of(current(MdxValues.hierarchy(value, position), context, position))
        : null;
  }

  Member current(Hierarchy hierarchy, EvaluationContext context, MdxPosition position) {
    evaluator.noteContextRead();
    Set<Member> implied = new ImpliedMembers(evaluator.scope().members()).of(hierarchy, context);
    Member member = implied.size() == 1 ? implied.iterator().next() : context.member(hierarchy);
    if (implied.size() > 1 || (member.equals(hierarchy.all()) && context.isCompound(hierarchy))) {
      throw position.invalid(
          hierarchy
              + " has no one current member here, since WHERE, Aggregate or a time measure gives it"
              + " several. Put it on an axis, or use EXISTING.");
    }
    return member;
  }
}
