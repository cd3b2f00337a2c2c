package dev.starloom.cubesql;

import dev.starloom.cube.model.ExactArithmetic;
import dev.starloom.engine.sql.Sql;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An SQL expression with its names resolved. Equal terms have equal values. */
sealed interface Term {
  /** The most parts that a term may have. */
  int LARGEST = 200_000;

  /**
   * A constant or a parameter.
   *
   * @param value its text, truth or exact number, if it is one of those
   */
  record Literal(String sql, @Nullable Object value) implements Term {
    static final Literal TRUE = of(true);
    static final Literal NULL = new Literal("null", null);

    static Literal of(Object value) {
      Object exact = value instanceof Number number ? ExactArithmetic.toDecimal(number) : value;
      return new Literal(Sql.literal(exact), exact);
    }
  }

  /** A column of something in FROM. */
  record OfTable(FromClause.Leaf source, int index) implements Term {}

  /** A column of the cube that the query reads. */
  record OfCube(CubeColumn column) implements Term {}

  /** A subquery, with its brackets. */
  record Nested(QueryNode.Select query) implements Term {}

  /** Something that stands in a FROM, with its alias. */
  record From(FromClause.Leaf source) implements Term {}

  /** How many rows a call reads. */
  enum Kind {
    SCALAR,
    /** Its last argument is its FILTER. */
    AGGREGATE,
    WINDOW
  }

  /**
   * A function, an operator or a cast.
   *
   * @param name what it is known by in PostgreSQL, such as {@code +} or {@code count distinct}
   * @param template its SQL in DuckDB, with a {@code %s} for each argument
   */
  record Call(Kind kind, String name, String template, List<Term> arguments, int size)
      implements Term {
    static Call of(Kind kind, String name, String template, List<Term> arguments) {
      long size = 1;
      for (Term argument : arguments) {
        size += argument instanceof Call call ? call.size : 1;
      }
      if (size > LARGEST) {
        throw Refusals.tooComplex();
      }
      return new Call(kind, name, template, arguments, (int) size);
    }

    Call with(List<Term> others) {
      return of(kind, name, template, others);
    }

    Term argument(int index) {
      return arguments.get(index);
    }

    Term filter() {
      return arguments.get(arguments.size() - 1);
    }

    boolean is(String... names) {
      return List.of(names).contains(name);
    }
  }

  static Call call(String name, String template, Term... arguments) {
    return Call.of(Kind.SCALAR, name, template, List.of(arguments));
  }

  static Call aggregate(String name, Term argument) {
    return Call.of(
        Kind.AGGREGATE, name, name + "(%s) filter (where %s)", List.of(argument, Literal.TRUE));
  }

  /** {@code %s} for each of some arguments. */
  static String places(int count, String separator) {
    return String.join(separator, Collections.nCopies(count, "%s"));
  }

  static Term and(List<Term> conditions) {
    return conditions.isEmpty()
        ? Literal.TRUE
        : Call.of(Kind.SCALAR, "and", "(" + places(conditions.size(), " and ") + ")", conditions);
  }

  static Term when(Term condition, Term value, Term otherwise) {
    return call("case", "case when %s then %s else %s end", condition, value, otherwise);
  }

  /** The conditions that must all hold for this one to. */
  default List<Term> conjuncts() {
    if (this instanceof Call call && call.is("and")) {
      return call.arguments().stream().flatMap(each -> each.conjuncts().stream()).toList();
    }
    return equals(Literal.TRUE) ? List.of() : List.of(this);
  }

  /** The outermost parts that pass a test. Subqueries are not looked into. */
  default List<Term> find(Predicate<Term> test) {
    if (test.test(this)) {
      return List.of(this);
    }
    List<Term> found = new ArrayList<>();
    if (this instanceof Call call) {
      call.arguments().forEach(argument -> found.addAll(argument.find(test)));
    }
    return found;
  }

  default boolean has(Predicate<Term> test) {
    return !find(test).isEmpty();
  }

  /** Replaces the outermost parts for which there is a replacement. */
  default Term replace(Function<Term, @Nullable Term> replacements) {
    Term other = replacements.apply(this);
    if (other != null) {
      return other;
    }
    return this instanceof Call call
        ? call.with(call.arguments().stream().map(each -> each.replace(replacements)).toList())
        : this;
  }

  default boolean isAggregate() {
    return this instanceof Call call && call.kind() == Kind.AGGREGATE;
  }

  default boolean isWindow() {
    return this instanceof Call call && call.kind() == Kind.WINDOW;
  }

  default boolean isMeasure() {
    return this instanceof OfCube cube && cube.column() instanceof CubeColumn.OfMeasure;
  }

  default boolean isLevel() {
    return this instanceof OfCube cube && cube.column() instanceof CubeColumn.OfLevel;
  }

  default boolean isNumber() {
    return this instanceof Literal literal && literal.value() instanceof BigDecimal;
  }

  default boolean isZero() {
    return this instanceof Literal literal
        && literal.value() instanceof BigDecimal number
        && number.signum() == 0;
  }

  /** The columns of levels that some terms read, each once. */
  static List<CubeColumn.OfLevel> levelsIn(List<Term> terms) {
    return terms.stream()
        .flatMap(term -> term.find(Term::isLevel).stream())
        .map(term -> (CubeColumn.OfLevel) ((OfCube) term).column())
        .distinct()
        .toList();
  }
}
