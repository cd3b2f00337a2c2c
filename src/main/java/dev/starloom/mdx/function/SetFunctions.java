package dev.starloom.mdx.function;

import static dev.starloom.mdx.bind.FunctionSignature.ANY;
import static java.util.Objects.requireNonNull;

import dev.starloom.cube.model.CubeDimension;
import dev.starloom.cube.model.Hierarchy;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.Member;
import dev.starloom.cube.model.QueryLimits;
import dev.starloom.cube.model.Tuple;
import dev.starloom.cube.sql.FactRestriction;
import dev.starloom.error.ErrorCode;
import dev.starloom.mdx.bind.BoundExpression;
import dev.starloom.mdx.bind.ExpressionBinder;
import dev.starloom.mdx.bind.NonEmptyAnalysis;
import dev.starloom.mdx.eval.FunctionArguments;
import dev.starloom.mdx.eval.NonEmptyTuples;
import dev.starloom.mdx.eval.Subcube;
import dev.starloom.mdx.pushdown.TopNPushdown;
import dev.starloom.mdx.value.MdxValues;
import dev.starloom.mdx.value.TupleSet;
import dev.starloom.mdx.value.VisualTotal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions that make sets from sets. */
final class SetFunctions {
  private SetFunctions() {}

  static void addTo(BuiltInFunctions all) {
    all.addFlags(List.of("ALL"));
    all.add(
        "CrossJoin",
        1,
        ANY,
        a -> crossJoin(a, IntStream.range(0, a.count()).mapToObj(a::set).toList()));
    all.add("Union", 2, ANY, SetFunctions::union);
    all.add("Except", 2, 3, a -> distinctUnlessAll(a, except(a, a.set(0), a.set(1))));
    all.add("Intersect", 2, 3, a -> distinctUnlessAll(a, intersect(a)));
    all.add("Distinct", 1, 1, a -> a.set(0).distinct());
    all.add("Unorder", 1, 1, a -> a.set(0));
    all.add("Head", 1, 2, a -> slice(a, 0, a.integer(1, 1)));
    all.add("Tail", 1, 2, a -> tail(a.set(0), a.integer(1, 1)));
    all.add(
        "Subset",
        2,
        3,
        a -> slice(a, a.integer(1), (long) a.integer(1) + a.integer(2, Integer.MAX_VALUE)));
    all.add("Filter", 2, 2, a -> filter(a, a.set(0), inner -> inner.bool(1)));
    all.add("NonEmpty", 1, 2, SetFunctions::nonEmpty);
    all.add("NonEmptyCrossJoin", 1, ANY, SetFunctions::nonEmptyCrossJoin);
    all.add("Generate", 2, 3, SetFunctions::generate);
    all.add("Extract", 2, ANY, SetFunctions::extract);
    all.add("Exists", 2, 2, SetFunctions::exists);
    all.add("EXISTING", 1, 1, SetFunctions::existing);
  }

  /** A part of the call's set. */
  static TupleSet slice(FunctionArguments a, long from, long to) {
    return TopNPushdown.first(a, to).orElseGet(() -> a.set(0)).slice(from, to);
  }

  static TupleSet crossJoin(FunctionArguments a, List<TupleSet> sets) {
    TupleSet result = sets.get(0);
    for (int i = 1; i < sets.size(); i++) {
      TupleSet right = sets.get(i);
      List<Hierarchy> hierarchies = new ArrayList<>(result.hierarchies());
      for (Hierarchy hierarchy : right.hierarchies()) {
        if (hierarchies.contains(hierarchy)) {
          throw a.position(i).invalid(hierarchy + " cannot be crossed with itself.");
        }
        hierarchies.add(hierarchy);
      }
      result = autoExists(a, new TupleSet(hierarchies, product(a, result, right)));
    }
    return result;
  }

