package dev.starloom.mdx;

import dev.starloom.cube.model.CubeModel;
import dev.starloom.cube.model.Hierarchy;
import dev.starloom.cube.model.Labels;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.MeasureGroup;
import dev.starloom.cube.model.Member;
import dev.starloom.cube.model.StoredMeasure;
import dev.starloom.cube.query.CubeReader;
import dev.starloom.cube.query.DrillThroughQuery;
import dev.starloom.error.DidYouMean;
import dev.starloom.error.ErrorCode;
import dev.starloom.mdx.bind.ComputedMember;
import dev.starloom.mdx.bind.FormulaCheck;
import dev.starloom.mdx.bind.StatementOrigin;
import dev.starloom.mdx.bind.StatementScope;
import dev.starloom.mdx.eval.EvaluationContext;
import dev.starloom.mdx.eval.Evaluator;
import dev.starloom.mdx.eval.FunctionLibrary;
import dev.starloom.mdx.function.BuiltInFunctions;
import dev.starloom.mdx.function.TimeMeasureFunction;
import dev.starloom.mdx.parse.ExpressionParser;
import dev.starloom.mdx.parse.MdxLexer;
import dev.starloom.mdx.parse.MdxStatement;
import dev.starloom.mdx.parse.MdxToken;
import dev.starloom.mdx.parse.ParsedExpression;
import dev.starloom.mdx.parse.StatementParser;
import dev.starloom.project.Project;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Answers MDX statements. */
public final class Mdx {
  static final FunctionLibrary FUNCTIONS = BuiltInFunctions.LIBRARY;

  private Mdx() {}

  /** Answers a SELECT, DRILLTHROUGH or REFRESH CUBE. */
  public static MdxResult execute(CubeReader reader, String mdx) {
    return execute(reader, mdx, StatementOrigin.TYPED);
  }

  /** The name of the cube that a query asks; empty if it names none. */
  public static String cubeOf(String mdx) {
    MdxStatement statement = parse(mdx);
    if (statement instanceof MdxStatement.Drillthrough drill) {
      return drill.cell().cube().text();
    }
    return statement instanceof MdxStatement.Select select ? select.cube().text() : "";
  }

  public static MdxResult execute(CubeReader reader, String mdx, StatementOrigin origin) {
    return execute(
        reader, parse(mdx), MdxRequest.of(origin, MdxRequest.FormulaErrors.FAIL_STATEMENT));
  }

  /** Answers any statement but a query of {@code $SYSTEM}, whose rowsets are XMLA's. */
  public static MdxResult execute(CubeReader reader, MdxStatement statement, MdxRequest request) {
    if (statement instanceof MdxStatement.Select select) {
      return new SelectExecutor(evaluator(reader, select.cube(), request), select)
          .execute(request.errors());
    }
    if (statement instanceof MdxStatement.Drillthrough drill) {
      return drillThrough(reader, evaluator(reader, drill.cell().cube(), request), drill);
    }
    if (statement instanceof MdxStatement.SchemaQuery query) {
      throw query.rowset().position().unsupported("$SYSTEM outside XMLA and `starloom mdx`");
    }
    if (statement instanceof MdxStatement.Refresh refresh) {
      cube(reader, refresh.cube());
    } else {
      new SessionCommand(reader, request).execute(statement);
    }
    return new MdxResult.Nothing();
  }

  /** Whatever may be a name in a statement or formula, with its letter case folded. */
  public static Set<String> namesIn(String mdx) {
    return MdxLexer.of(mdx, null).names().map(Labels::foldCase).collect(Collectors.toSet());
  }

  public static MdxReferences referencesOfStatement(String mdx) {
    MdxReferences references = new MdxReferences(FUNCTIONS.catalog()::isFlag);
    references.add(parse(mdx));
    return references;
  }

  public static MdxReferences referencesOfFormula(String mdx) {
    MdxReferences references = new MdxReferences(FUNCTIONS.catalog()::isFlag);
    references.add(ExpressionParser.parse(MdxLexer.of(mdx, null), FUNCTIONS.catalog()::isMethod));
    return references;
  }

  /** The functions that a formula can call by name. */
  public static List<String> functionNames() {
    return FUNCTIONS.catalog().names().stream().filter(name -> name.matches("\\.?\\w+")).toList();
  }

