package dev.starloom.cubesql;

import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Whether a column holds a measure's values, and if so whether they may be added up.
 *
 * @param measure the name of one that it is computed from; empty for none
 */
record MeasureLineage(String measure, Additivity additivity) {
  static final MeasureLineage NONE = new MeasureLineage("", Additivity.ALWAYS);

  /** From the best to the worst. */
  enum Additivity {
    ALWAYS,
    /** As a balance by region is, though not with another query's rows for another month. */
    WITHIN_ITS_QUERY,
    NEVER
  }

  static MeasureLineage worstOf(Stream<MeasureLineage> all) {
    return all.filter(each -> !each.equals(NONE))
        .max(Comparator.comparing(MeasureLineage::additivity))
        .orElse(NONE);
  }

  /**
   * A term's, given those of its columns and subqueries. Sums and multiples of values add up as the
   * values do; a ratio of two does not.
   */
  static MeasureLineage of(Term term, Function<Term, MeasureLineage> ofLeaf) {
    if (!(term instanceof Term.Call call)) {
      return ofLeaf.apply(term);
    }
    List<Term> arguments = call.arguments();
    List<MeasureLineage> parts =
        IntStream.range(0, arguments.size())
            .filter(i -> givesValue(call, i))
            .mapToObj(i -> of(arguments.get(i), ofLeaf))
            .toList();
    MeasureLineage worst = worstOf(parts.stream());
    boolean isLinear =
        call.is("+", "-", "case", "coalesce", "nullif", "round", "sum", "measure", "any_value")
            || call.is("lag", "lead")
            || PostgresCasts.targetOf(call).isPresent()
            || (call.is("*") && parts.contains(NONE))
            || (call.is("/") && parts.get(1).equals(NONE));
    boolean isRunning = call.isWindow() && !call.is("lag", "lead");
    return isLinear && !isRunning ? worst : worst.notAdding();
  }

  /** What only chooses, counts or orders rows leaves no trace in the value. */
  private static boolean givesValue(Term.Call call, int argument) {
    if (call.kind() != Term.Kind.SCALAR) {
      return argument == 0
          && !call.is("count", "count distinct", "row_number", "rank", "dense_rank", "ntile");
    }
    return !call.is("case") || argument % 2 == 1 || argument == call.arguments().size() - 1;
  }

  private MeasureLineage notAdding() {
    return equals(NONE) ? this : new MeasureLineage(measure, Additivity.NEVER);
  }

  /** Once its rows are mixed with another query's. */
  MeasureLineage mixed() {
    return additivity == Additivity.WITHIN_ITS_QUERY ? notAdding() : this;
  }
}
