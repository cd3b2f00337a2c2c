package dev.starloom.pgwire.parse;

import dev.starloom.pgwire.parse.PgExpression.Application;
import dev.starloom.pgwire.parse.PgExpression.CallClauses;
import dev.starloom.pgwire.parse.PgExpression.Constant;
import dev.starloom.pgwire.parse.PgExpression.NestedSelect;
import dev.starloom.pgwire.parse.PgExpression.OrderKey;
import dev.starloom.pgwire.parse.PgExpression.TypeCast;
import dev.starloom.pgwire.parse.PgExpression.WindowSpec;
import dev.starloom.pgwire.value.PgScalar;
import dev.starloom.pgwire.value.PgText;
import dev.starloom.pgwire.value.PgType;
import dev.starloom.pgwire.value.SqlState;
import dev.starloom.sql.SqlToken.Kind;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Parses expressions, by PostgreSQL's precedence. Special syntax becomes a plain call. */
final class PgExpressionParser {
  private static final int MOST_PARAMETERS = 65_535;
  private static final Set<String> NILADIC =
      Set.of(
          ("current_date current_timestamp localtime localtimestamp current_user current_role"
                  + " session_user user current_catalog current_schema")
              .split(" "));
  private static final Set<String> FRAME_WORDS =
      Set.of(
          ("rows range groups between unbounded preceding following current row and exclude group"
                  + " ties no others")
              .split(" "));

  private final PgTokens tokens;
  private final Supplier<PgQuery> queries;
  private int parameters;

  /** How tightly an operator binds, loosest first. */
  private enum Precedence {
    NONE,
    NOT,
    IS,
    COMPARISON,
    MEMBERSHIP,
    OTHER,
    SUM,
    PRODUCT,
    POWER,
    ZONE,
    SIGN
  }

  PgExpressionParser(PgTokens tokens, Supplier<PgQuery> queries) {
    this.tokens = tokens;
    this.queries = queries;
  }

  int parameters() {
    return parameters;
  }

  PgExpression expression() {
    return chain("or", () -> chain("and", () -> above(Precedence.NONE)));
  }

  List<PgExpression> list() {
    return tokens.list(this::expression);
  }

  /** Flat, since tools write thousands of terms. */
  private PgExpression chain(String operator, Supplier<PgExpression> term) {
    int offset = tokens.offset();
    List<PgExpression> terms = new ArrayList<>();
    do {
      terms.add(term.get());
    } while (tokens.take(operator));
    return terms.size() == 1
        ? terms.get(0)
        : new Application(operator, terms, CallClauses.NONE, offset);
  }

  /** An expression whose operators all bind more tightly than this. */
  private PgExpression above(Precedence floor) {
    return tokens.nested(
        () -> {
          PgExpression left = prefixed();
          for (Precedence next = upcoming(); next.compareTo(floor) > 0; next = upcoming()) {
            left = infix(left, next);
          }
          return left;
        });
  }

  private PgExpression prefixed() {
    int offset = tokens.offset();
    if (tokens.take("not")) {
      return Application.of("not", offset, above(Precedence.NOT));
    }
    if (tokens.take("-")) {
      PgExpression value = above(Precedence.SIGN);
      return value instanceof Constant number
              && number.type() == PgScalar.NUMERIC
              && !String.valueOf(number.text()).startsWith("-")
          ? new Constant(PgScalar.NUMERIC, "-" + number.text())
          : Application.of("-", offset, value);
    }
    return tokens.take("+") ? above(Precedence.SIGN) : suffixed(primary());
  }

  private Precedence upcoming() {
    String word = tokens.peek(0);
    return switch (word) {
      case "is", "isnull", "notnull" -> Precedence.IS;
      case "=", "<", ">", "<=", ">=", "<>", "!=" -> Precedence.COMPARISON;
      case "between", "in", "like", "ilike", "similar" -> Precedence.MEMBERSHIP;
      case "not" ->
          tokens.peek(1).matches("between|in|i?like|similar")
              ? Precedence.MEMBERSHIP
              : Precedence.NONE;
      case "+", "-" -> Precedence.SUM;
      case "*", "/", "%" -> Precedence.PRODUCT;
      case "^" -> Precedence.POWER;
      case "at" -> tokens.peek(1).equals("time") ? Precedence.ZONE : Precedence.NONE;
      case "operator" -> tokens.peek(1).equals("(") ? Precedence.OTHER : Precedence.NONE;
      default ->
          !word.isEmpty() && "~!&|<>".indexOf(word.charAt(0)) >= 0
              ? Precedence.OTHER
              : Precedence.NONE;
    };
  }

