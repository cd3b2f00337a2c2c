package dev.starloom.cube;

import dev.starloom.project.Column;
import dev.starloom.project.ColumnType;
import dev.starloom.project.Dimension;
import dev.starloom.project.Reference;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The hierarchies that a dimension has without being told. */
final class DefaultHierarchies {
  private static final Map<String, String> CALENDAR_LABELS =
      Map.ofEntries(
          Map.entry("full_date", "Date"),
          Map.entry("year_no", "Year"),
          Map.entry("sem_no", "Half"),
          Map.entry("qtr_no", "Quarter"),
          Map.entry("month_no", "Month Number"),
          Map.entry("month_name", "Month"),
          Map.entry("week_no", "Week"),
          Map.entry("day_no", "Day"),
          Map.entry("day_name", "Weekday"),
          Map.entry("iso_year_no", "ISO Year"),
          Map.entry("iso_week_no", "ISO Week"),
          Map.entry("iso_day_no", "ISO Weekday"),
          Map.entry("fiscal_year_no", "Fiscal Year"),
          Map.entry("fiscal_qtr_no", "Fiscal Quarter"),
          Map.entry("fiscal_month_no", "Fiscal Month"));

  private final Tables tables;
  private final CubeDimension dimension;
  private final Dimension.@Nullable Calendar calendar;

  DefaultHierarchies(Tables tables, CubeDimension dimension) {
    this.tables = tables;
    this.dimension = dimension;
    this.calendar = dimension.calendar().orElse(null);
  }

  /** A calendar's years down to its days, or a snowflake from its outermost table inwards. */
  Map<String, List<Level.Source>> natural() {
    Map<String, List<Level.Source>> found = new LinkedHashMap<>();
    String table = dimension.table().orElse(null);
    if (table != null && calendar != null) {
      found.put("Calendar", periods(table, "year_no", "qtr_no", "month_no"));
      if (hasFiscalYear()) {
        found.put("Fiscal", periods(table, "fiscal_year_no", "fiscal_qtr_no", "fiscal_month_no"));
      }
    } else if (table != null) {
      for (Reference parent : tables.references(table).values()) {
        List<Level.Source> levels = new ArrayList<>();
        climb(table, List.of(Hop.of(parent)), levels);
        entity(table, List.of(), dimension.name()).ifPresent(levels::add);
        if (levels.size() > 1) {
          found.put("By " + Labels.of(parent.role()), levels);
        }
      }
    }
    return found;
  }

  private boolean hasFiscalYear() {
    return calendar != null && Objects.requireNonNullElse(calendar.fiscalStartMonth(), 1) != 1;
  }

  private void climb(String start, List<Hop> hops, List<Level.Source> levels) {
    Hop last = hops.get(hops.size() - 1);
    tables.references(last.table()).values().stream()
        .map(Hop::of)
        .filter(hop -> !hops.contains(hop))
        .findFirst()
        .ifPresent(
            hop -> climb(start, Stream.concat(hops.stream(), Stream.of(hop)).toList(), levels));
    entity(start, hops, Labels.of(last.foreignKey().replaceFirst("_sk$", "")))
        .ifPresent(levels::add);
  }

  /** A table's rows as a level: by its key, and captioned by its name if it has one. */
  private Optional<Level.Source> entity(String start, List<Hop> hops, String name) {
    String table = Tables.endOf(start, hops);
    List<String> key = tables.dimension(table).key();
    if (key.size() != 1) {
      return Optional.empty();
    }
    Column keyColumn = Column.pick(tables.columns(table), key).get(0);
    Field caption =
        new Field(
            hops,
            tables.details(table).stream()
                .filter(column -> column.name().endsWith("name"))
                .findFirst()
                .orElse(keyColumn));
    return Optional.of(
        new Level.Source(name, new Field(hops, keyColumn), caption, caption, null, ""));
  }

  private List<Level.Source> periods(String table, String year, String quarter, String month) {
    Function<String, Field> field = column -> tables.field(table, column).orElseThrow();
    Field quarters = field.apply(quarter);
    Field months = field.apply(month);
    return LevelSources.withPeriods(
        List.of(
            LevelSources.plain("Year", field.apply(year)),
            new Level.Source("Quarter", quarters, quarters, quarters, null, "Q"),
            new Level.Source("Month", months, field.apply("month_name"), months, null, ""),
            LevelSources.plain("Date", field.apply("full_date"))),
        true);
  }

  /** One level for each column; a snowflake's outer tables are included. */
  List<Level.Source> attributes() {
    List<Field> fields = dimension.table().map(tables::reachable).orElseGet(this::factAttributes);
    List<Level.Source> levels = new ArrayList<>();
    for (Field field : fields) {
      String column = field.column().name();
      String name = Labels.of(column);
      boolean isRepeat = calendar != null && column.startsWith("fiscal_") && !hasFiscalYear();
      if (calendar != null) {
        name = CALENDAR_LABELS.getOrDefault(column, name);
      } else if (!field.hops().isEmpty()
          && Labels.find(levels, Level.Source::name, name).isPresent()) {
        // An outer table's key is already there as the column that refers to it.
        isRepeat = tables.dimension(Tables.endOf("", field.hops())).key().contains(column);
        name = Labels.of(field.toString());
      }
      if (!isRepeat && !(field.type() instanceof ColumnType.Native)) {
        Level.Source level = LevelSources.plain(name, field);
        boolean isPeriod =
            calendar != null && (column.equals("full_date") || column.equals("year_no"));
        levels.addAll(LevelSources.withPeriods(List.of(level), isPeriod));
      }
    }
    return levels;
  }

  private List<Field> factAttributes() {
    Star star = dimension.stars().iterator().next();
    List<String> attributes = tables.fact(star.fact()).attributes();
    return star.details().stream()
        .filter(column -> attributes.contains(column.name()))
        .map(Field::of)
        .toList();
  }
}
