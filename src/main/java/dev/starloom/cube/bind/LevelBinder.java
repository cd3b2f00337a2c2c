package dev.starloom.cube.bind;

import dev.starloom.cube.model.CubeField;
import dev.starloom.cube.model.Labels;
import dev.starloom.cube.model.Level;
import dev.starloom.project.spec.Cube;
import dev.starloom.project.spec.Cube.TimeUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes levels from what the project writes, and tells which period each one is. */
public final class LevelBinder {
  private static final Map<String, TimeUnit> PERIOD_WORDS =
      Map.ofEntries(
          Map.entry("year", TimeUnit.YEAR),
          Map.entry("yr", TimeUnit.YEAR),
          Map.entry("half", TimeUnit.HALF),
          Map.entry("sem", TimeUnit.HALF),
          Map.entry("semester", TimeUnit.HALF),
          Map.entry("quarter", TimeUnit.QUARTER),
          Map.entry("qtr", TimeUnit.QUARTER),
          Map.entry("month", TimeUnit.MONTH),
          Map.entry("mnth", TimeUnit.MONTH),
          Map.entry("mth", TimeUnit.MONTH),
          Map.entry("week", TimeUnit.WEEK),
          Map.entry("wk", TimeUnit.WEEK),
          Map.entry("day", TimeUnit.DAY));

  private static final Pattern FISCAL = Pattern.compile("(?i)(?<![a-z])(fiscal|fy(?![a-z]))");

  private LevelBinder() {}

  public static boolean saysFiscal(String name) {
    return FISCAL.matcher(name).find();
  }

  /** An ISO year is made of whole weeks, and so splits months. */
  public static boolean isIsoYear(Level.Columns level) {
    return level.key().column().name().equals("iso_year_no");
  }

  static Level.Columns plain(String name, CubeField field) {
    return new Level.Columns(name, field, field, field, null, "");
  }

  static List<String> columnsOf(Cube.LevelEntry entry) {
    Cube.LevelSpec level = entry.level();
    return Stream.concat(
            Stream.of(
                level.column(),
                Objects.toString(level.caption(), level.column()),
                Objects.toString(level.orderBy(), level.column())),
            level.properties().values().stream().map(Labels::foldCase))
        .toList();
  }

  /** Periods and numbers sort by key; names of things sort by the caption that people see. */
  static Optional<Level.Columns> declared(
      String name, Cube.LevelSpec level, Function<String, Optional<CubeField>> fields) {
    Optional<CubeField> key = fields.apply(level.column());
    Optional<CubeField> caption = level.caption() == null ? key : fields.apply(level.caption());
    boolean isPeriod = level.period() != null || periodIn(name).isPresent();
    Optional<CubeField> order =
        level.orderBy() != null ? fields.apply(level.orderBy()) : isPeriod ? key : caption;
    return key.isEmpty() || caption.isEmpty() || order.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Level.Columns(
                name, key.get(), caption.get(), order.get(), level.period(), "", level.hideIf()));
  }

  /** Outside a calendar, one level that sounds like a period does not make a time hierarchy. */
  static List<Level.Columns> withPeriodsIfSeveral(List<Level.Columns> levels) {
    List<Level.Columns> dated = withPeriods(levels);
    return dated.stream().filter(level -> level.period() != null).count() > 1 ? dated : levels;
  }

  static List<Level.Columns> withPeriods(List<Level.Columns> levels) {
    List<Level.Columns> dated = new ArrayList<>();
    for (Level.Columns level : levels) {
      TimeUnit period = periodOf(level).orElse(null);
      dated.add(
          new Level.Columns(
              level.name(),
              level.key(),
              level.caption(),
              level.order(),
              period,
              level.prefix(),
              level.hideIf()));
    }
    return dated;
  }

  static Optional<TimeUnit> periodOf(Level.Columns level) {
    return Optional.ofNullable(level.period())
        .or(() -> periodIn(level.name()))
        .or(() -> periodIn(level.key().column().name()));
  }

  /** The shortest that a name has: {@code year_month} is a month, and so is {@code month_date}. */
  public static Optional<TimeUnit> periodIn(String name) {
    List<String> words = Pattern.compile("[^a-z]+").splitAsStream(Labels.foldCase(name)).toList();
    return words.stream()
        .flatMap(word -> Stream.ofNullable(PERIOD_WORDS.get(word)))
        .max(Comparator.naturalOrder())
        .or(() -> Optional.of(TimeUnit.DAY).filter(unused -> words.contains("date")));
  }
}
