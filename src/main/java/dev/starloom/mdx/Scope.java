package dev.starloom.mdx;

import static java.util.Objects.requireNonNull;

import dev.starloom.cube.CubeModel;
import dev.starloom.cube.Hierarchy;
import dev.starloom.cube.Labels;
import dev.starloom.cube.Level;
import dev.starloom.cube.Limits;
import dev.starloom.cube.MeasureEntry;
import dev.starloom.cube.Member;
import dev.starloom.cube.Members;
import dev.starloom.cube.Moves;
import dev.starloom.cube.Reading;
import dev.starloom.mdx.MdxStatement.Formula;
import dev.starloom.project.Cube;
import dev.starloom.project.Location;
import dev.starloom.project.Place;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The members and sets that one statement can name: the cube's, and those that WITH adds. */
final class Scope {
  private final CubeModel cube;
  private final Members members;
  private final Moves moves;
  private final Names names = new Names(this);
  private final NodeBinder binder = new NodeBinder(this);
  private final Map<Hierarchy, Map<String, Computed>> computed = new HashMap<>();
  private final Map<String, NamedSet> sets = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Set<Member> hidden = new HashSet<>();
  private final List<Member> ownMembers = new ArrayList<>();
  private final Computed defaultMeasure;
  private final boolean isLimited;
  private Mdx.Origin origin = Mdx.Origin.TYPED;
  private int count;

  Scope(CubeModel cube, Reading reading) {
    this.cube = cube;
    this.members = reading.members();
    this.moves = new Moves(reading);
    this.isLimited = reading.edition().isLimited();
    Place place = reading.edition().project().place().at("cubes", cube.name());
    Level level = cube.measuresHierarchy().levels().get(0);
    for (MeasureEntry entry : cube.measures()) {
      Location location = place.at("measures", entry.name(), "formula").location();
      Supplier<Node> formula =
          entry.formula() == null ? null : parsed(entry.formula(), location, true);
      Computed measure =
          add(
              new Computed(
                  level,
                  null,
                  entry.name(),
                  count++,
                  entry.stored(),
                  formula,
                  constant(entry.format(), location),
                  0));
      if (entry.isHidden()) {
        hidden.add(measure);
      }
    }
    List<Computed> measures = computedIn(cube.measuresHierarchy());
    defaultMeasure = measures.isEmpty() ? (Computed) hidden.iterator().next() : measures.get(0);
    for (Cube.Member member : cube.definition().members().values()) {
      Location location = place.at("members", member.name()).location();
      Syntax.Name name =
          new ExpressionParser(Tokens.of(member.name(), location)).name(word -> false);
      if (ownerOf(name) instanceof Member parent && parent.isNone()) {
        continue;
      }
      ownMembers.add(
          define(
              name,
              parsed(member.formula(), location, true),
              constant(member.format(), location),
              Objects.requireNonNullElse(member.solveOrder(), 0)));
    }
    cube.definition()
        .sets()
        .forEach(
            (name, mdx) ->
                sets.put(
                    name,
                    new NamedSet(name, parsed(mdx, place.at("sets", name).location(), false))));
  }

  /** Adds what WITH defines, and binds it now so that a mistake shows even if it is never used. */
  void define(List<Formula> formulas) {
    List<Supplier<Node>> definitions = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (Formula formula : formulas) {
      Supplier<Node> node = once(() -> binder.bind(formula.expression(), !formula.isSet()));
      definitions.add(node);
      String name = formula.name().steps().get(formula.name().steps().size() - 1).text();
      if (formula.isSet()) {
        sets.put(name, new NamedSet(name, node));
      } else {
        Syntax format = formula.format();
        name =
            define(
                    formula.name(),
                    node,
                    format == null ? null : once(() -> binder.bind(format, true)),
                    formula.solveOrder())
                .uniqueName();
      }
      if (!seen.add(Labels.fold(name))) {
        throw formula.name().position().wrong(name + " is defined twice.");
      }
    }
    definitions.forEach(definition -> requireNonNull(definition.get()));
  }

