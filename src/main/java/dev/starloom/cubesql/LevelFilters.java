package dev.starloom.cubesql;

import dev.starloom.cube.member.MemberLookup;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.Member;
import dev.starloom.cube.model.MemberKeys;
import dev.starloom.cube.model.Tuple;
import dev.starloom.cube.sql.FactRestriction;
import dev.starloom.engine.sql.Sql;
import dev.starloom.mdx.eval.EvaluationContext;
import dev.starloom.mdx.eval.Evaluator;
import dev.starloom.type.ColumnType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Applies a WHERE as a pivot applies its filters: one that leaves a single member makes that the
 * current member, and the others are subselects.
 */
record LevelFilters(Evaluator evaluator, MemberTable members, List<Level> headings) {
  /** More names than this are found faster by reading their level. */
  private static final int MOST_NAMES = 20;

  /** False if the conditions leave nothing. */
  boolean apply(List<Term> conditions) {
    EvaluationContext context = evaluator.defaults();
    for (List<Term> related : members.levels().independentSets(conditions, Level::hierarchy)) {
      List<Level> levels = members.levels().deepestIn(related);
      Optional<List<Tuple>> named = named(levels, related);
      List<Tuple> all = named.orElseGet(() -> members.tuplesOf(levels));
      BitSet met = members.meeting(related, all);
      List<Tuple> kept = met.stream().mapToObj(all::get).toList();
      if (kept.isEmpty()) {
        return false;
      }
      if (kept.size() > 1 && WholePeriods.applyTo(levels)) {
        kept = WholePeriods.cover(kept, 1);
      }
      if (kept.size() == 1 && kept.get(0).allMatch(member -> !isUnderSignedHeading(member))) {
        context = context.with(kept.get(0));
      } else if (named.isPresent()
          || levels.stream().anyMatch(level -> level.hierarchy().dimension().isTime())) {
        // Even all of the periods say when a time measure ends.
        evaluator.subcube().narrow(FactRestriction.of(kept));
      } else if (kept.size() < all.size()) {
        evaluator.subcube().narrow(shortest(levels, all, met));
      }
    }
    evaluator.startFrom(context);
    return true;
  }

  /** Under such a heading the member counts with its sign, which its own cell does not have. */
  private boolean isUnderSignedHeading(Member member) {
    return member.hierarchy().hasSigns()
        && headings.stream()
            .anyMatch(
                level ->
                    level.hierarchy().equals(member.hierarchy()) && level.depth() < member.depth());
  }

  private List<FactRestriction> shortest(List<Level> levels, List<Tuple> all, BitSet met) {
    if (!isOneLarge(levels) || met.cardinality() * 2 <= all.size()) {
      return FactRestriction.of(met.stream().mapToObj(all::get).toList());
    }
    return List.of(
        FactRestriction.allBut(
            levels.get(0).hierarchy(),
            IntStream.range(0, all.size()).filter(i -> !met.get(i)).mapToObj(all::get).toList()));
  }

  private boolean isOneLarge(List<Level> levels) {
    return levels.size() == 1
        && !levels.get(0).isRagged()
        && members.reader().members().isLarge(levels.get(0));
  }

  /** The only members of a large level that can pass, if a condition lists their names. */
  private Optional<List<Tuple>> named(List<Level> levels, List<Term> conditions) {
    if (!isOneLarge(levels)) {
      return Optional.empty();
    }
    Level level = levels.get(0);
    return conditions.stream()
        .flatMap(condition -> listedIn(condition, level).stream())
        .findFirst();
  }

  private Optional<List<Tuple>> listedIn(Term condition, Level level) {
    if (!(condition instanceof Term.Call call)
        || !call.is("=", "in")
        || call.arguments().size() > MOST_NAMES
        || !(call.argument(0) instanceof Term.OfCube cube)
        || !(cube.column() instanceof CubeColumn.OfLevel column)
        || !members.levels().of(column).equals(level)) {
      return Optional.empty();
    }
    List<String> names = new ArrayList<>();
    for (Term argument : call.arguments().subList(1, call.arguments().size())) {
      Object value = argument instanceof Term.Literal literal ? literal.value() : null;
      boolean isSpelledAlike =
          column.type().equals(ColumnType.TEXT)
              ? value instanceof String
              : MeasureTypes.scaleOf(column.type()) == 0
                  && value instanceof BigDecimal number
                  && number.scale() == 0;
      if (!isSpelledAlike) {
        return Optional.empty();
      }
      names.add(Sql.text(value));
    }
    MemberLookup lookup = members.reader().members();
    return Optional.of(
        names.stream()
            .map(
                name ->
                    column.shown() == CubeColumn.Shown.nameOf(level)
                        ? lookup.named(level, name)
                        : lookup.withKey(level, MemberKeys.format(name)))
            .flatMap(List::stream)
            .distinct()
            .map(Tuple::of)
            .toList());
  }
}