  private static List<Tuple> product(FunctionArguments a, TupleSet left, TupleSet right) {
    long size = (long) left.size() * right.size();
    NonEmptyTuples nonEmpty = a.nonEmpty();
    if (nonEmpty != null && size > NonEmptyTuples.WORTHWHILE) {
      Optional<List<Tuple>> withFacts = nonEmpty.crossJoin(left, right, a.context());
      if (withFacts.isPresent()) {
        return withFacts.get();
      }
    }
    if (size > QueryLimits.MOST_ITEMS) {
      throw a.position()
          .error(
              ErrorCode.TOO_LARGE,
              "This cross join has over 5,000,000 tuples. Put it under NON EMPTY or NonEmpty, or"
                  + " filter its sets.");
    }
    List<Tuple> tuples = new ArrayList<>((int) size);
    for (Tuple one : left.tuples()) {
      a.evaluator().checkTime();
      right.tuples().forEach(other -> tuples.add(one.concat(other)));
    }
    return tuples;
  }

  /** Drops tuples whose members of one dimension never occur together, as Paris and Spain. */
  static TupleSet autoExists(FunctionArguments a, TupleSet set) {
    if (a.nonEmpty() != null) {
      // They have no facts, and will go anyway.
      a.evaluator().noteContextRead();
      return set;
    }
    TupleSet result = set;
    Map<List<Level>, Set<Tuple>> together = new HashMap<>();
    Map<CubeDimension, Long> counts =
        set.hierarchies().stream()
            .collect(
                Collectors.groupingBy(
                    Hierarchy::dimension, LinkedHashMap::new, Collectors.counting()));
    for (Map.Entry<CubeDimension, Long> each : counts.entrySet()) {
      if (each.getValue() > 1) {
        result =
            result.filter(
                tuple -> {
                  Tuple own =
                      tuple.filter(
                          member ->
                              member.kind() == Member.Kind.REGULAR
                                  && member.hierarchy().dimension().equals(each.getKey()));
                  return own.size() < 2
                      || together
                          .computeIfAbsent(
                              own.levels(),
                              levels ->
                                  a.members()
                                      .combinations(
                                          levels,
                                          levels.stream()
                                              .flatMap(level -> set.storedAt(level).stream())
                                              .toList()))
                          .contains(own);
                });
      }
    }
    return result;
  }

  private static TupleSet union(FunctionArguments a) {
    int last = a.count() - 1;
    boolean keepsAll = a.isFlag(last) && !a.flag(last, "ALL").isEmpty();
    TupleSet.Builder all = new TupleSet.Builder();
    for (int i = 0; i < (keepsAll ? last : a.count()); i++) {
      all.add(a.set(i), a.position(i));
    }
    return keepsAll ? all.build() : all.build().distinct();
  }

  private static TupleSet distinctUnlessAll(FunctionArguments a, TupleSet set) {
    return a.flag(2, "ALL").isEmpty() ? set.distinct() : set;
  }

  static TupleSet except(FunctionArguments a, TupleSet left, TupleSet right) {
    TupleSet.commonHierarchies(left.hierarchies(), right.hierarchies(), a.position());
    return left.filter(tuple -> !right.contains(tuple));
  }

  /** A visual total on either side is kept. */
  private static TupleSet intersect(FunctionArguments a) {
    TupleSet left = a.set(0);
    TupleSet right = a.set(1);
    TupleSet.commonHierarchies(left.hierarchies(), right.hierarchies(), a.position());
    return left.withTuples(
        left.tuples().stream()
            .filter(right::contains)
            .map(
                tuple ->
                    tuple.allMatch(member -> !(member instanceof VisualTotal))
                        ? right.tuples().get(right.indexOf(tuple))
                        : tuple)
            .toList());
  }

  private static TupleSet tail(TupleSet set, int count) {
    return set.slice((long) set.size() - count, set.size());
  }

  private static TupleSet filter(
      FunctionArguments a, TupleSet set, Predicate<FunctionArguments> test) {
    List<Tuple> kept = new ArrayList<>();
    a.iterate(
        set,
        (tuple, inner) -> {
          if (test.test(inner)) {
            kept.add(tuple);
          }
        });
    return set.withTuples(kept);
  }