  private PgExpression infix(PgExpression left, Precedence precedence) {
    int offset = tokens.offset();
    if (precedence == Precedence.IS) {
      return test(left, offset);
    }
    if (precedence == Precedence.MEMBERSHIP) {
      return tokens.take("not")
          ? Application.of("not", offset, membership(left, offset))
          : membership(left, offset);
    }
    if (tokens.take("at", "time", "zone")) {
      return Application.of("timezone", offset, above(precedence), left);
    }
    String operator = tokens.next().value();
    if (operator.equals("operator")) {
      tokens.expect("(");
      tokens.take("pg_catalog", ".");
      operator = tokens.expect(Kind.SIGN);
      tokens.expect(")");
    }
    return operation(left, operator.equals("!=") ? "<>" : operator, precedence, offset);
  }

  private PgExpression operation(
      PgExpression left, String operator, Precedence precedence, int offset) {
    if (tokens.peek(0).matches("any|some|all") && tokens.peek(1).equals("(")) {
      String quantifier = tokens.next().value().replace("some", "any");
      return new PgExpression.Quantified(left, operator, quantifier, bracketed(), offset);
    }
    PgExpression right = above(precedence);
    return operator.startsWith("~~") && tokens.take("escape")
        ? Application.of(operator, offset, left, right, above(precedence))
        : Application.of(operator, offset, left, right);
  }

  private PgExpression test(PgExpression value, int offset) {
    String word = tokens.next().value();
    boolean isNegated = word.equals("notnull") || (word.equals("is") && tokens.take("not"));
    PgExpression test;
    if (!word.equals("is") || tokens.takeAny("null", "unknown")) {
      test = Application.of("is null", offset, value);
    } else if (tokens.peek(0).matches("true|false")) {
      test = Application.of("is " + tokens.next().value(), offset, value);
    } else {
      tokens.expect("distinct", "from");
      test = Application.of("is distinct from", offset, value, above(Precedence.IS));
    }
    return isNegated ? Application.of("not", offset, test) : test;
  }

  private PgExpression membership(PgExpression value, int offset) {
    if (tokens.take("in")) {
      PgExpression candidates =
          tokens.isQueryAt(1)
              ? bracketed()
              : new PgExpression.ArrayOf(tokens.inBrackets(this::list));
      return new PgExpression.Quantified(value, "=", "any", candidates, offset);
    }
    if (tokens.take("between")) {
      if (tokens.peek(0).equals("symmetric")) {
        throw tokens.unsupported("BETWEEN SYMMETRIC");
      }
      PgExpression low = above(Precedence.MEMBERSHIP);
      tokens.expect("and");
      return Application.of("between", offset, value, low, above(Precedence.MEMBERSHIP));
    }
    if (tokens.peek(0).equals("similar")) {
      throw tokens.unsupported("SIMILAR TO");
    }
    String operator = tokens.next().value().equals("like") ? "~~" : "~~*";
    return operation(value, operator, Precedence.MEMBERSHIP, offset);
  }

  private PgExpression suffixed(PgExpression start) {
    PgExpression value = start;
    while (true) {
      int offset = tokens.offset();
      if (tokens.take("::")) {
        value = new TypeCast(value, type(), offset);
      } else if (tokens.take("[")) {
        value = Application.of("[]", offset, value, expression());
        tokens.expect("]");
      } else if (tokens.take(".")) {
        value = new PgExpression.FieldOf(value, tokens.label());
      } else if (tokens.take("collate")) {
        tokens.take("pg_catalog", ".");
        value = Application.of("collate", offset, value, string(tokens.label()));
      } else {
        return value;
      }
    }
  }

  private static Constant string(String text) {
    return new Constant(PgScalar.UNKNOWN, text);
  }

  private PgExpression primary() {
    int offset = tokens.offset();
    if (tokens.kind(0) == Kind.STRING) {
      return string(tokens.next().value());
    }
    if (tokens.kind(0) == Kind.NUMBER
        || (tokens.peek(0).equals(".") && tokens.kind(1) == Kind.NUMBER)) {
      String digits = (tokens.take(".") ? "." : "") + tokens.next().value();
      return new Constant(PgScalar.NUMERIC, tokens.take(".") ? digits + "." : digits);
    }
    if (tokens.take("$")) {
      return placeholder(offset);
    }
    if (tokens.peek(0).equals("(")) {
      return bracketed();
    }
    if (tokens.take("null")) {
      return PgExpression.NULL;
    }
    if (tokens.peek(0).matches("true|false")) {
      return new Constant(PgScalar.BOOL, tokens.next().value());
    }
    if (tokens.take("case")) {
      return conditional(offset);
    }
    if (tokens.take("array", "[")) {
      List<PgExpression> elements = tokens.peek(0).equals("]") ? List.of() : list();
      tokens.expect("]");
      return new PgExpression.ArrayOf(elements);
    }
    if (tokens.kind(0) == Kind.WORD
        && (tokens.kind(1) == Kind.STRING
            || (tokens.peek(0).matches("time(stamp)?") && tokens.peek(1).matches("with(out)?"))
            || (tokens.peek(0).equals("double") && tokens.peek(1).equals("precision")))) {
      return typedLiteral(offset);
    }
    if (tokens.kind(0) == Kind.WORD && tokens.peek(1).equals("(")) {
      return special(offset);
    }
    return NILADIC.contains(tokens.peek(0)) && !tokens.peek(1).equals(".")
        ? Application.of(tokens.next().value(), offset)
        : named(offset);
  }

