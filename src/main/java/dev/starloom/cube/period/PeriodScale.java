package dev.starloom.cube.period;

import dev.starloom.cube.model.Level;
import dev.starloom.project.spec.Cube.TimeUnit;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Numbers the periods of one kind so that the next period has the next number. Where dates or keys
 * show that a calendar lacks a period, its number is left out.
 */
final class PeriodScale {
  private final long[] numbers;
  private final boolean followsDates;

  private PeriodScale(long[] numbers, boolean followsDates) {
    this.numbers = numbers;
    this.followsDates = followsDates;
  }

  /**
   * @param offset by how many months, or days for a week, the periods start after January or Sunday
   */
  static PeriodScale ofDates(List<LocalDate> dates, TimeUnit unit, int offset) {
    long sunday = LocalDate.of(1970, 1, 4).toEpochDay();
    return new PeriodScale(
        dates.stream()
            .mapToLong(
                date ->
                    switch (unit) {
                      case DAY -> date.toEpochDay();
                      case WEEK -> Math.floorDiv(date.toEpochDay() - sunday - offset, 7);
                      case YEAR, HALF, QUARTER, MONTH ->
                          Math.floorDiv(
                              date.getYear() * 12L + date.getMonthValue() - 1 - offset,
                              unit.months());
                    })
            .toArray(),
        true);
  }

  /** A period is a run of rows under one member, so each year's March is one of its own. */
  static PeriodScale ofRuns(CalendarRows rows, Level level) {
    long[] runs = new long[rows.size()];
    for (int row = 1; row < runs.length; row++) {
      runs[row] = runs[row - 1] + (rows.keys(level, row).equals(rows.keys(level, row - 1)) ? 0 : 1);
    }
    return new PeriodScale(runs, false);
  }

  /** The same periods, numbered by dates or keys where those agree. */
  static PeriodScale ofLevel(CalendarRows rows, Level level, TimeUnit unit) {
    PeriodScale counted = ofRuns(rows, level);
    int offsets = unit == TimeUnit.WEEK ? 7 : Math.max(1, unit.months());
    Stream<PeriodScale> dated =
        rows.dates().stream()
            .flatMap(
                dates ->
                    IntStream.range(0, offsets).mapToObj(offset -> ofDates(dates, unit, offset)));
    return Stream.concat(dated, ofKeys(rows, level, unit).stream())
        .filter(counted::hasSamePeriods)
        .findFirst()
        .orElse(counted);
  }

  /** From the year's number, and the period's within the year, which may follow it as in 202403. */
  private static Optional<PeriodScale> ofKeys(CalendarRows rows, Level level, TimeUnit unit) {
    long[] years =
        rows.calendar()
            .levelOf(TimeUnit.YEAR, level.hierarchy())
            .flatMap(rows::numbers)
            .orElse(null);
    long[] own = rows.numbers(level).orElse(null);
    if (years == null || own == null || unit.months() == 0) {
      return Optional.empty();
    }
    if (unit == TimeUnit.YEAR) {
      return Optional.of(new PeriodScale(years, false));
    }
    int perYear = 12 / unit.months();
    return Arrays.stream(own).allMatch(key -> key % 100 <= perYear)
        ? Optional.of(
            new PeriodScale(
                IntStream.range(0, own.length)
                    .mapToLong(row -> years[row] * perYear + own[row] % 100)
                    .toArray(),
                false))
        : Optional.empty();
  }

  private boolean hasSamePeriods(PeriodScale other) {
    return IntStream.range(1, numbers.length)
        .allMatch(
            row ->
                numbers[row] - numbers[row - 1]
                    == Long.signum(other.numbers[row] - other.numbers[row - 1]));
  }

  /** Whether its periods are whole days, weeks or months of the ordinary calendar. */
  boolean followsDates() {
    return followsDates;
  }

  long numberOf(int row) {
    return numbers[row];
  }

  /** The first row of a period, or of the next one that the calendar has. */
  int startOf(long period) {
    int low = 0;
    int high = numbers.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (numbers[middle] < period) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  void addRowsOf(long period, BitSet rows) {
    rows.set(startOf(period), startOf(period + 1));
  }

  boolean endsAt(int row) {
    return row + 1 == numbers.length || numbers[row + 1] != numbers[row];
  }

  /** Whether a row is its period's first or last. */
  boolean isEdge(int row) {
    return row == 0 || endsAt(row - 1) || endsAt(row);
  }

  /** Whether none of its periods ends within one of the other's. */
  boolean isMadeOf(PeriodScale other) {
    return IntStream.range(0, numbers.length).filter(this::endsAt).allMatch(other::endsAt);
  }

  /** Whether the rows have no period only in part. */
  boolean isWhole(BitSet rows) {
    return rows.stream()
        .allMatch(
            row ->
                (endsAt(row) || rows.get(row + 1))
                    && (row == 0 || endsAt(row - 1) || rows.get(row - 1)));
  }

  /** The most of its periods that one of a longer kind has, as a year may have 13 months. */
  long mostIn(PeriodScale longer) {
    return IntStream.range(0, numbers.length)
        .filter(longer::endsAt)
        .mapToLong(last -> numbers[last] - numbers[longer.startOf(longer.numberOf(last))] + 1)
        .max()
        .orElse(0);
  }
}
