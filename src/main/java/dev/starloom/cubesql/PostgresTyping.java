package dev.starloom.cubesql;

import dev.starloom.engine.sql.PostgresEmulation;
import dev.starloom.type.ColumnType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Types a term by PostgreSQL's rules, and spells out the conversions in which DuckDB would differ:
 * it rounds '2024.4' to fit an integer, reads '24-01-02' as the year 24, and prints 3 as 3.0.
 *
 * @param kindOfLeaf that of a column or a subquery
 */
record PostgresTyping(PostgresEmulation emulation, Function<Term, ValueKind> kindOfLeaf) {
  private static final Pattern WHOLE = Pattern.compile("\\s*[+-]?\\d+\\s*");
  private static final Pattern ISO_DATE = Pattern.compile("\\d{4}-");
  private static final ColumnType.Decimal ANY_NUMBER = new ColumnType.Decimal(38, 18);

  /** A term for DuckDB. */
  record TypedTerm(Term term, ValueKind kind) {}

  TypedTerm resolve(Term term) {
    if (term instanceof Term.Literal literal) {
      return new TypedTerm(term, ValueKind.of(literal));
    }
    if (!(term instanceof Term.Call call)) {
      return new TypedTerm(term, kindOfLeaf.apply(term));
    }
    List<TypedTerm> arguments = call.arguments().stream().map(this::resolve).toList();
    if (PostgresCasts.targetOf(call).isPresent()) {
      return cast(call, arguments.get(0));
    }
    int last = arguments.size() - 1;
    return switch (call.name()) {
      case "=", "<>", "<", ">", "<=", ">=", "is distinct from", "is not distinct from" ->
          comparison(call, arguments);
      case "between", "in", "any" -> comparison(call, arguments);
      case "coalesce", "greatest", "least", "nullif" -> unified(call, arguments, at -> true);
      case "case" -> unified(call, arguments, at -> at % 2 == 1 || at == last);
      case "+", "-", "*", "/", "%", "mod" -> arithmetic(call, arguments);
      case "round", "trunc", "floor", "ceil", "ceiling" -> rounding(call, arguments);
      case "||", "concat", "concat_ws" ->
          new TypedTerm(
              call.with(arguments.stream().map(this::printable).toList()), ValueKind.TEXT);
      case "sum", "sum distinct", "measure" -> sum(with(call, arguments), arguments.get(0).kind());
      default -> new TypedTerm(with(call, arguments), resultOf(call, arguments));
    };
  }

  private static Term.Call with(Term.Call call, List<TypedTerm> arguments) {
    return call.with(arguments.stream().map(TypedTerm::term).toList());
  }

  private static ValueKind commonTo(List<TypedTerm> values) {
    return ValueKind.commonTo(values.stream().map(TypedTerm::kind).toList());
  }

  private static ValueKind resultOf(Term.Call call, List<TypedTerm> arguments) {
    ValueKind first = arguments.isEmpty() ? ValueKind.OTHER : arguments.get(0).kind().settled();
    return switch (call.name().replace(" distinct", "")) {
      case "abs", "min", "max", "any_value", "lookup", Summand.SUBTOTAL -> first;
      case "lag", "lead" -> arguments.size() == 1 ? first : ValueKind.OTHER;
      case "first_value", "last_value", "nth_value" -> first;
      case "count", "row_number", "rank", "dense_rank" -> ValueKind.INT8;
      case "length", "char_length", "character_length", "strpos", "ascii", "ntile", "bits" ->
          ValueKind.INT4;
      case "avg", "stddev", "stddev_samp", "stddev_pop", "variance", "var_samp", "var_pop" ->
          ValueKind.commonTo(List.of(first, ValueKind.INEXACT));
      case "^", "power", "pow", "sqrt", "exp", "ln", "log", "log10" ->
          commonTo(arguments).isWhole()
              ? ValueKind.FLOAT8
              : ValueKind.commonTo(List.of(commonTo(arguments), ValueKind.INEXACT));
      case "date_part" ->
          call.template().contains("decimal") ? ValueKind.NUMERIC : ValueKind.INEXACT;
      case "date", "make_date", "to_date" -> ValueKind.DATE;
      case "date_trunc", "make_timestamp" -> ValueKind.TIMESTAMP;
      case "lower", "upper", "trim", "ltrim", "rtrim", "left", "right", "substring", "substr" ->
          ValueKind.TEXT;
      case "replace", "regexp_replace", "translate", "split_part", "lpad", "rpad", "to_char" ->
          ValueKind.TEXT;
      default -> ValueKind.OTHER;
    };
  }

  private TypedTerm comparison(Term.Call call, List<TypedTerm> sides) {
    if (sides.stream().anyMatch(side -> side.kind() == ValueKind.TEXT)
        && sides.stream().anyMatch(side -> side.kind().isNumber())) {
      throw Refusals.invalid("Text cannot be compared with a number. Quote or cast one of them.");
    }
    return new TypedTerm(unified(call, sides, at -> true).term(), ValueKind.OTHER);
  }

  /** The arguments at some places have one type, which quoted literals among them take. */
  private TypedTerm unified(Term.Call call, List<TypedTerm> arguments, IntPredicate places) {
    ValueKind kind =
        commonTo(
            IntStream.range(0, arguments.size()).filter(places).mapToObj(arguments::get).toList());
    List<Term> terms = new ArrayList<>();
    for (TypedTerm argument : arguments) {
      terms.add(places.test(terms.size()) ? readAs(argument.term(), kind) : argument.term());
    }
    return new TypedTerm(call.with(terms), kind.settled());
  }