  private PgExpression placeholder(int offset) {
    String digits = tokens.expect(Kind.NUMBER);
    int number = digits.matches("\\d{1,5}") ? Integer.parseInt(digits) : 0;
    if (number < 1 || number > MOST_PARAMETERS) {
      throw SqlState.UNDEFINED_PARAMETER.errorAt(offset, "there is no parameter $" + digits);
    }
    parameters = Math.max(parameters, number);
    return new PgExpression.Placeholder(number);
  }

  private PgExpression bracketed() {
    if (tokens.isQueryAt(1)) {
      return new NestedSelect(NestedSelect.Use.VALUE, tokens.inBrackets(queries));
    }
    List<PgExpression> fields = tokens.inBrackets(this::list);
    return fields.size() == 1 ? fields.get(0) : new PgExpression.RowOf(fields);
  }

  private PgExpression conditional(int offset) {
    PgExpression operand = tokens.peek(0).equals("when") ? null : expression();
    List<PgExpression> conditions = new ArrayList<>();
    List<PgExpression> results = new ArrayList<>();
    do {
      tokens.expect("when");
      conditions.add(
          operand == null ? expression() : Application.of("=", offset, operand, expression()));
      tokens.expect("then");
      results.add(expression());
    } while (tokens.peek(0).equals("when"));
    PgExpression otherwise = tokens.take("else") ? expression() : PgExpression.NULL;
    tokens.expect("end");
    return new PgExpression.Conditional(conditions, results, otherwise);
  }

  private PgExpression typedLiteral(int offset) {
    PgType type = type();
    String text = tokens.expect(Kind.STRING);
    if (type.is(PgScalar.INTERVAL) && tokens.peek(0).matches("year|month|day|hour|minute|second")) {
      if (!text.matches("\\s*[+-]?\\d+\\s*") && !tokens.peek(0).equals("second")) {
        throw tokens.unsupported("An interval's unit after anything but a whole number");
      }
      text += " " + tokens.next().value();
    }
    return new TypeCast(string(text), type, offset);
  }

  private PgExpression named(int offset) {
    List<String> parts = new ArrayList<>(List.of(tokens.name()));
    while (tokens.take(".")) {
      if (tokens.take("*")) {
        return new PgExpression.AllColumns(parts, offset);
      }
      parts.add(tokens.label());
    }
    return tokens.peek(0).equals("(")
        ? call(parts.get(parts.size() - 1), offset)
        : new PgExpression.ColumnName(parts, offset);
  }

  /** A word before a bracket: a call, in which keywords may stand for commas. */
  private PgExpression special(int offset) {
    if (!tokens.isAtName() && !tokens.peek(0).matches("cast|array|left|right")) {
      throw tokens.unexpected();
    }
    String name = tokens.next().value();
    return switch (name) {
      case "cast" ->
          tokens.inBrackets(
              () -> {
                PgExpression value = expression();
                tokens.expect("as");
                return new TypeCast(value, type(), offset);
              });
      case "exists" -> new NestedSelect(NestedSelect.Use.EXISTS, tokens.inBrackets(queries));
      case "array" -> new NestedSelect(NestedSelect.Use.ARRAY, tokens.inBrackets(queries));
      case "row" -> new PgExpression.RowOf(tokens.inBrackets(this::list));
      case "extract" ->
          tokens.inBrackets(
              () -> {
                Constant unit = string(tokens.next().value());
                tokens.expect("from");
                return Application.of(name, offset, unit, expression());
              });
      case "position" ->
          tokens.inBrackets(
              () -> {
                PgExpression sought = above(Precedence.MEMBERSHIP);
                tokens.expect("in");
                return Application.of(name, offset, expression(), sought);
              });
      case "trim" -> tokens.inBrackets(() -> trim(offset));
      default -> call(name, offset);
    };
  }

  private PgExpression trim(int offset) {
    String name = tokens.take("leading") ? "ltrim" : tokens.take("trailing") ? "rtrim" : "btrim";
    tokens.take("both");
    tokens.take("from");
    List<PgExpression> arguments = list();
    if (tokens.take("from")) {
      arguments.add(0, expression());
    }
    return new Application(name, arguments, CallClauses.NONE, offset);
  }

