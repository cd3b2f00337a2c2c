package dev.starloom.cube.bind;

import dev.starloom.cube.model.CubeDimension;
import dev.starloom.cube.model.DimensionUsage;
import dev.starloom.cube.model.Hierarchy;
import dev.starloom.cube.model.JoinStep;
import dev.starloom.cube.model.Labels;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.MeasureGroup;
import dev.starloom.project.spec.Cube.RowPeriod;
import dev.starloom.project.spec.Cube.TimeUnit;
import dev.starloom.project.spec.Fact;
import dev.starloom.project.spec.Reference;
import dev.starloom.sql.UserSql;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the levels of a dimension that are finer than a fact's rows, along a snowflake or in time.
 * A weekly row refers to one day of its week, but belongs to that day no more than to the others.
 */
final class GrainBinder {

  private final StarSchema schema;
  private final CubeDimension dimension;

  GrainBinder(StarSchema schema, CubeDimension dimension) {
    this.schema = schema;
    this.dimension = dimension;
  }

  /**
   * @param declared the period of some facts' rows, by fact
   */
  void markLevelsBelowGrain(Map<String, RowPeriod> declared) {
    List<Level> levels =
        dimension.hierarchies().stream()
            .flatMap(hierarchy -> hierarchy.lowest().path().stream())
            .toList();
    TimeUnit row =
        dimension.calendar().isPresent()
            ? TimeUnit.DAY
            : levels.stream()
                .flatMap(level -> periodOf(level).stream())
                .max(Comparator.naturalOrder())
                .orElse(TimeUnit.DAY);
    for (MeasureGroup measureGroup : dimension.measureGroups()) {
      DimensionUsage usage = dimension.usageBy(measureGroup);
      levels.stream()
          .filter(
              level ->
                  !level.keys().stream().allMatch(usage::reaches)
                      || !usage.reaches(level.columns().caption()))
          .forEach(level -> dimension.markBelowGrain(measureGroup, level));
      if (dimension.isTime()) {
        RowPeriod grain =
            declared.getOrDefault(measureGroup.fact(), timeGrain(measureGroup, usage));
        dimension.setRowPeriod(measureGroup, grain);
        dimension.hierarchies().stream()
            .flatMap(hierarchy -> levelsWithin(grain, hierarchy, row))
            .forEach(level -> dimension.markBelowGrain(measureGroup, level));
      }
    }
  }

  private RowPeriod timeGrain(MeasureGroup measureGroup, DimensionUsage usage) {
    Fact fact = schema.fact(measureGroup.fact());
    return fact.references().values().stream()
        .filter(reference -> usage.joinSteps().equals(List.of(JoinStep.of(reference))))
        .map(
            reference -> {
              RowPeriod period =
                  RowPeriod.of(timeGrain(fact, reference, schema.columns(measureGroup.fact())));
              return Stream.concat(reference.by().stream(), fact.key().stream())
                      .anyMatch(LevelBinder::saysFiscal)
                  ? period.fiscal()
                  : period;
            })
        .findFirst()
        .orElse(RowPeriod.DAY);
  }

  /** The period of the rows, as far as this reference dates them. */
  private static TimeUnit timeGrain(Fact fact, Reference reference, List<Column> columns) {
    List<String> by = reference.by();
    String time = Objects.toString(fact.time(), "");
    boolean isByTime =
        by.contains(time)
            || by.stream().flatMap(name -> wordsOf(fact, name)).anyMatch(time::equals);
    Fact.Carry carry = fact.carry();
    if (carry != null && (isByTime || by.contains(carry.period()))) {
      return TimeUnit.valueOf(carry.every().name());
    }
    if (fact.kind() == Fact.Kind.PERIODIC && isByTime && !fact.key().containsAll(by)) {
      // The stored time is only a group's latest. A key with no day in it is at least a week's.
      return shortestOf(fact, fact.key(), columns).orElse(TimeUnit.WEEK);
    }
    return isByTime || fact.key().isEmpty() || fact.key().containsAll(by)
        ? shortestOf(fact, by, columns).orElse(TimeUnit.DAY)
        : TimeUnit.DAY;
  }

  private static Optional<TimeUnit> shortestOf(
      Fact fact, List<String> names, List<Column> columns) {
    return names.stream()
        .flatMap(
            name ->
                truncation(wordsOf(fact, name).toList())
                    .or(() -> LevelBinder.periodIn(name))
                    .or(
                        () ->
                            Column.find(columns, name)
                                .filter(column -> ColumnType.isTime(column.type()))
                                .map(column -> TimeUnit.DAY))
                    .stream())
        .max(Comparator.naturalOrder());
  }

  /** The pieces of the expression that derives a column, in lower case. */
  private static Stream<String> wordsOf(Fact fact, String column) {
    return UserSql.of(fact.derive().getOrDefault(column, "")).code().stream()
        .map(token -> Labels.foldCase(token.text()));
  }

  private static Optional<TimeUnit> truncation(List<String> words) {
    int call = words.indexOf("date_trunc");
    return call >= 0 && call + 2 < words.size()
        ? LevelBinder.periodIn(words.get(call + 2))
        : Optional.of(TimeUnit.MONTH).filter(unused -> words.contains("last_day"));
  }

  /**
   * The levels of a time dimension that split a period, and those under them.
   *
   * @param row what a row of the dimension stands for, and so a level that says nothing else
   */
  private Stream<Level> levelsWithin(RowPeriod grain, Hierarchy hierarchy, TimeUnit row) {
    return hierarchy.levels().stream()
        .skip(1)
        .dropWhile(level -> periodOf(level).orElse(row).compareTo(grain.unit()) <= 0);
  }

  /** Its own period, or the one that its names tell, or else that of a level below. */
  private static Optional<TimeUnit> periodOf(Level level) {
    Level.Columns source = level.columns();
    return LevelBinder.isIsoYear(source)
        ? Optional.of(TimeUnit.WEEK)
        : LevelBinder.periodOf(source).or(() -> level.below().flatMap(GrainBinder::periodOf));
  }
}
