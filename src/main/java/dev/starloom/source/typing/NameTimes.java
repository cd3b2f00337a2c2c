package dev.starloom.source.typing;

import dev.starloom.engine.WallClock;
import dev.starloom.project.Failure;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the time in a file's name. */
final class NameTimes {
  private NameTimes() {}

  static List<LocalDateTime> of(Job job, String pattern, List<String> files) {
    List<DatePattern.Form> forms = new DatePattern(pattern).forms();
    List<Pattern> shapes =
        forms.stream()
            .map(form -> Pattern.compile(".*(?<![0-9])(" + form.shape() + ")(?![0-9]).*"))
            .toList();

    DateTimeFormatter format =
        new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern(pattern)
            .parseDefaulting(ChronoField.ERA, 1)
            .toFormatter(Locale.ENGLISH)
            .withResolverStyle(ResolverStyle.STRICT);
    return files.stream()
        .map(
            file ->
                shapes.stream()
                    .map(shape -> shape.matcher(file))
                    .filter(Matcher::matches)
                    .findFirst()
                    .flatMap(found -> parse(found.group(1), format, job.instants().clock()))
                    .orElseThrow(
                        () ->
                            Failure.ofWork(
                                "UNDATED_FILE",
                                "The name "
                                    + file
                                    + " has no time written as "
                                    + pattern
                                    + ", which changed_at_in_name of "
                                    + job.source().name()
                                    + " asks for.")))
        .toList();
  }

  private static Optional<LocalDateTime> parse(
      String text, DateTimeFormatter format, WallClock clock) {
    try {
      TemporalAccessor time =
          format.parseBest(
              text, OffsetDateTime::from, LocalDateTime::from, LocalDate::from, YearMonth::from);
      if (time instanceof OffsetDateTime instant) {
        return Optional.of(clock.storedTimeOf(instant.toInstant()));
      }
      if (time instanceof YearMonth month) {
        return Optional.of(month.atDay(1).atStartOfDay());
      }
      return Optional.of(time instanceof LocalDate day ? day.atStartOfDay() : (LocalDateTime) time);
    } catch (DateTimeException noSuchDay) {
      return Optional.empty();
    }
  }
}
