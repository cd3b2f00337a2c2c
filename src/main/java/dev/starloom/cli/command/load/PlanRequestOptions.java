package dev.starloom.cli.command.load;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.plan.PlanRequest;
import dev.starloom.type.DateRange;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that {@code plan} and {@code run} share. */
final class PlanRequestOptions {
  @Option(
      names = "--full",
      description = "Read delta sources whole; cursor sources then find their deletes.")
  private boolean isFull;

  @Option(
      names = "--select",
      paramLabel = "NAME",
      split = ",",
      description = "Load only these, their inputs, and what takes the same changes.")
  private Set<String> selected = new HashSet<>();

  @Option(
      names = "--allow",
      paramLabel = "NAME",
      split = ",",
      description = "Accept losing this table or table.column, as a refusal names it.")
  private Set<String> allowed = new HashSet<>();

  @Option(
      names = "--full-source",
      paramLabel = "NAME",
      split = ",",
      description = "Read only these delta sources whole.")
  private Set<String> fullSources = new HashSet<>();

  @Option(
      names = "--from",
      paramLabel = "DATE",
      description = "With --select and --to: backfill, by reading these days again.")
  private @Nullable String from;

  @Option(names = "--to", paramLabel = "DATE", description = "The last day of the backfill.")
  private @Nullable String to;

  PlanRequest planRequest() {
    return new PlanRequest(selected, Set.of(), isFull, allowed, fullSources, Map.of(), range());
  }

  private @Nullable DateRange range() {
    if (from == null && to == null) {
      return null;
    }
    if (from == null || to == null || selected.isEmpty() || isFull || !fullSources.isEmpty()) {
      throw Failure.of(
          ErrorCode.BAD_CALL,
          "A backfill needs --select, --from and --to, and goes with neither --full nor --full-source.");
    }
    DateRange range = new DateRange(dayOf(from, "--from"), dayOf(to, "--to"));
    if (range.from().isAfter(range.to())) {
      throw Failure.of(ErrorCode.BAD_CALL, "--from " + from + " is after --to " + to + ".");
    }
    return range;
  }

  private static LocalDate dayOf(String text, String option) {
    Failure refusal =
        Failure.of(
            ErrorCode.BAD_CALL,
            option
                + " takes a day from 1753 to 9998, such as 2024-01-31, and not \""
                + text
                + "\".");
    try {
      LocalDate day = LocalDate.parse(text);
      // Every database can hold these, and the day after.
      if (day.getYear() < 1753 || day.getYear() > 9998) {
        throw refusal;
      }
      return day;
    } catch (DateTimeParseException e) {
      throw refusal.causedBy(e);
    }
  }
}
