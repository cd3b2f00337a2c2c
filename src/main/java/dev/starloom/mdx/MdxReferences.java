package dev.starloom.mdx;

import dev.starloom.cube.model.Labels;
import dev.starloom.mdx.parse.MdxStatement;
import dev.starloom.mdx.parse.ParsedExpression;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Where in a cube some MDX can get to, as far as its text tells. */
public final class MdxReferences {
  private static final String MEASURES = "measures";
  private static final Set<String> UNBOUNDED =
      Set.of("STRTOMEMBER", "STRTOTUPLE", "STRTOSET", "STRTOVALUE", "DIMENSIONS", "LEVELS", "ROOT");
  private static final Set<String> OF_KPIS = Set.of("KPIVALUE", "KPIGOAL", "KPISTATUS", "KPITREND");
  private static final Set<String> OF_TIME =
      Set.of(
          "YTD",
          "QTD",
          "MTD",
          "WTD",
          "PERIODSTODATE",
          "LASTPERIODS",
          "PARALLELPERIOD",
          "OPENINGPERIOD",
          "CLOSINGPERIOD",
          "OVERTIME");

  private final Predicate<String> isFlag;
  private final Set<String> roots = new HashSet<>();
  private final Set<String> defined = new HashSet<>();
  private final Set<String> functions = new HashSet<>();
  private boolean isUnbounded;
  private boolean reachesAnyMeasure;

  MdxReferences(Predicate<String> isFlag) {
    this.isFlag = isFlag;
  }

  /**
   * What its names start with, such as a dimension or a set, with the letter case folded. A
   * measure's is its own name. Those that it defines itself are left out.
   */
  public List<String> roots() {
    return roots.stream().filter(root -> !defined.contains(root)).toList();
  }

  /** Whether it could read anything, as by a name that it puts together. */
  public boolean isUnbounded() {
    return isUnbounded || functions.stream().anyMatch(UNBOUNDED::contains);
  }

  /** Whether it can get to measures that it does not name. */
  public boolean reachesAnyMeasure() {
    return reachesAnyMeasure;
  }

  /** Whether it calls a function that finds a time dimension by itself. */
  public boolean movesInTime() {
    return functions.stream().anyMatch(OF_TIME::contains);
  }

  void add(MdxStatement statement) {
    if (!(statement instanceof MdxStatement.Select select)) {
      isUnbounded = true;
      return;
    }
    List<ParsedExpression> parts = new ArrayList<>();
    for (MdxStatement.WithDefinition definition : select.formulas()) {
      defined.add(Labels.foldCase(definition.name().last().text()));
      parts.add(definition.expression());
      Stream.ofNullable(definition.format()).forEach(parts::add);
    }
    for (MdxStatement.Axis axis : select.axes()) {
      parts.add(axis.set());
      Stream.ofNullable(axis.having()).forEach(parts::add);
    }
    Stream.ofNullable(select.where()).forEach(parts::add);
    parts.forEach(this::add);
    select.subselects().forEach(each -> add(each.query()));
  }

  /** Tells whether the expression may stand for a measure. */
  boolean add(ParsedExpression expression) {
    if (expression instanceof ParsedExpression.Name name) {
      return addName(name.parts());
    }
    if (expression instanceof ParsedExpression.Alias alias) {
      defined.add(Labels.foldCase(alias.name()));
      return add(alias.set());
    }
    if (!(expression instanceof ParsedExpression.Call call)) {
      return false;
    }
    String function = call.function().toUpperCase(Locale.ROOT);
    functions.add(function);
    boolean hasMeasure = false;
    for (ParsedExpression argument : call.arguments()) {
      hasMeasure |= add(argument);
    }
    reachesAnyMeasure |=
        (hasMeasure && findsOtherMembers(function, call.arguments().size()))
            || (OF_KPIS.contains(function)
                && !call.arguments().stream().allMatch(ParsedExpression.Literal.class::isInstance));
    return hasMeasure;
  }

  private boolean addName(List<ParsedExpression.NamePart> parts) {
    ParsedExpression.NamePart first = parts.get(0);
    if (parts.size() == 1 && first.isBare() && isFlag.test(first.text().toUpperCase(Locale.ROOT))) {
      return false;
    }
    String root = Labels.foldCase(first.text());
    if (!root.equals(MEASURES)) {
      roots.add(root);
      // A measure's bare name, or a set of measures.
      return parts.size() == 1;
    }
    if (parts.size() == 2) {
      roots.add(Labels.foldCase(parts.get(1).text()));
    } else {
      reachesAnyMeasure = true;
    }
    return true;
  }

  private static boolean findsOtherMembers(String function, int arguments) {
    return function.startsWith(".")
        || function.equals(":")
        || function.equals("ADDCALCULATEDMEMBERS")
        || (function.equals("-") && arguments == 1);
  }
}
