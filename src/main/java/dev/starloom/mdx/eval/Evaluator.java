package dev.starloom.mdx.eval;

import static java.util.Objects.requireNonNull;

import dev.starloom.cube.model.CubeDimension;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.MeasureGroup;
import dev.starloom.cube.model.StoredMeasure;
import dev.starloom.cube.model.Tuple;
import dev.starloom.cube.query.BatchingCellReader;
import dev.starloom.cube.query.CubeReader;
import dev.starloom.cube.query.TopNQuery;
import dev.starloom.cube.sql.CellQuery;
import dev.starloom.cube.sql.FactRestriction;
import dev.starloom.display.FormatCache;
import dev.starloom.display.FormatString;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.mdx.bind.BoundExpression;
import dev.starloom.mdx.bind.ComputedMember;
import dev.starloom.mdx.bind.FunctionSignature;
import dev.starloom.mdx.bind.NamedSet;
import dev.starloom.mdx.bind.NonEmptyAnalysis;
import dev.starloom.mdx.bind.StatementScope;
import dev.starloom.mdx.parse.MdxPosition;
import dev.starloom.mdx.value.MdxValues;
import dev.starloom.mdx.value.TupleSet;
import dev.starloom.project.spec.TimeCalculation;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates bound expressions. Cells that are not fetched yet read as empty, so work is done in
 * rounds: {@link #evaluateInBatches} fetches all that a round missed, in batches, and starts it
 * again.
 */
public final class Evaluator {
  /** What is remembered of a value that is empty because a fact lacks the cell's levels. */
  private static final Object UNRECORDED = new Object();

  private static final int DEEPEST = 50_000;
  private static final int MOST_REMEMBERED = 1_000_000;

  /**
   * Each is a statement. Beyond this many, ranking in Java is cheaper, since its cells come in
   * batches.
   */
  private static final int MOST_TOP_N_QUERIES = 64;

  private final StatementScope scope;
  private final FunctionLibrary functions;

  private final BatchingCellReader cells;
  private final Subcube subcube;
  private final SignedRollup signs;
  private final AttributeOverwrite overwrite;
  private final boolean hasRelationships;
  private final CubeReader reader;
  private final ImplicitConversions conversions = new ImplicitConversions(this);
  private final Map<TopNQuery, TopNQuery.Ranked> topNResults = new HashMap<>();
  private final Map<Object, Optional<Object>> remembered = new HashMap<>();
  private final FormatCache formats = new FormatCache();
  private final Deque<Iteration> iterations = new ArrayDeque<>();
  private final NamedSetValues namedSets = new NamedSetValues();

  /** Weak, since {@code StrToSet} binds its text anew each time. */
  private final Map<BoundExpression.Call, NonEmptyTuples> underNonEmpty = new WeakHashMap<>();

  private ComputedMember defaultMeasure;
  private EvaluationContext root;
  private @Nullable TimeShift timeShift;

  /** For static sets: the one that no WHERE or subselect is ever applied to. */
  private @Nullable Evaluator unfiltered;

  private long contextReads;
  private long unrecordedReads;
  private int depth;

  /** Where a function such as Generate stands in the set that it iterates over. */
  public record Iteration(TupleSet set, int index) {}

  public Evaluator(StatementScope scope, FunctionLibrary functions, CubeReader reader) {
    this.functions = functions;
    this.scope = scope;
    this.reader = reader;
    this.cells = new BatchingCellReader(reader);
    this.subcube = new Subcube(scope.members());
    this.overwrite = new AttributeOverwrite(scope.members(), subcube);
    this.hasRelationships =
        scope.cube().dimensions().stream().anyMatch(CubeDimension::hasRelationships);
    this.signs = new SignedRollup(scope.cube());
    this.defaultMeasure = scope.defaultMeasure();
    this.root = defaults();
  }

  public StatementScope scope() {
    return scope;
  }

  BatchingCellReader cells() {
    return cells;
  }

  /** The tuples of some levels under which a fact has rows in a context. */
  public Set<Tuple> tuplesWithFacts(
      MeasureGroup measureGroup, List<Level> levels, EvaluationContext context) {
    return cells.nonEmptyTuples(measureGroup, levels, subcube.allRestrictions(context));
  }

  /** Those of so many of the query's facts, whichever the warehouse finds first. */
  public Set<Tuple> firstTuples(MeasureGroup measureGroup, List<Level> levels, int facts) {
    return cells.firstTuples(
        new CellQuery(measureGroup, levels, subcube.allRestrictions(root)), facts);
  }

  public SignedRollup signs() {
    return signs;
  }

  public Subcube subcube() {
    return subcube;
  }

  public ImplicitConversions conversions() {
    return conversions;
  }

  public Optional<TopNQuery.Ranked> topN(TopNQuery list) {
    noteContextRead();
    return Optional.ofNullable(
        topNResults.size() < MOST_TOP_N_QUERIES
            ? topNResults.computeIfAbsent(list, cells::rank)
            : topNResults.get(list));
  }

  /** Says, or with null takes back, that a set's tuples without facts will be dropped anyway. */
  public void markNonEmpty(BoundExpression set, @Nullable NonEmptyTuples nonEmpty) {
    NonEmptyAnalysis.forEachPassThrough(
        set, call -> underNonEmpty.compute(call, (unused, before) -> nonEmpty));
  }

  @Nullable NonEmptyTuples nonEmptyAt(BoundExpression.Call call) {
    return underNonEmpty.get(call);
  }

  public EvaluationContext root() {
    return root;
  }

  /** The context before any WHERE. */
  public EvaluationContext defaults() {
    return new EvaluationContext(defaultMeasure, Tuple.EMPTY, List.of(), List.of(), false);
  }

  /** For a subselect that hides the cube's own. */
  public void setDefaultMeasure(ComputedMember measure) {
    defaultMeasure = measure;
  }

  /** Call after WHERE or a subselect has changed what the named sets and formulas see. */
  public void startFrom(EvaluationContext context) {
    root = context;
    forget(0);
  }

  private void forget(int setsKept) {
    remembered.clear();
    namedSets.forgetAllBut(setsKept);
  }

  /** Does work until it has read no cell that was not fetched. */
  public <T> T evaluateInBatches(Supplier<T> work) {
    while (true) {
      long misses = cells.missCount();
      int setsKept = namedSets.evaluatedCount();
      try {
        T result = work.get();
        if (cells.missCount() == misses) {
          return result;
        }
      } catch (Failure e) {
        // Cells that only seemed empty may have led the round astray.
        if (cells.missCount() == misses) {
          throw e;
        }
      }
      checkTime();
      cells.fetchMissing();
      forget(setsKept);
    }
  }

  public void checkTime() {
    reader.cancellation().check();
  }

  /** Says that the value being computed may differ from one evaluation to the next. */
  public void noteContextRead() {
    contextReads++;
  }

  public @Nullable Object evaluate(BoundExpression node, EvaluationContext context) {
    if (node instanceof BoundExpression.Call call) {
      Object constant = call.constantValue();
      return constant != null ? constant : call(call, call.function(), context);
    }
    if (node instanceof BoundExpression.Constant constant) {
      return constant.value();
    }
    noteContextRead();
    if (node instanceof BoundExpression.SetName name) {
      return valueOf(name.set(), name.position());
    }
    if (node instanceof BoundExpression.Alias alias) {
      TupleSet set = set(alias.set(), context);
      namedSets.assign(alias.name(), set);
      return set;
    }
    throw node.position().invalid("An argument is missing here.");
  }

  private @Nullable Object call(
      BoundExpression.Call call, FunctionSignature function, EvaluationContext context) {
    long reads = contextReads;
    descend(call);
    try {
      Object value = functions.bodyOf(function).apply(new FunctionArguments(this, call, context));
      if (contextReads == reads) {
        call.foldTo(value);
      }
      return value;
    } finally {
      depth--;
    }
  }

  private void descend(BoundExpression node) {
    checkTime();
    if (depth >= DEEPEST) {
      throw node.position()
          .error(
              ErrorCode.TOO_DEEP,
              "Formulas call each other over 50,000 deep. Does this one depend on itself?");
    }
    depth++;
  }

  private TupleSet valueOf(NamedSet set, MdxPosition position) {
    if (set.isStatic() && !equals(unfiltered())) {
      return unfiltered().evaluateInBatches(() -> unfiltered().valueOf(set, position));
    }
    return namedSets.of(
        set, position, definition -> subcube.autoExists(set(definition, root), root));
  }

  private Evaluator unfiltered() {
    if (unfiltered == null) {
      unfiltered = new Evaluator(scope, functions, reader);
      unfiltered.unfiltered = unfiltered;
    }
    return unfiltered;
  }

  public TupleSet set(BoundExpression node, EvaluationContext context) {
    return conversions.toSet(crossing(node, context), context, node.position());
  }

  /** Where a set is wanted, {@code *} crosses even two members, whose cells it would multiply. */
  @Nullable Object crossing(BoundExpression node, EvaluationContext context) {
    return node instanceof BoundExpression.Call call
            && call.constantValue() == null
            && call.isOneOf("*")
        ? call(call, functions.catalog().named("CrossJoin"), context)
        : evaluate(node, context);
  }

  public @Nullable Object scalar(BoundExpression node, EvaluationContext context) {
    return toScalar(evaluate(node, context), context, node.position());
  }

  /** A member or tuple stands for its cell. */
  @Nullable Object toScalar(
      @Nullable Object value, EvaluationContext context, MdxPosition position) {
    if (value == null
        || value instanceof Number
        || value instanceof String
        || value instanceof Boolean
        || value instanceof TemporalAccessor) {
      return value;
    }
    if (value instanceof TupleSet set && set.size() == 0) {
      return null;
    }
    Tuple tuple = conversions.requireTuple(value, context, position, "a value");
    return tuple.allMatch(member -> !member.isNull()) ? cell(moved(context, tuple)) : null;
  }

  /** Where an expression is evaluated once it has named a tuple, or is iterating over it. */
  public EvaluationContext moved(EvaluationContext context, Tuple tuple) {
    return overwrite.beforeMoveTo(List.of(tuple), context).with(tuple);
  }

  /** The same for all of a set's tuples at once, which must hold stored members only. */
  public EvaluationContext aggregating(EvaluationContext context, TupleSet set) {
    return overwrite.beforeMoveTo(set.tuples(), context).aggregating(set);
  }

  public @Nullable Object cell(EvaluationContext context) {
    noteContextRead();
    checkTime();
    ComputedMember outermost = SolveOrder.outermostFormula(context);
    if (outermost == null) {
      return storedCell(requireNonNull(context.measure().stored()), context);
    }
    BoundExpression formula = outermost.formula();
    // Within its own formula, a calculated member gives way to its hierarchy's default.
    EvaluationContext inner =
        context.with(
            outermost.hierarchy().isMeasures() ? defaultMeasure : outermost.hierarchy().all());
    descend(formula);
    try {
      return memoize(
          context, () -> scalar(formula, hasRelationships ? inner.inFormulaOf(outermost) : inner));
    } finally {
      depth--;
    }
  }

  private @Nullable Object storedCell(StoredMeasure measure, EvaluationContext context) {
    MeasureGroup measureGroup = measure.measureGroup();
    Map<Tuple, List<FactRestriction>> places =
        context.hasPeriodsOf(measureGroup)
            ? subcube.cellsMakingUp(
                context, measure.isAdditive() && !signs.isAtSet(measure, context))
            : Map.of();
    long misses = cells.missCount();
    Object value = cells.value(measure, places, signs.partsOf(measure, context));
    if (cells.missCount() > misses) {
      return null;
    }
    // Only a formula can ask why a cell is empty.
    boolean isInDoubt = value == null ? depth > 0 : straddlesGrainOf(measureGroup, context);
    if (isInDoubt && !isRecorded(measureGroup, context, places)) {
      unrecordedReads++;
      return null;
    }
    return value;
  }

  /** Whether the fact's rows may make up only a part of a cell in this context. */
  public boolean straddlesGrainOf(MeasureGroup measureGroup, EvaluationContext context) {
    for (EvaluationContext.CompoundMember each : context.compounds()) {
      if (each.set().straddlesGrainOf(measureGroup)) {
        return true;
      }
    }
    return anyStraddles(subcube.restrictions(), measureGroup)
        || anyStraddles(reader.snapshot().rowSecurity().restrictionsOn(measureGroup), measureGroup);
  }

  private static boolean anyStraddles(List<FactRestriction> all, MeasureGroup measureGroup) {
    return !all.isEmpty() && all.stream().anyMatch(each -> each.straddlesGrainOf(measureGroup));
  }

  /** An empty set, such as the year before the calendar's first, has no facts and so is a zero. */
  private boolean isRecorded(
      MeasureGroup measureGroup,
      EvaluationContext context,
      Map<Tuple, List<FactRestriction>> places) {
    if (!context.hasPeriodsOf(measureGroup)) {
      return false;
    }
    return places.isEmpty()
        ? reader.isRecordedAt(measureGroup, context.coordinate(), subcube.cellRestrictions(context))
        : places.entrySet().stream()
            .allMatch(place -> reader.isRecordedAt(measureGroup, place.getKey(), place.getValue()));
  }

  /**
   * Grows whenever a cell is empty because its fact is not recorded by the cell's levels, as a
   * monthly budget is not by day, or because a time measure has no periods to read. Such a value is
   * unknown, and no zero.
   */
  public long unrecordedReads() {
    return unrecordedReads;
  }

  /** Where a time measure reads its values from; see {@link TimeShift#apply}. */
  public Optional<EvaluationContext> movedInTime(
      EvaluationContext context,
      TimeCalculation calculation,
      @Nullable CubeDimension along,
      MdxPosition position) {
    noteContextRead();
    if (timeShift == null) {
      timeShift = new TimeShift(scope.cube(), subcube, reader);
    }
    Optional<EvaluationContext> moved = timeShift.apply(context, calculation, along, position);
    if (moved.isEmpty()) {
      unrecordedReads++;
    }
    return moved;
  }

  public FormatCache formats() {
    return formats;
  }

  public @Nullable FormatString format(EvaluationContext context) {
    return SolveOrder.format(context)
        .map(node -> formats.get(MdxValues.text(scalar(node, context))))
        .orElse(null);
  }

  /** Computes a value once per round, for a key that holds all it depends on. */
  @Nullable Object memoize(Object key, Supplier<@Nullable Object> maker) {
    noteContextRead();
    if (scope.readsIteration()) {
      return maker.get();
    }
    Optional<Object> known = remembered.get(key);
    if (known == null) {
      long unrecorded = unrecordedReads;
      Object value = maker.get();
      known =
          Optional.ofNullable(value == null && unrecordedReads > unrecorded ? UNRECORDED : value);
      if (remembered.size() >= MOST_REMEMBERED) {
        remembered.clear();
      }
      remembered.put(key, known);
    }
    if (known.filter(UNRECORDED::equals).isPresent()) {
      unrecordedReads++;
      return null;
    }
    return known.orElse(null);
  }

  /** Visits each tuple of a set, in the context that it makes. */
  void iterate(
      TupleSet set, EvaluationContext context, BiConsumer<Tuple, EvaluationContext> visitor) {
    for (int i = 0; i < set.size(); i++) {
      Tuple tuple = set.tuples().get(i);
      checkTime();
      iterations.push(new Iteration(set, i));
      try {
        visitor.accept(tuple, moved(context, tuple));
      } finally {
        iterations.pop();
      }
    }
  }

  public Iteration iterationOver(TupleSet set, MdxPosition position) {
    noteContextRead();
    return iterations.stream()
        .filter(step -> step.set().equals(set))
        .findFirst()
        .orElseThrow(
            () ->
                position.invalid(
                    "Current needs a named set that Generate, Filter or the like is going"
                        + " through."));
  }
}