  /** Checks what a project's formulas alone can tell: their syntax, functions and measures. */
  public static void check(Project project, List<CubeModel> cubes) {
    FormulaCheck.run(project, cubes, FUNCTIONS.catalog());
  }

  public static MdxStatement parse(String mdx) {
    return StatementParser.parse(mdx, FUNCTIONS.catalog()::isMethod);
  }

  static Evaluator evaluator(CubeReader reader, MdxToken cubeName) {
    return evaluator(reader, cube(reader, cubeName));
  }

  /** For a caller that works out its cells' contexts itself. */
  public static Evaluator evaluator(CubeReader reader, CubeModel cube) {
    return new Evaluator(new StatementScope(cube, reader, FUNCTIONS.catalog()), FUNCTIONS, reader);
  }

  static Evaluator evaluator(CubeReader reader, MdxToken cubeName, MdxRequest request) {
    Evaluator evaluator = evaluator(reader, cubeName);
    StatementScope scope = evaluator.scope();
    scope.setOrigin(request.origin());
    scope.setParameters(request.parameters());
    request.session().ifPresent(session -> scope.restore(session.in(scope.cube())));
    return evaluator;
  }

  private static CubeModel cube(CubeReader reader, MdxToken name) {
    List<CubeModel> cubes = reader.snapshot().cubes();
    if (name.text().isEmpty() && cubes.size() == 1) {
      return cubes.get(0);
    }
    return Labels.find(cubes, CubeModel::name, name.text())
        .orElseThrow(
            () ->
                name.position()
                    .error(
                        ErrorCode.MDX_UNKNOWN_NAME,
                        "There is no cube \""
                            + name.text()
                            + "\". "
                            + DidYouMean.hint(
                                name.text(), cubes.stream().map(CubeModel::name).toList())));
  }

  private static MdxResult drillThrough(
      CubeReader reader, Evaluator evaluator, MdxStatement.Drillthrough drill) {
    EvaluationContext cell =
        TimeMeasureFunction.cellBehind(
            evaluator, new SelectExecutor(evaluator, drill.cell()).onlyCell(drill.position()));
    StoredMeasure measure = cell.measure().stored();
    if (measure == null || !cell.coordinate().allMatch(Member::isStored)) {
      throw drill
          .position()
          .invalid(
              "A calculated cell has no rows of its own. Drill through a measure that it is made"
                  + " from.");
    }
    List<DrillThroughQuery.OutputColumn> outputs =
        drill.outputs().isEmpty()
            ? DrillThroughQuery.defaultColumns(evaluator.scope().cube(), measure.measureGroup())
            : drill.outputs().stream()
                .map(syntax -> output(evaluator.scope(), syntax, measure.measureGroup()))
                .toList();
    DrillThroughQuery.Facts facts =
        DrillThroughQuery.read(
            reader, measure, evaluator.subcube().allRestrictions(cell), outputs, drill.mostRows());
    return new MdxResult.Tabular(facts.names(), facts.rows());
  }

  private static DrillThroughQuery.OutputColumn output(
      StatementScope scope, ParsedExpression syntax, MeasureGroup measureGroup) {
    Object named =
        syntax instanceof ParsedExpression.Name name ? scope.names().resolve(name) : null;
    Level level =
        named instanceof Hierarchy hierarchy
            ? hierarchy.lowest()
            : named instanceof Level own ? own : null;
    if (level != null && level.depth() > 0 && level.appliesTo(measureGroup)) {
      return named instanceof Hierarchy tree && tree.isParentChild()
          ? DrillThroughQuery.OutputColumn.ofTree(tree, measureGroup)
          : DrillThroughQuery.OutputColumn.of(level, measureGroup);
    }
    if (named instanceof ComputedMember member) {
      StoredMeasure measure = member.stored();
      if (measure != null
          && measure.measureGroup().equals(measureGroup)
          && measure.field().isPresent()) {
        return new DrillThroughQuery.OutputColumn(member.uniqueName(), measure.field().get());
      }
    }
    throw syntax
        .position()
        .invalid(
            "RETURN takes levels, and measures that read a column, of "
                + measureGroup.fact()
                + ".");
  }
}