  private static TupleSet nonEmpty(FunctionArguments a) {
    TupleSet against = a.has(1) ? a.set(1) : TupleSet.of(Tuple.EMPTY);
    Set<Member> members = new LinkedHashSet<>(a.context().coordinate().members());
    against.tuples().forEach(tuple -> members.addAll(tuple.members()));
    if (against.hierarchies().stream().noneMatch(Hierarchy::isMeasures)) {
      members.add(a.context().measure());
    }
    // A formula may step outside the subselects, where the search for facts does not look.
    boolean isKnown =
        (!a.call().isInFormula() || a.evaluator().subcube().isUnrestricted())
            && members.stream().allMatch(a.evaluator().subcube()::shows)
            && NonEmptyAnalysis.collectComputedMembers(a.node(0), a.scope(), members);
    a.evaluator()
        .markNonEmpty(
            a.node(0),
            isKnown
                ? NonEmptyTuples.of(a.evaluator(), members, against.hierarchies()).orElse(null)
                : null);
    // Every cell is read, not just up to the first value, so that one round fetches them all.
    return filter(
        a,
        a.set(0),
        inner ->
            against.tuples().stream()
                    .filter(tuple -> a.evaluator().cell(inner.at(tuple).context()) != null)
                    .count()
                > 0);
  }

  /** A number after the sets says how many of them stay in the result; the rest only filter. */
  private static @Nullable Object nonEmptyCrossJoin(FunctionArguments a) {
    int last = a.count() - 1;
    boolean hasCount =
        a.node(last) instanceof BoundExpression.Constant constant
            && constant.value() instanceof Number;
    List<BoundExpression> sets = a.call().arguments().subList(0, hasCount ? last : a.count());
    int kept = hasCount ? a.integer(last) : sets.size();
    if (kept < 1 || kept > sets.size()) {
      throw a.position(last).invalid("The number of sets to keep is from 1 to the number given.");
    }
    ExpressionBinder binder = a.call().binder();
    List<BoundExpression> parts =
        Stream.of(sets.subList(0, kept), sets.subList(kept, sets.size()))
            .filter(part -> !part.isEmpty())
            .map(part -> binder.callInPlaceOf(a.call(), "CrossJoin", part))
            .toList();
    return a.evaluator().evaluate(binder.callInPlaceOf(a.call(), "NonEmpty", parts), a.context());
  }

  private static Object generate(FunctionArguments a) {
    TupleSet.Builder sets = new TupleSet.Builder();
    List<String> texts = new ArrayList<>();
    long[] length = {0};
    a.iterate(
        a.set(0),
        (tuple, inner) -> {
          Object value = inner.value(1);
          if (value instanceof String || value instanceof Number) {
            texts.add(MdxValues.text(value));
            length[0] += texts.get(texts.size() - 1).length();
            MdxValues.checkLength(length[0], a.position());
          } else {
            sets.add(inner.toSet(value, 1), a.position(1));
          }
        });
    if (texts.isEmpty() && (!a.has(2) || a.isFlag(2))) {
      return distinctUnlessAll(a, sets.build());
    }
    String separator = a.has(2) ? a.text(2) : "";
    MdxValues.checkLength(length[0] + (long) separator.length() * texts.size(), a.position());
    return String.join(separator, texts);
  }

  private static TupleSet extract(FunctionArguments a) {
    TupleSet set = a.set(0);
    List<Hierarchy> wanted =
        IntStream.range(1, a.count()).mapToObj(a::hierarchy).distinct().toList();
    if (set.size() > 0 && !set.hierarchies().containsAll(wanted)) {
      throw a.position().invalid("The set has only " + set.hierarchies() + " to extract.");
    }
    return new TupleSet(
            wanted,
            set.tuples().stream()
                .map(
                    tuple ->
                        Tuple.of(
                            wanted.stream().map(each -> requireNonNull(tuple.find(each))).toList()))
                .toList())
        .distinct();
  }

  private static TupleSet exists(FunctionArguments a) {
    TupleSet others = a.set(1);
    List<FactRestriction> filters =
        FactRestriction.of(others.tuples().stream().map(NonEmptyTuples::keyOf).toList());
    return others.size() == 0
        ? a.set(0).slice(0, 0)
        : a.evaluator().subcube().existing(a.set(0), filters);
  }

  private static TupleSet existing(FunctionArguments a) {
    a.evaluator().noteContextRead();
    return a.evaluator().subcube().existing(a.set(0), Subcube.restrictionsOf(a.context()));
  }
}