  /** From the bracket after a function's name on. */
  Application call(String name, int offset) {
    tokens.expect("(");
    boolean isDistinct = !tokens.take("all") && tokens.take("distinct");
    List<PgExpression> arguments =
        tokens.take("*") || tokens.peek(0).equals(")") ? new ArrayList<>() : list();
    if (name.equals("substring") && tokens.peek(0).equals("for")) {
      arguments.add(new Constant(PgScalar.NUMERIC, "1"));
    }
    while (name.matches("substring|overlay") && tokens.takeAny("placing", "from", "for")) {
      arguments.add(expression());
    }
    List<OrderKey> order = orderBy();
    tokens.expect(")");
    OrderKey withinGroup = null;
    if (tokens.take("within", "group", "(", "order", "by")) {
      withinGroup = orderKey();
      tokens.expect(")");
    }
    PgExpression filter = null;
    if (tokens.take("filter", "(", "where")) {
      filter = expression();
      tokens.expect(")");
    }
    WindowSpec window = tokens.take("over") ? window() : null;
    return new Application(
        name, arguments, new CallClauses(isDistinct, order, withinGroup, filter, window), offset);
  }

  WindowSpec window() {
    if (!tokens.take("(")) {
      return new WindowSpec(tokens.name(), List.of(), List.of(), "", List.of());
    }
    boolean hasBase = tokens.isAtName() && !tokens.peek(0).matches("partition|rows|range|groups");
    String base = hasBase ? tokens.name() : null;
    List<PgExpression> partition = tokens.take("partition", "by") ? list() : List.of();
    List<OrderKey> order = orderBy();
    StringBuilder frame = new StringBuilder();
    List<PgExpression> offsets = new ArrayList<>();
    while (!tokens.take(")")) {
      if (FRAME_WORDS.contains(tokens.peek(0))) {
        frame.append(' ').append(tokens.next().value());
      } else if (frame.toString().matches(".*(rows|range|groups|between|and)")
          && offsets.size() < 2) {
        frame.append(" %s");
        offsets.add(above(Precedence.MEMBERSHIP));
      } else {
        throw tokens.unexpected();
      }
    }
    return new WindowSpec(base, partition, order, frame.toString(), offsets);
  }

  List<OrderKey> orderBy() {
    return tokens.take("order", "by") ? tokens.list(this::orderKey) : List.of();
  }

  private OrderKey orderKey() {
    PgExpression value = expression();
    boolean isDescending = !tokens.take("asc") && tokens.take("desc");
    boolean hasNullsFirst =
        tokens.take("nulls", "first") || (!tokens.take("nulls", "last") && isDescending);
    return new OrderKey(value, isDescending, hasNullsFirst);
  }

  private PgType type() {
    int offset = tokens.offset();
    boolean isQuoted = tokens.kind(tokens.peek(1).equals(".") ? 2 : 0) == Kind.QUOTED_NAME;
    String name = tokens.label();
    name = tokens.take(".") ? tokens.label() : name;
    if (tokens.peek(0).matches("precision|varying")) {
      name += " " + tokens.next().value();
    }
    List<Integer> sizes =
        tokens.peek(0).equals("(") ? tokens.inBrackets(() -> tokens.list(this::size)) : List.of();
    if (tokens.take("with", "time", "zone")) {
      name += "tz";
    }
    tokens.take("without", "time", "zone");
    if (name.equals("character") || (name.equals("char") && !isQuoted)) {
      name = "bpchar";
      sizes = sizes.isEmpty() ? List.of(1) : sizes;
    }
    boolean isArray = tokens.take("[", "]") || name.startsWith("_");
    PgScalar scalar = PgScalar.named(name.replaceFirst("^_", "")).orElse(null);
    if (scalar == null) {
      throw SqlState.UNDEFINED_OBJECT.errorAt(offset, "type \"" + name + "\" is not supported");
    }
    if (sizes.isEmpty() || (scalar.category() == 'D' && sizes.get(0) >= 6)) {
      return new PgType(scalar, isArray, 0, 0);
    }
    if (scalar == PgScalar.FLOAT8) {
      return new PgType(sizes.get(0) <= 24 ? PgScalar.FLOAT4 : scalar, isArray, 0, 0);
    }
    if (scalar != PgScalar.NUMERIC && scalar.category() != 'S') {
      throw tokens.unsupported("A precision for " + scalar.sqlName());
    }
    return new PgType(scalar, isArray, sizes.get(0), sizes.size() > 1 ? sizes.get(1) : 0);
  }

  private int size() {
    String digits = tokens.expect(Kind.NUMBER);
    return ((Long) PgText.parse(PgScalar.INT4.type(), digits, ZoneOffset.UTC)).intValue();
  }
}
