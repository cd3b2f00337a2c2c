package dev.starloom.pgwire.translate;

import static java.util.stream.Collectors.joining;

import dev.starloom.engine.sql.PostgresEmulation;
import dev.starloom.pgwire.parse.PgQuery;
import dev.starloom.pgwire.value.PgError;
import dev.starloom.pgwire.value.PgScalar;
import dev.starloom.pgwire.value.PgType;
import dev.starloom.pgwire.value.SqlState;
import dev.starloom.type.ColumnType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills the templates of one engine. {@code functions.txt} describes them. */
record SqlTemplates(PostgresEmulation emulation, PgEnvironment environment) {
  private static final Pattern SLOT = Pattern.compile("\\{(\\w+|\\*|\\*:text)}");

  /** The engine's template under the first key that it has one for, or else PostgreSQL's. */
  String choose(String standard, String... keys) {
    String template =
        Arrays.stream(keys)
            .flatMap(key -> emulation.templateOf(key).stream())
            .findFirst()
            .orElse(standard);
    if (template.equals("none")) {
      throw SqlState.FEATURE_NOT_SUPPORTED.error(
          keys[0].replaceFirst(":", " ").replace(">", " to ")
              + " is not supported on this warehouse's engine.");
    }
    return template;
  }

  Typed apply(String template, PgType result, Typed... arguments) {
    return apply(template, result, List.of(arguments), Map.of());
  }

  Typed apply(String template, PgType result, List<Typed> arguments, Map<String, String> clauses) {
    String sql =
        SLOT.matcher(template)
            .replaceAll(
                slot -> {
                  String name = slot.group(1);
                  return Matcher.quoteReplacement(
                      clauses.containsKey(name)
                          ? clauses.get(name)
                          : fill(name, result, arguments));
                });
    return new Typed(sql, result);
  }

  private String fill(String slot, PgType result, List<Typed> arguments) {
    if (slot.startsWith("pg_")) {
      return environment.table(new PgQuery.NamedTable("pg_catalog", slot, PgError.NOWHERE)).sql();
    }
    return switch (slot) {
      case "*" -> Typed.listOf(arguments);
      case "*:text" ->
          arguments.stream().map(each -> "cast(" + each.sql() + " as text)").collect(joining(", "));
      case "scale" -> String.valueOf(result.scale());
      case "precision" ->
          String.valueOf(
              result.precision() == 0
                  ? ColumnType.Decimal.MAX_PRECISION
                  : Math.min(result.precision(), ColumnType.Decimal.MAX_PRECISION));
      default -> arguments.get(Integer.parseInt(slot)).sql();
    };
  }

  /** The engine's type for values of one of PostgreSQL's. */
  String nameOf(PgType type) {
    PgScalar scalar = type.scalar();
    String standard =
        switch (scalar) {
          case NUMERIC -> type.precision() == 0 ? "numeric" : "numeric({precision},{scale})";
          case CHAR, NAME, BPCHAR, VARCHAR, UNKNOWN -> "text";
          case TIMESTAMP, TIMESTAMPTZ -> "timestamp";
          case TIME -> "time";
          default -> scalar.sqlName();
        };
    return apply(choose(standard, "type:" + scalar.typeName()), type).sql()
        + (type.isArray() ? "[]" : "");
  }

  String cast(String sql, PgType type) {
    return "cast(" + sql + " as " + nameOf(type) + ")";
  }
}
