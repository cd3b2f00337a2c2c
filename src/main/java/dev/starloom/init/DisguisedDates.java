package dev.starloom.init;

import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.quote;

import dev.starloom.error.Failure;
import dev.starloom.init.profile.ColumnNames;
import dev.starloom.init.profile.TableProfile;
import dev.starloom.source.typing.TypedRows;
import dev.starloom.type.ColumnType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Has dates that are written as numbers, such as 930102, or kept as text, read as dates. */
record DisguisedDates(TrialReader reader, DraftSource source) {
  private static final String MONTH_AND_DAY = "(0[1-9]|1[0-2])(0[1-9]|[12][0-9]|3[01])";
  private static final String TIME = "( [0-9]{1,2}:[0-9]{2}(:[0-9]{2})?)?";
  private static final String TIME_FORMAT = "[ H:mm[:ss]]";

  /** So many different numbers are not all dates by chance. */
  private static final int CONVINCING = 20;

  /**
   * A way to write dates.
   *
   * @param formats the values of {@code date_format} that may fit; an empty one means none
   */
  private record Disguise(String shape, List<String> formats) {}

  private static final List<Disguise> DISGUISES =
      List.of(
          new Disguise(
              "(19|20)[0-9]{2}" + MONTH_AND_DAY + "|[0-9]{4}-[0-9]{2}-[0-9]{2}([ T][0-9]{2}:.*)?",
              List.of("")),
          new Disguise("[0-9]{2}" + MONTH_AND_DAY + TIME, List.of("yyMMdd")),
          new Disguise("[0-9]{1,2}/[0-9]{1,2}/[0-9]{2}" + TIME, List.of("d/M/yy", "M/d/yy")),
          new Disguise("[0-9]{1,2}\\.[0-9]{1,2}\\.[0-9]{2}" + TIME, List.of("d.M.yy")),
          new Disguise("[0-9]{1,2}-[A-Za-z]{3}-[0-9]{2}" + TIME, List.of("d-MMM-yy")));

  void retype() {
    for (Disguise disguise : DISGUISES) {
      Map<String, ColumnType> dates = new LinkedHashMap<>();
      for (String column : source.columns.keySet()) {
        if (mayBeDate(column) && allHave(column, disguise.shape())) {
          boolean hasTime = source.profile().hasRowWhere(textOf(column) + " like '%:%'");
          dates.put(column, hasTime ? ColumnType.TIMESTAMP : ColumnType.DATE);
        }
      }
      if (!dates.isEmpty() && !source.settings.containsKey("date_format")) {
        retype(dates, disguise);
      }
    }
  }

  private boolean mayBeDate(String column) {
    TableProfile.Values values = source.profile().of(column);
    boolean isText = values.type().equals(ColumnType.TEXT);
    return (isText ? values.areWithin(6, 35) : values.isWhole() && values.areWithin(1e5, 21e6))
        && (ColumnNames.DATED.has(column)
            || ColumnNames.BIRTH.has(column)
            || (!ColumnNames.ID.has(column)
                && (values.distinct() >= CONVINCING || (isText && allHave(column, ".*[-/].*")))));
  }

  private boolean allHave(String column, String shape) {
    return !source
        .profile()
        .hasRowWhere("not regexp_full_match(" + textOf(column) + ", " + literal(shape) + ")");
  }

  private static String textOf(String column) {
    return quote(column) + "::text";
  }

  /** Only if exactly one format reads every value. */
  private void retype(Map<String, ColumnType> dates, Disguise disguise) {
    Map<String, ColumnType> before = new HashMap<>(source.columns);
    source.columns.putAll(dates);
    String time = dates.containsValue(ColumnType.TIMESTAMP) ? TIME_FORMAT : "";
    Map<String, TypedRows> fitting = new LinkedHashMap<>();
    for (String day : disguise.formats()) {
      String format = day.isEmpty() ? "" : day + time;
      readWith(format).ifPresent(read -> fitting.put(format, read));
    }
    if (fitting.size() == 1) {
      fitting.forEach(
          (format, read) -> {
            source.settings.putAll(YamlWriter.settings("date_format", format));
            reader.keep(source, read);
          });
      return;
    }
    source.columns.putAll(before);
    source.notes.add(
        String.join(", ", dates.keySet())
            + (fitting.isEmpty()
                ? " may hold dates, but not every value is one."
                : " may hold dates. State the type, and a date_format of "
                    + String.join(" or ", fitting.keySet())
                    + "."));
  }

  private Optional<TypedRows> readWith(String format) {
    source.settings.putAll(YamlWriter.settings("date_format", format));
    try {
      return Optional.of(reader.read(source))
          .filter(read -> read.rejected() <= source.read().rejected());
    } catch (Failure unfit) {
      return Optional.empty();
    } finally {
      source.settings.remove("date_format");
    }
  }
}
