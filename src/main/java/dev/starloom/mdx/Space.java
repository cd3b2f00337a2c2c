package dev.starloom.mdx;

import static java.util.Objects.requireNonNull;

import dev.starloom.cube.Figure;
import dev.starloom.cube.Hierarchy;
import dev.starloom.cube.MeasureEntry;
import dev.starloom.cube.Member;
import dev.starloom.cube.Reading;
import dev.starloom.cube.Tuple;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The facts that some subselects leave, for a caller that has the warehouse list members itself.
 */
public final class Space {
  private final Evaluator evaluator;

  /**
   * @param from what follows FROM in a query
   */
  public Space(Reading reading, String from) {
    MdxStatement.Select select = (MdxStatement.Select) StatementParser.parse("SELECT FROM " + from);
    this.evaluator = Mdx.evaluator(reading, select.cube());
    Slicing.apply(evaluator, select);
  }

  /** A measure at some members of other hierarchies, if the warehouse can compute it. */
  public Optional<Figure> figure(List<Member> at, MeasureEntry measure, List<Hierarchy> listed) {
    return new Figures(evaluator.subcube(), listed)
        .at(Tuple.of(at).concat(Tuple.of(member(measure))), evaluator.root());
  }

  /**
   * Figures of which one has a value wherever any of some measures has; none if a formula can have
   * a value without facts.
   */
  public Optional<List<Figure>> traces(List<MeasureEntry> measures) {
    return Sparseness.measuresBehind(measures.stream().map(this::member).toList())
        .map(
            stored ->
                stored.stream()
                    .<Figure>map(
                        each ->
                            new Figure.Stored(
                                each.trace(), evaluator.subcube().narrowing(evaluator.root())))
                    .toList());
  }

  /** The names of the measure and of all that its formula names, directly or through others. */
  public Set<String> measuresIn(MeasureEntry measure) {
    Set<Computed> found = new HashSet<>();
    gather(member(measure), found);
    return found.stream().map(Member::caption).collect(Collectors.toSet());
  }

  private static void gather(@Nullable Object part, Set<Computed> found) {
    if (part instanceof Node.Call call) {
      call.arguments.forEach(argument -> gather(argument, found));
    } else if (part instanceof Node.Constant constant) {
      gather(constant.value(), found);
    } else if (part instanceof Computed measure
        && measure.hierarchy().isMeasures()
        && found.add(measure)
        && measure.stored() == null) {
      gather(measure.formula(), found);
    }
  }

  private Member member(MeasureEntry measure) {
    Scope scope = evaluator.scope();
    return requireNonNull(scope.find(scope.cube().measuresHierarchy(), measure.name()));
  }
}