  private Computed define(
      Syntax.Name name, Supplier<Node> formula, @Nullable Supplier<Node> format, int solveOrder) {
    List<Syntax.Step> steps = name.steps();
    Object owner = ownerOf(name);
    Hierarchy hierarchy = Values.hierarchy(owner, name.position());
    Member parent = owner instanceof Member member && !hierarchy.isMeasures() ? member : null;
    Level level =
        hierarchy.isMeasures()
            ? hierarchy.lowest()
            : parent == null
                ? hierarchy.levels().get(1)
                : parent
                    .level()
                    .below()
                    .orElseThrow(
                        () ->
                            name.position()
                                .wrong(parent + " is a leaf, and can have no members below it."));
    String own = steps.get(steps.size() - 1).text();
    Computed earlier = find(hierarchy, own);
    if (earlier != null && earlier.stored() != null) {
      throw name.position().wrong("The cube already has a measure " + own + ".");
    }
    // Calculated members come after the stored members of their level.
    int position = (hierarchy.isMeasures() ? 0 : Limits.MOST_ITEMS) + count++;
    return add(new Computed(level, parent, own, position, null, formula, format, solveOrder));
  }

  private Object ownerOf(Syntax.Name name) {
    List<Syntax.Step> steps = name.steps();
    return steps.size() == 1
        ? cube.measuresHierarchy()
        : names.resolve(new Syntax.Name(steps.subList(0, steps.size() - 1), name.position()));
  }

  void setOrigin(Mdx.Origin origin) {
    this.origin = origin;
  }

  /**
   * Whether an unknown name here stands for the null member. A saved key may be of one that is
   * gone. The project's text may name one that the role does not see, which an error would spell
   * out.
   */
  boolean mayBeMissing(Syntax.Step step, Position position) {
    return (origin != Mdx.Origin.TYPED && !step.keys().isEmpty())
        || (isLimited && (origin == Mdx.Origin.PROJECT || position.text().location() != null));
  }

  private Computed add(Computed member) {
    computed
        .computeIfAbsent(member.hierarchy(), unused -> new LinkedHashMap<>())
        .put(Labels.fold(member.caption()), member);
    return member;
  }

  private Supplier<Node> parsed(String mdx, Location location, boolean isFormula) {
    return once(() -> binder.bind(ExpressionParser.parse(Tokens.of(mdx, location)), isFormula));
  }

  private static @Nullable Supplier<Node> constant(@Nullable String text, Location location) {
    return text == null
        ? null
        : () -> new Node.Constant(text, new Position(new Position.Text(text, location), 0));
  }

  private static Supplier<Node> once(Supplier<Node> maker) {
    List<Node> made = new ArrayList<>(1);
    return () -> {
      if (made.isEmpty()) {
        made.add(maker.get());
      }
      return made.get(0);
    };
  }

  CubeModel cube() {
    return cube;
  }

  Members members() {
    return members;
  }

  Moves moves() {
    return moves;
  }

  Names names() {
    return names;
  }

  NodeBinder binder() {
    return binder;
  }

  Computed defaultMeasure() {
    return defaultMeasure;
  }

  /** The calculated members, other than measures, that the cube itself defines. */
  List<Member> ownMembers() {
    return ownMembers;
  }

  Map<String, NamedSet> sets() {
    return sets;
  }

  @Nullable Computed find(Hierarchy hierarchy, String name) {
    return computed.getOrDefault(hierarchy, Map.of()).get(Labels.fold(name));
  }

  /** The visible measures, or a hierarchy's calculated members. */
  List<Computed> computedIn(Hierarchy hierarchy) {
    return computed.getOrDefault(hierarchy, Map.of()).values().stream()
        .filter(member -> !hidden.contains(member))
        .toList();
  }

  /** A level's members, without calculated ones. */
  List<Member> membersOf(Level level) {
    return level.hierarchy().isMeasures()
        ? computedIn(level.hierarchy()).stream()
            .filter(member -> member.stored() != null)
            .map(Member.class::cast)
            .toList()
        : members.of(level);
  }

  /** The calculated members that stand beside a member. */
  List<Member> calculatedBeside(Member member) {
    return calculatedUnder(member.parent(), member.level());
  }

  List<Member> calculatedUnder(@Nullable Member parent, Level level) {
    return calculated(level).stream()
        .filter(each -> each.depth() <= 1 || Objects.equals(each.parent(), parent))
        .toList();
  }

  List<Member> calculated(Level level) {
    return computedIn(level.hierarchy()).stream()
        .filter(member -> member.stored() == null && member.level().equals(level))
        .map(Member.class::cast)
        .toList();
  }
}
