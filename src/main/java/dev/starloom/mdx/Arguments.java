package dev.starloom.mdx;

import dev.starloom.cube.Hierarchy;
import dev.starloom.cube.Labels;
import dev.starloom.cube.Level;
import dev.starloom.cube.Member;
import dev.starloom.cube.Members;
import dev.starloom.cube.Tuple;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A call's arguments, each evaluated on demand as the kind of value that the function needs. */
record Arguments(Evaluator evaluator, Node.Call call, Context context) {
  int count() {
    return call.arguments.size();
  }

  boolean has(int index) {
    return index < count() && !(node(index) instanceof Node.Omitted);
  }

  Node node(int index) {
    return call.arguments.get(index);
  }

  Position position() {
    return call.position();
  }

  Position position(int index) {
    return node(index).position();
  }

  Scope scope() {
    return evaluator.scope();
  }

  Members members() {
    return scope().members();
  }

  /** The same arguments, to be evaluated elsewhere. */
  Arguments in(Context other) {
    return new Arguments(evaluator, call, other);
  }

  @Nullable Object value(int index) {
    return evaluator.evaluate(node(index), context);
  }

  TupleSet set(int index) {
    return toSet(value(index), index);
  }

  TupleSet toSet(@Nullable Object value, int index) {
    return evaluator.conversions().toSet(value, context, position(index));
  }

  Tuple tuple(int index) {
    return toTuple(value(index), index);
  }

  Tuple toTuple(@Nullable Object value, int index) {
    return evaluator
        .conversions()
        .requireTuple(value, context, position(index), "a member or a tuple");
  }

  Member member(int index) {
    return toMember(value(index), index);
  }

  Member toMember(@Nullable Object value, int index) {
    Tuple tuple =
        evaluator.conversions().requireTuple(value, context, position(index), "one member");
    if (tuple.size() != 1) {
      throw Values.mismatch("one member", tuple, position(index));
    }
    return tuple.get(0);
  }

  Hierarchy hierarchy(int index) {
    return Values.hierarchy(value(index), position(index));
  }

  /**
   * A hierarchy of one level stands for that level. But where {@code [Date].[Year]} is both an
   * attribute and a level of the dimension's main hierarchy, it is the latter that is meant.
   */
  Level level(int index) {
    Object value = value(index);
    if (value instanceof Hierarchy hierarchy && hierarchy.levels().size() <= 2) {
      return namesake(hierarchy, hierarchy.dimension().hierarchies().get(0))
          .orElse(hierarchy.lowest());
    }
    if (value instanceof Level level) {
      return level;
    }
    throw Values.mismatch("a level", value, position(index));
  }

  /** A level that must be of the member's hierarchy. */
  Level levelOf(Member member, int index) {
    Optional<Level> namesake =
        value(index) instanceof Hierarchy attribute
            ? namesake(attribute, member.hierarchy())
            : Optional.empty();
    Level level = namesake.orElseGet(() -> level(index));
    if (!level.hierarchy().equals(member.hierarchy())) {
      throw position(index).wrong(level + " is not a level of " + member.hierarchy() + ".");
    }
    return level;
  }

  private static Optional<Level> namesake(Hierarchy attribute, Hierarchy other) {
    return Labels.find(other.levels(), Level::name, attribute.name())
        .filter(unused -> other.dimension().equals(attribute.dimension()));
  }

  Member current(Hierarchy hierarchy) {
    return evaluator.conversions().current(hierarchy, context, position());
  }

  /** The argument's value, or the current cell's if it is left out. */
  @Nullable Object scalar(int index) {
    return has(index) ? evaluator.scalar(node(index), context) : evaluator.cell(context);
  }

  @Nullable Object toScalar(@Nullable Object value, int index) {
    return evaluator.toScalar(value, context, position(index));
  }

  @Nullable Number number(int index) {
    return Values.number(scalar(index), has(index) ? position(index) : position());
  }

  /** Empty counts as zero, and a fraction is cut off. */
  int integer(int index) {
    if (!has(index)) {
      throw position()
          .wrong(call.function.name() + " needs a number as argument " + (index + 1) + ".");
    }
    Number number = number(index);
    return number == null ? 0 : (int) Math.max(-Integer.MAX_VALUE, number.doubleValue());
  }

  int integer(int index, int otherwise) {
    return has(index) ? integer(index) : otherwise;
  }

  boolean truth(int index) {
    return Values.truth(scalar(index), position(index));
  }

  String text(int index) {
    return Values.text(evaluator.scalar(node(index), context));
  }

  boolean isFlag(int index) {
    return has(index)
        && node(index) instanceof Node.Constant constant
        && constant.value() instanceof Node.Flag;
  }

  /** The argument, which must be one of these words; "" if it is left out. */
  String flag(int index, String... allowed) {
    return flag(index, List.of(allowed));
  }

  String flag(int index, List<String> allowed) {
    if (!has(index)) {
      return "";
    }
    if (isFlag(index) && value(index) instanceof Node.Flag flag && allowed.contains(flag.word())) {
      return flag.word();
    }
    throw position(index).wrong("Expected " + String.join(" or ", allowed) + ".");
  }

  void walk(TupleSet set, BiConsumer<Tuple, Arguments> visitor) {
    evaluator.walk(set, context, (tuple, inner) -> visitor.accept(tuple, in(inner)));
  }

  /** An argument's value at each tuple of a set. */
  List<@Nullable Object> over(TupleSet set, int index) {
    List<@Nullable Object> values = new ArrayList<>(set.size());
    walk(set, (tuple, inner) -> values.add(inner.scalar(index)));
    return values;
  }

  /**
   * Computes something of a large set once for all the cells that differ only along the set's own
   * hierarchies, so that a rank or a share of a total does not take quadratic time.
   */
  @Nullable Object onceFor(TupleSet set, Supplier<@Nullable Object> maker) {
    return set.size() < 32
        ? maker.get()
        : evaluator.remember(List.of(call, set, context.reset(set.hierarchies())), maker);
  }

  /**
   * A member's children, or all of a level under All. Of a large level, those are left out that the
   * query would drop anyway.
   */
  List<Member> under(Member ancestor, Level level) {
    if (ancestor.isStored() && members().isLarge(level)) {
      evaluator.noteContextRead();
      Occupancy occupancy = call.occupancy;
      Optional<List<Member>> chosen =
          call.isInFormula ? Optional.empty() : evaluator.subcube().chosenAt(level);
      if (chosen.isPresent()) {
        return chosen.get().stream().filter(member -> member.isWithin(ancestor)).toList();
      }
      if (occupancy != null) {
        return occupancy.under(ancestor.base(), level, context);
      }
    }
    if (ancestor.isAll()) {
      return scope().membersOf(level);
    }
    List<Member> found = members().childrenOf(ancestor);
    for (int depth = ancestor.depth() + 1; depth < level.depth(); depth++) {
      found = found.stream().flatMap(parent -> members().childrenOf(parent).stream()).toList();
    }
    return found;
  }

  List<Member> childrenOf(Member parent) {
    return parent.level().below().map(level -> under(parent, level)).orElse(List.of());
  }

  /** Members as a set. Outside formulas, those that a subselect hides are left out. */
  TupleSet shown(Hierarchy hierarchy, List<Member> members) {
    Subcube subcube = evaluator.subcube();
    if (!call.isInFormula) {
      evaluator.noteContextRead();
    }
    return TupleSet.of(
        hierarchy,
        call.isInFormula || subcube.isWhole()
            ? members
            : members.stream().filter(subcube::shows).toList());
  }
}
