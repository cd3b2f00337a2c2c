package dev.starloom.cubesql;

import static java.util.stream.Collectors.joining;

import dev.starloom.cube.model.Labels;
import dev.starloom.engine.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's functions and operators that a query on a cube may use, as DuckDB spells them. */
final class PostgresFunctions {
  private static final Set<String> AGGREGATES =
      words(
          "measure sum count min max avg any_value bool_and bool_or stddev stddev_samp stddev_pop"
              + " variance var_samp var_pop");
  private static final Set<String> AGGREGATES_OF_TWO =
      words("string_agg corr covar_samp covar_pop");

  private static final Set<String> WINDOWS =
      words(
          "row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value"
              + " nth_value");

  private static final Set<String> OPERATORS = words("+ - * / % ^ ||");

  /** The parser writes {@code interval '1' month} as {@code to_months}, and so on. */
  private static final Set<String> ALIKE =
      words(
          "abs ceil ceiling floor round trunc sign sqrt cbrt exp ln log log10 power pow mod pi"
              + " degrees radians sin cos tan asin acos atan atan2 greatest least nullif"
              + " lower upper length char_length character_length trim ltrim rtrim left right"
              + " translate reverse concat concat_ws strpos split_part starts_with"
              + " ascii chr md5 regexp_matches like_escape ilike_escape"
              + " date_trunc make_date make_timestamp timezone row unnest to_years to_months"
              + " to_weeks to_days to_hours to_minutes to_seconds");

  private static final Map<String, String> RENAMED =
      Map.of("btrim", "trim", "position", "strpos", "regexp_like", "regexp_matches");

  private static final int LONGEST_TEXT = 100_000;

  private PostgresFunctions() {}

  private static Set<String> words(String text) {
    return Set.of(text.split(" ", -1));
  }

  static boolean isAggregate(String name) {
    return AGGREGATES.contains(name) || AGGREGATES_OF_TWO.contains(name);
  }

  static int argumentsOfAggregate(String name) {
    return AGGREGATES_OF_TWO.contains(name) ? 2 : 1;
  }

  static Term.Call window(String name, List<Term> arguments) {
    if (!WINDOWS.contains(name)) {
      throw Refusals.unsupported("the window function " + name + "()");
    }
    return plain(name, arguments);
  }

  static Term call(String name, List<Term> arguments) {
    String template = templateOf(name, arguments);
    if (template != null) {
      return Term.Call.of(Term.Kind.SCALAR, name, template, arguments);
    }
    if (arguments.size() == 2 && Set.of("to_char", "to_date", "to_timestamp").contains(name)) {
      return DatePatterns.call(name, arguments.get(0), arguments.get(1));
    }
    if (name.equals("date_trunc")
        && !arguments.isEmpty()
        && arguments.get(0) instanceof Term.Literal unit
        && String.valueOf(unit.value()).matches("(?i)cent.*|millenn.*")) {
      // DuckDB starts them a year early.
      throw Refusals.unsupported("date_trunc() to a century or a millennium");
    }
    String known = RENAMED.getOrDefault(name, name);
    if (!ALIKE.contains(known)) {
      throw Refusals.unsupported(
          name.equals("regexp_full_match") ? "SIMILAR TO" : "the function or operator " + name);
    }
    return plain(known, arguments);
  }

  private static Term.Call plain(String name, List<Term> arguments) {
    return Term.Call.of(
        Term.Kind.SCALAR,
        name,
        Sql.quote(name) + "(" + Term.places(arguments.size(), ", ") + ")",
        arguments);
  }

  /** For those that are not called, or not computed, in the same way. */
  private static @Nullable String templateOf(String name, List<Term> arguments) {
    int count = arguments.size();
    if (OPERATORS.contains(name) && (count == 2 || (count == 1 && "+-".contains(name)))) {
      return (count == 1 ? "(" : "(%s ") + name.replace("%", "%%") + " %s)";
    }
    return switch (name + "/" + count) {
      case "~~/2" -> "(%s like %s escape '\\')";
      case "!~~/2" -> "(%s not like %s escape '\\')";
      case "~~*/2" -> "(%s ilike %s escape '\\')";
      case "!~~*/2" -> "(%s not ilike %s escape '\\')";
      case "lpad/2", "rpad/2" -> bounded("%2$s", name + "(%s, %s, ' ')");
      case "lpad/3", "rpad/3" -> bounded("%2$s", name + "(%s, %s, %s)");
      case "replace/3", "regexp_replace/3", "regexp_replace/4" ->
          replacement(name + "(" + Term.places(count, ", ") + ")", name, arguments.get(2));
      case "date/1" -> "cast(%s as date)";
      case "age/2" -> "age(cast(%s as timestamp), cast(%s as timestamp))";
      case "date_part/2" -> datePart(arguments.get(0));
      // DuckDB counts a start below 1 from the end.
      case "substring/2", "substr/2" -> substring(arguments, "substring(%s, greatest(%s, 1))");
      case "substring/3", "substr/3" ->
          substring(
              arguments,
              "substring(%1$s, greatest(%2$s, 1), greatest(least(%2$s, 1) - 1 + %3$s, 0))");
      default -> null;
    };
  }

  /** A single text is not under DuckDB's limit on memory. */
  private static String bounded(String length, String template) {
    return "case when %s > %s then error('A text would be too long.') else %s end"
        .formatted(length, LONGEST_TEXT, template);
  }

  private static String replacement(String template, String name, Term by) {
    boolean cannotGrow =
        by instanceof Term.Literal literal
            && literal.value() instanceof String text
            && text.length() <= (name.equals("replace") ? 1 : 0);
    return cannotGrow ? template : bounded("length(%1$s) * length(%3$s)", template);
  }

  private static String substring(List<Term> arguments, String template) {
    if (arguments.get(1) instanceof Term.Literal start
        && start.value() instanceof String text
        && !text.chars().allMatch(Character::isDigit)) {
      throw Refusals.unsupported("substring() with a pattern. Use regexp_replace()");
    }
    // Unlike the function, greatest() passes over a NULL.
    return IntStream.rangeClosed(2, arguments.size())
            .mapToObj(place -> "%" + place + "$s is not null")
            .collect(joining(" and ", "case when ", " then "))
        + template
        + " end";
  }

  /** No whole number, so that it divides with a fraction; and seconds have theirs. */
  private static String datePart(Term unit) {
    String name =
        unit instanceof Term.Literal literal && literal.value() instanceof String text
            ? Labels.foldCase(text)
            : "";
    return switch (name) {
      case "second", "seconds" -> "(date_part('microsecond', %2$s) / 1e6)";
      case "millisecond", "milliseconds" -> "(date_part('microsecond', %2$s) / 1e3)";
      case "epoch", "julian", "" -> "cast(date_part(%s, %s) as double)";
      default -> "cast(date_part(%s, %s) as decimal(18,0))";
    };
  }
}
