package dev.starloom.cube.period;

import dev.starloom.cube.bind.CalendarBinder;
import dev.starloom.cube.bind.LevelBinder;
import dev.starloom.cube.model.CubeCalendar;
import dev.starloom.cube.model.CubeModel;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.MeasureGroup;
import dev.starloom.cube.snapshot.SnapshotSession;
import dev.starloom.project.spec.Cube.RowPeriod;
import dev.starloom.project.spec.Cube.TimeUnit;
import dev.starloom.project.spec.Dimension;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Finds the levels that cut across a fact's periods, as a fiscal year from April does across a
 * budget for calendar years. Only the calendar's rows can tell.
 */
public final class GrainAlignment {
  /** One way in which the calendar falls into periods of the fact's length. */
  private record Periods(PeriodScale scale, boolean isFiscal) {}

  private final SnapshotSession session;
  private final CubeCalendar calendar;
  private final CalendarRows rows;

  private GrainAlignment(SnapshotSession session, CubeCalendar calendar) {
    this.session = session;
    this.calendar = calendar;
    this.rows = CalendarRows.of(session, calendar);
  }

  /** Puts those levels below the facts' grain. Call it before the snapshot is first read. */
  public static void markLevelsThatCutAcross(SnapshotSession session) {
    for (CubeModel cube : session.snapshot().cubes()) {
      for (CubeCalendar calendar : CalendarBinder.calendarsOf(cube.dimensions())) {
        calendar
            .dimension()
            .rowPeriods()
            .forEach(
                (fact, grain) -> {
                  // A week counts where the day that it refers to is.
                  if (grain.unit().months() > 0 && grain.unit().compareTo(calendar.grain()) <= 0) {
                    new GrainAlignment(session, calendar).mark(fact, grain);
                  }
                });
      }
    }
  }

  private void mark(MeasureGroup fact, RowPeriod grain) {
    periodsOf(fact, grain)
        .ifPresent(
            periods ->
                calendar.levels().stream()
                    .filter(level -> !scaleOf(level).isMadeOf(periods.scale()))
                    .forEach(level -> calendar.dimension().markBelowGrain(fact, level)));
  }

  /** Fiscal ones if the project says so, and otherwise those that its rows begin or end. */
  private Optional<Periods> periodsOf(MeasureGroup fact, RowPeriod grain) {
    List<Periods> all = candidates(grain.unit());
    Optional<Periods> likeliest =
        all.stream().filter(each -> each.isFiscal() == grain.isFiscal()).findFirst();
    if (grain.isFiscal()
        || all.stream().allMatch(each -> isSame(each.scale(), all.get(0).scale()))) {
      return likeliest;
    }
    BitSet used = rows.referredToBy(fact, session);
    if (used.isEmpty()) {
      return Optional.empty();
    }
    return all.stream()
        .filter(each -> used.stream().allMatch(each.scale()::isEdge))
        .min(Comparator.comparing(Periods::isFiscal))
        .or(() -> all.stream().findFirst());
  }

  /** The calendar's own levels come first, and of those the ordinary ones. */
  private List<Periods> candidates(TimeUnit unit) {
    List<Periods> all = new ArrayList<>();
    levelsOf(unit).stream()
        .map(level -> new Periods(scaleOf(level), isFiscal(level, unit)))
        .sorted(Comparator.comparing(Periods::isFiscal))
        .forEach(all::add);
    rows.dates()
        .ifPresent(
            dates -> {
              all.add(new Periods(rows.scaleOf(unit), false));
              int generated =
                  calendar
                      .dimension()
                      .calendar()
                      .map(Dimension.Calendar::fiscalStartMonth)
                      .orElse(1);
              IntStream.range(1, 12)
                  .filter(
                      offset ->
                          offset == generated - 1
                              || hasYearsLike(PeriodScale.ofDates(dates, TimeUnit.YEAR, offset)))
                  .forEach(
                      offset ->
                          all.add(new Periods(PeriodScale.ofDates(dates, unit, offset), true)));
            });
    return all;
  }

  private boolean hasYearsLike(PeriodScale years) {
    return levelsOf(TimeUnit.YEAR).stream().anyMatch(level -> isSame(scaleOf(level), years));
  }

  private List<Level> levelsOf(TimeUnit unit) {
    return calendar.levels().stream()
        .filter(level -> calendar.periods().get(level) == unit && calendar.namesYear(level))
        .filter(level -> !LevelBinder.isIsoYear(level.path().get(0).columns()))
        .toList();
  }

  private boolean isFiscal(Level level, TimeUnit unit) {
    return rows.dates().isPresent()
        ? !isSame(scaleOf(level), rows.scaleOf(unit))
        : LevelBinder.saysFiscal(level.uniqueName() + level.keys());
  }

  private PeriodScale scaleOf(Level level) {
    return PeriodScale.ofRuns(rows, level);
  }

  private static boolean isSame(PeriodScale one, PeriodScale other) {
    return one.isMadeOf(other) && other.isMadeOf(one);
  }
}
