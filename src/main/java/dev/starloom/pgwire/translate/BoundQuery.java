package dev.starloom.pgwire.translate;

import static java.util.stream.Collectors.joining;

import dev.starloom.engine.sql.Sql;
import dev.starloom.pgwire.translate.PgScope.Named;
import dev.starloom.pgwire.value.PgScalar;
import dev.starloom.pgwire.value.SqlState;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A translated query whose select list can still be converted, as a UNION around it may need.
 *
 * @param head the SQL before the select list
 * @param tail the SQL after it
 */
record BoundQuery(String head, List<Named> outputs, String tail) {
  /** A column's name for the engine, which may ignore letter case and not take a name twice. */
  static String aliasOf(String name, int index) {
    String plain = name.replaceAll("\\W", "");
    return Sql.quote(plain.substring(0, Math.min(plain.length(), 40)) + "_" + (index + 1));
  }

  List<Typed> values() {
    return outputs.stream().map(Named::value).toList();
  }

  List<Typed> requireWidth(int columns) {
    if (outputs.size() != columns) {
      throw SqlState.SYNTAX_ERROR.error(
          "a subquery has " + outputs.size() + " columns in place of " + columns);
    }
    return values();
  }

  BoundQuery with(List<Typed> values) {
    return new BoundQuery(
        head,
        IntStream.range(0, values.size())
            .mapToObj(i -> new Named(outputs.get(i).name(), values.get(i)))
            .toList(),
        tail);
  }

  /** With text as the type of whatever still has none. */
  BoundQuery typed(PgConversions conversions) {
    return with(
        values().stream()
            .map(each -> each.is(PgScalar.UNKNOWN) ? conversions.widen(each, PgScalar.TEXT) : each)
            .toList());
  }

  /** Its columns, as a query around it names them. */
  List<Named> columns() {
    return IntStream.range(0, outputs.size())
        .mapToObj(
            i ->
                new Named(
                    outputs.get(i).name(),
                    new Typed(aliasOf(outputs.get(i).name(), i), outputs.get(i).value().type())))
        .toList();
  }

  String sql() {
    Typed.checkLength(
        head.length()
            + tail.length()
            + values().stream().mapToLong(each -> each.sql().length()).sum());
    return IntStream.range(0, outputs.size())
        .mapToObj(i -> outputs.get(i).value().sql() + " as " + aliasOf(outputs.get(i).name(), i))
        .collect(joining(", ", head, (outputs.isEmpty() ? "1" : "") + tail));
  }
}
