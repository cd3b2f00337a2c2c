package dev.starloom.init;

import static dev.starloom.engine.sql.Sql.quote;

import dev.starloom.init.profile.ColumnNames;
import dev.starloom.init.profile.TableProfile;
import java.util.Optional;

/** Times that no source can read as such: Unix times, 202401, or a year beside a month. */
final class NumericTimes {
  private NumericTimes() {}

  static boolean isTime(DraftSource source, String column) {
    return isUnixTime(source, column, 1)
        || isUnixTime(source, column, 1000)
        || isMonth(source, column);
  }

  private static boolean isUnixTime(DraftSource source, String column, int perSecond) {
    TableProfile.Values values = source.profile().of(column);
    return ColumnNames.DATED.has(column)
        && values.isWhole()
        && values.areWithin(3e8 * perSecond, 4e9 * perSecond);
  }

  private static boolean isMonth(DraftSource source, String column) {
    TableProfile.Values values = source.profile().of(column);
    return values.isWhole()
        && !ColumnNames.ID.has(column)
        && !MeasureGuesser.isAmount(column)
        && !column.contains("week")
        && values.areWithin(190001, 209912)
        && !source.profile().hasRowWhere(quote(column) + " % 100 not between 1 and 12");
  }

  /** Derives a date or timestamp from them, and gives its name. */
  static Optional<String> derive(DraftRows rows) {
    DraftSource source = rows.source();
    for (String column : source.columns.keySet()) {
      String value = quote(column);
      if (!ColumnNames.CHANGE_TIME.has(column) && isTime(source, column)) {
        return Optional.of(
            isMonth(source, column)
                ? rows.derive(
                    "month_start",
                    "make_date(cast(floor(%s / 100) as int), cast(%1$s %% 100 as int), 1)"
                        .formatted(value))
                : rows.derive(
                    column + "_utc",
                    "timestamp '1970-01-01 00:00:00' + %s * interval '%s second'"
                        .formatted(value, isUnixTime(source, column, 1) ? "1" : "0.001")));
      }
    }
    Optional<String> year = part(source, "year", 1900, 2199);
    Optional<String> month = part(source, "month", 1, 12);
    if (year.isEmpty() || month.isEmpty()) {
      return Optional.empty();
    }
    Optional<String> day = part(source, "day", 1, 31);
    String date = "make_date(%s, %s, %s)".formatted(year.get(), month.get(), day.orElse("1"));
    return source
            .profile()
            .hasRowWhere("%s is not null and try(%s) is null".formatted(day.orElse("null"), date))
        ? Optional.empty()
        : Optional.of(rows.derive(day.isPresent() ? "date" : "month_start", date));
  }

  private static Optional<String> part(DraftSource source, String name, int least, int most) {
    return source.columns.keySet().stream()
        .filter(column -> column.matches(name + "(_?(id|no|num|number))?"))
        .filter(column -> source.profile().of(column).isWhole())
        .filter(column -> source.profile().of(column).areWithin(least, most))
        .findFirst()
        .map(column -> "cast(" + quote(column) + " as int)");
  }
}