  /** A quoted literal as a value of a type. Any other term stays as it is. */
  private Term readAs(Term term, ValueKind kind) {
    if (!(term instanceof Term.Literal literal && literal.value() instanceof String text)) {
      return term;
    }
    if (kind.isWhole() && !WHOLE.matcher(text).matches()) {
      throw Refusals.invalid("\"" + text + "\" is not a whole number.");
    }
    if (kind == ValueKind.FLOAT8) {
      return PostgresCasts.to("double", term);
    }
    if (kind.isNumber()) {
      Term.Literal number = TermBinder.number(text);
      // In brackets, since a minus sign may come before it.
      return new Term.Literal("(" + number.sql() + ")", number.value());
    }
    return kind.isTime() && !ISO_DATE.matcher(text).lookingAt() ? timeOf(term, kind) : term;
  }

  private Term timeOf(Term text, ValueKind kind) {
    return converted("text>" + nameOf(kind), text, ANY_NUMBER);
  }

  private TypedTerm arithmetic(Term.Call call, List<TypedTerm> operands) {
    ValueKind kind = commonTo(operands);
    if (!kind.isNumber()) {
      boolean isOfDays = operands.size() == 2 && operands.get(0).kind() == ValueKind.DATE;
      ValueKind other = isOfDays ? operands.get(1).kind() : ValueKind.OTHER;
      return new TypedTerm(
          with(call, operands),
          other == ValueKind.DATE
              ? ValueKind.INT4
              : other.isWhole() ? ValueKind.DATE : ValueKind.OTHER);
    }
    return new TypedTerm(
        unified(call, operands, at -> true).term(),
        call.is("/") && kind == ValueKind.NUMERIC ? ValueKind.INEXACT : kind);
  }

  /** A sum of bigints is numeric, and so divides with a fraction. */
  private static TypedTerm sum(Term.Call call, ValueKind summand) {
    return summand == ValueKind.INT8
        ? new TypedTerm(PostgresCasts.to("decimal(24,0)", call), ValueKind.NUMERIC)
        : new TypedTerm(call, summand == ValueKind.INT4 ? ValueKind.INT8 : summand.settled());
  }

  private TypedTerm rounding(Term.Call call, List<TypedTerm> arguments) {
    Term.Call plain = with(call, arguments);
    ValueKind kind = arguments.isEmpty() ? ValueKind.OTHER : arguments.get(0).kind().settled();
    if (arguments.size() == 1) {
      return kind.isWhole()
          ? new TypedTerm(PostgresCasts.to("double", plain.argument(0)), ValueKind.FLOAT8)
          : new TypedTerm(
              emulated(call.name() + "(" + nameOf(kind) + ")", plain, ANY_NUMBER).orElse(plain),
              kind);
    }
    if (kind == ValueKind.INEXACT
        && plain.argument(1) instanceof Term.Literal digits
        && digits.value() instanceof BigDecimal count) {
      int scale = Math.max(0, Math.min(count.intValue(), ANY_NUMBER.scale()));
      ColumnType.Decimal result = new ColumnType.Decimal(ANY_NUMBER.precision(), scale);
      return new TypedTerm(
          emulated(call.name() + "(inexact,int4)", plain, result).orElse(plain), ValueKind.NUMERIC);
    }
    return new TypedTerm(plain, kind);
  }

  private TypedTerm cast(Term.Call call, TypedTerm value) {
    ColumnType target = PostgresCasts.targetOf(call).orElseThrow();
    ValueKind from = value.kind();
    ValueKind to =
        call.is("::smallint")
            ? ValueKind.INT4
            : call.is("::varchar") ? ValueKind.TEXT : ValueKind.of(target);
    boolean isDouble = from == ValueKind.INEXACT || from == ValueKind.FLOAT8;
    Term ready = value.term();
    if (from == ValueKind.OPEN) {
      ready = readAs(ready, to);
    } else if (to == ValueKind.TEXT) {
      ready = printable(value);
    } else if (to.isWhole()) {
      ready = converted(nameOf(from) + ">whole", ready, ANY_NUMBER);
    } else if (from == ValueKind.TEXT && to.isTime()) {
      ready = timeOf(ready, to);
    } else if (target instanceof ColumnType.Decimal decimal) {
      ready = converted(nameOf(from) + ">numeric", ready, decimal);
    } else if (to == ValueKind.NUMERIC && from == ValueKind.TEXT) {
      return new TypedTerm(PostgresCasts.to(ANY_NUMBER.toString(), ready), to);
    } else if (to == ValueKind.NUMERIC) {
      to = isDouble ? ValueKind.INEXACT : from == ValueKind.OTHER ? from : to;
    }
    return new TypedTerm(call.with(List.of(ready)), to);
  }

  private Term printable(TypedTerm value) {
    return converted(nameOf(value.kind()) + ">text", value.term(), ANY_NUMBER);
  }

  /** The value itself, where DuckDB's cast is PostgreSQL's. */
  private Term converted(String types, Term value, ColumnType.Decimal size) {
    return emulated("cast:" + types, Term.call("::" + types, "%s", value), size).orElse(value);
  }

  /** The call as SQL on tables has it. */
  private Optional<Term> emulated(String key, Term.Call call, ColumnType.Decimal size) {
    return emulation
        .templateOf(key)
        .map(
            template ->
                template
                    .replace("%", "%%")
                    .replace("{0}", "%1$s")
                    .replace("{1}", "%2$s")
                    .replace("{precision}", String.valueOf(size.precision()))
                    .replace("{scale}", String.valueOf(size.scale())))
        .map(template -> Term.Call.of(call.kind(), call.name(), template, call.arguments()));
  }

  private static String nameOf(ValueKind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }
}
