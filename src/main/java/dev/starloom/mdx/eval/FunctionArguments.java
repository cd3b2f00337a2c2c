package dev.starloom.mdx.eval;

import dev.starloom.cube.member.MemberLookup;
import dev.starloom.cube.model.Hierarchy;
import dev.starloom.cube.model.Labels;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.Member;
import dev.starloom.cube.model.Tuple;
import dev.starloom.mdx.bind.BoundExpression;
import dev.starloom.mdx.bind.StatementScope;
import dev.starloom.mdx.parse.MdxPosition;
import dev.starloom.mdx.value.FunctionFlag;
import dev.starloom.mdx.value.MdxValues;
import dev.starloom.mdx.value.TupleSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A call's arguments, each evaluated on demand as the kind of value that the function needs. */
public record FunctionArguments(
    Evaluator evaluator, BoundExpression.Call call, EvaluationContext context) {
  public int count() {
    return call.arguments().size();
  }

  public boolean has(int index) {
    return index < count() && !(node(index) instanceof BoundExpression.Omitted);
  }

  public BoundExpression node(int index) {
    return call.arguments().get(index);
  }

  public MdxPosition position() {
    return call.position();
  }

  public MdxPosition position(int index) {
    return node(index).position();
  }

  public StatementScope scope() {
    return evaluator.scope();
  }

  public MemberLookup members() {
    return scope().members();
  }

  /** Null unless tuples without facts may be left out, because they would be dropped anyway. */
  public @Nullable NonEmptyTuples nonEmpty() {
    // The search for facts would keep the attributes that each tuple overwrites.
    return context.overwritesAttributes() ? null : evaluator.nonEmptyAt(call);
  }

  /** The same arguments, to be evaluated at a tuple. */
  public FunctionArguments at(Tuple tuple) {
    return in(evaluator.moved(context, tuple));
  }

  /** The same arguments, to be evaluated elsewhere. */
  public FunctionArguments in(EvaluationContext other) {
    return new FunctionArguments(evaluator, call, other);
  }

  public @Nullable Object value(int index) {
    return evaluator.evaluate(node(index), context);
  }

  public TupleSet set(int index) {
    return evaluator.set(node(index), context);
  }

  /** For a function that takes a set or something else, but never a number. */
  public @Nullable Object setOrOther(int index) {
    return evaluator.crossing(node(index), context);
  }

  public TupleSet toSet(@Nullable Object value, int index) {
    return evaluator.conversions().toSet(value, context, position(index));
  }

  public Tuple tuple(int index) {
    return toTuple(value(index), index);
  }

  public Tuple toTuple(@Nullable Object value, int index) {
    return evaluator
        .conversions()
        .requireTuple(value, context, position(index), "a member or a tuple");
  }

  public Member member(int index) {
    return toMember(value(index), index);
  }

  public Member toMember(@Nullable Object value, int index) {
    Tuple tuple =
        evaluator.conversions().requireTuple(value, context, position(index), "one member");
    if (tuple.size() != 1) {
      throw MdxValues.mismatch("one member", tuple, position(index));
    }
    return tuple.get(0);
  }

  public Hierarchy hierarchy(int index) {
    return MdxValues.hierarchy(value(index), position(index));
  }

  /**
   * A hierarchy of one level stands for that level. But where {@code [Date].[Year]} is both an
   * attribute and a level of the dimension's main hierarchy, it is the latter that is meant.
   */
  public Level level(int index) {
    return toLevel(value(index), index);
  }

  public Level toLevel(@Nullable Object value, int index) {
    if (value instanceof Hierarchy hierarchy && hierarchy.levels().size() <= 2) {
      return namesake(hierarchy, hierarchy.dimension().hierarchies().get(0))
          .orElse(hierarchy.lowest());
    }
    if (value instanceof Level level) {
      return level;
    }
    throw MdxValues.mismatch("a level", value, position(index));
  }

  /** A level that must be of the member's hierarchy. */
  public Level levelOf(Member member, int index) {
    Optional<Level> namesake =
        value(index) instanceof Hierarchy attribute
            ? namesake(attribute, member.hierarchy())
            : Optional.empty();
    Level level = namesake.orElseGet(() -> level(index));
    if (!level.hierarchy().equals(member.hierarchy())) {
      throw position(index).invalid(level + " is not a level of " + member.hierarchy() + ".");
    }
    return level;
  }

  private static Optional<Level> namesake(Hierarchy attribute, Hierarchy other) {
    return Labels.find(other.levels(), Level::name, attribute.name())
        .filter(unused -> other.dimension().equals(attribute.dimension()));
  }

  public Member current(Hierarchy hierarchy) {
    return evaluator.conversions().current(hierarchy, context, position());
  }

  /** The argument's value, or the current cell's if it is left out. */
  public @Nullable Object scalar(int index) {
    return has(index) ? evaluator.scalar(node(index), context) : evaluator.cell(context);
  }

  public @Nullable Object toScalar(@Nullable Object value, int index) {
    return evaluator.toScalar(value, context, position(index));
  }

  public @Nullable Number number(int index) {
    return MdxValues.number(scalar(index), has(index) ? position(index) : position());
  }

  /** Empty counts as zero, and a fraction is cut off. */
  public int integer(int index) {
    if (!has(index)) {
      throw position()
          .invalid(call.function().name() + " needs a number as argument " + (index + 1) + ".");
    }
    Number number = number(index);
    return number == null ? 0 : (int) Math.max(-Integer.MAX_VALUE, number.doubleValue());
  }

  public int integer(int index, int otherwise) {
    return has(index) ? integer(index) : otherwise;
  }

  public boolean bool(int index) {
    return MdxValues.bool(scalar(index), position(index));
  }

  public String text(int index) {
    return MdxValues.text(evaluator.scalar(node(index), context));
  }

  public boolean isFlag(int index) {
    return has(index)
        && node(index) instanceof BoundExpression.Constant constant
        && constant.value() instanceof FunctionFlag;
  }

  /** The argument, which must be one of these words; "" if it is left out. */
  public String flag(int index, String... allowed) {
    return flag(index, List.of(allowed));
  }

  public String flag(int index, List<String> allowed) {
    if (!has(index)) {
      return "";
    }
    if (isFlag(index)
        && value(index) instanceof FunctionFlag flag
        && allowed.contains(flag.word())) {
      return flag.word();
    }
    throw position(index).invalid("Expected " + String.join(" or ", allowed) + ".");
  }

  public void iterate(TupleSet set, BiConsumer<Tuple, FunctionArguments> visitor) {
    evaluator.iterate(set, context, (tuple, inner) -> visitor.accept(tuple, in(inner)));
  }

  /** An argument's value at each tuple of a set. */
  public List<@Nullable Object> valuesOver(TupleSet set, int index) {
    List<@Nullable Object> values = new ArrayList<>(set.size());
    iterate(set, (tuple, inner) -> values.add(inner.scalar(index)));
    return values;
  }

  /**
   * Computes something of a large set once for all the cells that differ only along the set's own
   * hierarchies, so that a rank or a share of a total does not take quadratic time.
   */
  public @Nullable Object memoizeFor(TupleSet set, Supplier<@Nullable Object> maker) {
    if (set.size() < 32) {
      return maker.get();
    }
    // Which attributes are overwritten depends on the levels that the cell leaves.
    List<Level> left =
        context.overwritesAttributes()
            ? set.hierarchies().stream()
                .flatMap(hierarchy -> context.storedMembers(hierarchy).stream())
                .map(Member::level)
                .distinct()
                .toList()
            : List.of();
    return evaluator.memoize(List.of(call, set, context.reset(set.hierarchies()), left), maker);
  }

  /**
   * A member's children, or all of a level under All. Of a large level, those are left out that the
   * query would drop anyway.
   */
  public List<Member> membersUnder(Member ancestor, Level level) {
    if (ancestor.isStored() && !level.isRagged() && members().isLarge(level)) {
      evaluator.noteContextRead();
      NonEmptyTuples nonEmpty = nonEmpty();
      Optional<List<Member>> chosen =
          call.isInFormula() ? Optional.empty() : evaluator.subcube().chosenAt(level);
      if (chosen.isPresent()) {
        return chosen.get().stream().filter(member -> member.isWithin(ancestor)).toList();
      }
      if (nonEmpty != null) {
        return nonEmpty.under(ancestor.base(), level, context);
      }
    }
    if (ancestor.isAll()) {
      return scope().membersOf(level);
    }
    List<Member> found = members().childrenOf(ancestor);
    for (int depth = ancestor.depth() + 1; depth < level.depth(); depth++) {
      found =
          found.stream()
              .flatMap(
                  each ->
                      each.depth() < level.depth()
                          ? members().childrenOf(each).stream()
                          : Stream.of(each))
              .toList();
    }
    return level.isRagged()
        ? found.stream().filter(each -> each.level().equals(level)).toList()
        : found;
  }

  public List<Member> childrenOf(Member parent) {
    return parent
        .level()
        .below()
        .map(level -> level.isRagged() ? members().childrenOf(parent) : membersUnder(parent, level))
        .orElse(List.of());
  }

  /** Members as a set. Outside formulas, those that a subselect hides are left out. */
  public TupleSet visibleSet(Hierarchy hierarchy, List<Member> members) {
    Subcube subcube = evaluator.subcube();
    if (!call.isInFormula()) {
      evaluator.noteContextRead();
    }
    return TupleSet.of(
        hierarchy,
        call.isInFormula() || subcube.isUnrestricted()
            ? members
            : members.stream().filter(subcube::shows).toList());
  }
}
