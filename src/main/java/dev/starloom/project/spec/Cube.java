package dev.starloom.project.spec;

import static java.util.Objects.requireNonNull;

import dev.starloom.project.yaml.Doc;
import dev.starloom.project.yaml.EntryName;
import dev.starloom.project.yaml.Identifiers;
import dev.starloom.project.yaml.OneOf;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Measures and hierarchies over one or more facts, for MDX and Excel. */
public record Cube(
    @EntryName String name,
    @Doc(SharedDocs.DESCRIPTION) @Nullable String description,
    @Doc("Facts that get default measures, unless `measures` has some for them.") @Identifiers
        List<String> facts,
    @Doc("What is counted and added up. The first is the default measure.")
        Map<String, MeasureSpec> measures,
    @Doc(
            "What the measures can be grouped and filtered by. Default: every reference and"
                + " attribute of the facts.")
        Map<String, DimensionSpec> dimensions,
    @Doc("Calculated members of other hierarchies than the measures, by their MDX names.")
        Map<String, CalculatedMemberSpec> members,
    @Doc("Named sets, each an MDX expression.") Map<String, String> sets,
    @Doc("Key performance indicators: values with a goal, a status and a trend.")
        Map<String, KpiSpec> kpis,
    @Doc("Aggregates to keep, each a list of levels such as `Date.Calendar.Month`.")
        Map<String, List<String>> aggregates,
    @Doc("`false` keeps only the aggregates that are declared.") @Nullable Boolean autoAggregates) {

  /** One function of a fact's column, another measure over other periods, or a formula. */
  public record MeasureSpec(
      @EntryName String name,
      @Doc(SharedDocs.DESCRIPTION) @Nullable String description,
      @Doc("The fact that it reads.") @Identifiers @Nullable String fact,
      @Doc("A column to add up.") @Identifiers @Nullable String sum,
      @Doc("A column whose values are counted, or `\"*\"` for rows.") @Identifiers
          @Nullable String count,
      @Doc("A column whose least value is taken.") @Identifiers @Nullable String min,
      @Doc("A column whose greatest value is taken.") @Identifiers @Nullable String max,
      @Doc("A column to average.") @Identifiers @Nullable String avg,
      @Doc("A column, or `role.column`, whose different values are counted.") @Identifiers
          @Nullable String distinctCount,
      @Doc(
              "A column with a balance (semi-additive): each account's last value in the period"
                  + " is added up.")
          @Identifiers
          @Nullable String last,
      @Doc("The same with each account's first value: an opening balance.") @Identifiers
          @Nullable String first,
      @Doc("A column with a balance: its totals at each time in the period are averaged.")
          @Identifiers
          @Nullable String avgOverTime,
      @Doc(
              "For a balance, the columns that identify an account. Default: the fact's key"
                  + " without its time.")
          @Identifiers
          List<String> per,
      @Doc("An SQL condition on the fact's columns, or on `role.column`. Only those rows count.")
          @Nullable String where,
      @Doc("An MDX expression.") @Nullable String formula,
      @Doc("For a time measure, the measure that it takes from other periods.") @Nullable String of,
      @Doc(
              "With `of`: its value since the start of the `year`, `half`, `quarter`, `month` or `week`.")
          @Nullable String toDate,
      @Doc("With `of`: its value so much earlier, such as `year` or `2 months`.")
          @Nullable String prior,
      @Doc("With `of`: its value less the one so much earlier.") @Nullable String change,
      @Doc("With `of`: that change as a share of the earlier value.") @Nullable String growth,
      @Doc("With `of`: its value over the latest periods, such as `3 months`.")
          @Nullable String rolling,
      @Doc(
              "With `of`: the dimension to follow. Default: the first calendar that the cell has a period of.")
          @Nullable String along,
      @Doc("A format string such as `#,##0.00`.") @Nullable String format,
      @Doc("Its display folder in field lists. A backslash nests folders.") @Nullable String folder,
      @Doc("`true` keeps it out of field lists; formulas can still use it.") boolean hidden) {

    /** The time settings that are written, each with its periods. A time measure has one. */
    public Map<TimeCalculation.Kind, String> timeSettings() {
      return written(TimeCalculation.Kind.values(), toDate, prior, change, growth, rolling);
    }

    /** The functions that are written, each with its column. A valid measure has one at most. */
    public Map<Rollup, String> functions() {
      return written(
          Rollup.values(), sum, count, min, max, avg, distinctCount, last, first, avgOverTime);
    }

    private static <K> Map<K, String> written(K[] settings, @Nullable String... values) {
      Map<K, String> written = new LinkedHashMap<>();
      for (int i = 0; i < settings.length; i++) {
        String value = values[i];
        if (value != null) {
          written.put(settings[i], value);
        }
      }
      return written;
    }
  }

  /** How a measure's rows become one value. */
  public enum Rollup {
    SUM,
    COUNT,
    MIN,
    MAX,
    AVG,
    DISTINCT_COUNT,
    LAST,
    FIRST,
    AVG_OVER_TIME;

    /** Whether it adds up across accounts, but not over time. */
    public boolean isBalance() {
      return this == LAST || this == FIRST || this == AVG_OVER_TIME;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A dimension table in one role, or the facts' own columns. */
  public record DimensionSpec(
      @EntryName String name,
      @Doc(SharedDocs.DESCRIPTION) @Nullable String description,
      @Doc(
              "The name of the facts' reference to use, or a snowflake path such as"
                  + " `account.branch`. Without it, levels are the facts' own columns.")
          @Identifiers
          @Nullable String role,
      @Doc("For facts whose reference has another name than `role`: `{fact: its_reference}`.")
          @Identifiers
          Map<String, String> roles,
      @Doc(
              "A bridge whose group the role leads to. The dimension is then the bridge's members (many-to-many), and levels are their table's columns.")
          @Identifiers
          @Nullable String bridge,
      @Doc(
              "`true` gives each member of the bridge its weight's share of a fact. Default: all of it.")
          boolean allocate,
      @Doc(
              "The period that each row of a fact stands for, as `{fact: period}`. Default:"
                  + " inferred from its columns.")
          @Identifiers
          Map<String, RowPeriod> grain,
      @Doc("Each hierarchy's levels, from the top down.")
          Map<String, Map<String, LevelEntry>> hierarchies,
      @Doc("Hierarchies in which each row names its parent, as staff name their managers.")
          Map<String, ParentChildSpec> parentChild,
      @Doc(
              "Attribute relationships, as `{column: [the columns that it determines]}`. With them, a"
                  + " formula that moves one hierarchy moves the others, as in Analysis Services.")
          @Identifiers
          Map<String, List<String>> relationships,
      @Doc("Columns that get no hierarchy of their own; `\"*\"` means all.") @Identifiers
          List<String> hide) {}

  /** A tree of any depth, made of a dimension's current rows. */
  public record ParentChildSpec(
      @EntryName String name,
      @Doc("The column that holds the parent's business key.") @Identifiers String parent,
      @Doc("The column that people see. Default: the business key.") @Identifiers
          @Nullable String caption,
      @Doc("The column that siblings are sorted by. Default: the caption.") @Identifiers
          @Nullable String orderBy,
      @Doc(
              "A column that says how a member counts in its parent's sums: `+` adds it, `-` subtracts it, and `~` leaves it out.")
          @Identifiers
          @Nullable String sign) {}

  /** When a ragged hierarchy skips a level's member. */
  public enum HideIf {
    EMPTY,
    SAME_AS_PARENT
  }

  /** A level, written as its column or in full. */
  @OneOf
  public record LevelEntry(@Identifiers @Nullable String column, @Nullable LevelSpec inFull) {
    public LevelSpec level() {
      return inFull != null
          ? inFull
          : new LevelSpec(requireNonNull(column), null, null, null, null, Map.of());
    }
  }

  /** The members at one depth of a hierarchy. */
  public record LevelSpec(
      @Doc("The level's key column. `role.column` takes it from a snowflaked table.") @Identifiers
          String column,
      @Doc("The column that people see.") @Identifiers @Nullable String caption,
      @Doc("The column that members are sorted by.") @Identifiers @Nullable String orderBy,
      @Doc(
              "The kind of period that the level's members are. Default: inferred from the"
                  + " level's name or column.")
          @Nullable TimeUnit period,
      @Doc(
              "Skips a member whose caption is empty, or is its parent's, and shows its children in its place (a ragged hierarchy).")
          @Nullable HideIf hideIf,
      @Doc("Member properties: columns that describe each member, as `{Name: column}`.")
          Map<String, String> properties) {}

  /** What the time functions take a level for. */
  public enum TimeUnit {
    YEAR,
    HALF,
    QUARTER,
    MONTH,
    WEEK,
    DAY;

    /** Zero for what is shorter than a month. */
    public int months() {
      return switch (this) {
        case YEAR -> 12;
        case HALF -> 6;
        case QUARTER -> 3;
        case MONTH -> 1;
        case WEEK, DAY -> 0;
      };
    }
  }

  /** The period that a fact's row stands for. */
  public enum RowPeriod {
    YEAR(TimeUnit.YEAR),
    HALF(TimeUnit.HALF),
    QUARTER(TimeUnit.QUARTER),
    MONTH(TimeUnit.MONTH),
    WEEK(TimeUnit.WEEK),
    DAY(TimeUnit.DAY),
    FISCAL_YEAR(TimeUnit.YEAR),
    FISCAL_HALF(TimeUnit.HALF),
    FISCAL_QUARTER(TimeUnit.QUARTER);

    private final TimeUnit unit;

    RowPeriod(TimeUnit unit) {
      this.unit = unit;
    }

    public static RowPeriod of(TimeUnit unit) {
      return valueOf(unit.name());
    }

    public TimeUnit unit() {
      return unit;
    }

    /** The same, counted from the start of the fiscal year. */
    public RowPeriod fiscal() {
      return switch (unit) {
        case YEAR -> FISCAL_YEAR;
        case HALF -> FISCAL_HALF;
        case QUARTER -> FISCAL_QUARTER;
        case MONTH, WEEK, DAY -> this;
      };
    }

    public boolean isFiscal() {
      return this != of(unit);
    }
  }

  /** A member whose cells come from a formula. */
  public record CalculatedMemberSpec(
      @EntryName String name,
      @Doc("An MDX expression.") String formula,
      @Doc("A format string.") @Nullable String format,
      @Doc(
              "If several formulas apply to one cell, the one with the highest number is"
                  + " applied last. Default 0.")
          @Nullable Integer solveOrder) {}

  /** A value, and how it stands against its goal. */
  public record KpiSpec(
      @EntryName String name,
      @Doc(SharedDocs.DESCRIPTION) @Nullable String description,
      @Doc("An MDX expression for what is measured, such as a measure's name.") String value,
      @Doc("An MDX expression for what the value should be.") @Nullable String goal,
      @Doc("An MDX expression from -1 (bad) through 0 to 1 (good).") @Nullable String status,
      @Doc("An MDX expression from -1 (getting worse) through 0 to 1 (getting better).")
          @Nullable String trend,
      @Doc("A format string for a value or a goal that is not just a measure's name.")
          @Nullable String format,
      @Doc("Its display folder in field lists. A backslash nests folders.")
          @Nullable String folder) {}

  /** The facts that are listed or that a measure reads. */
  public List<String> allFacts() {
    return Stream.concat(
            measures.values().stream().flatMap(measure -> Stream.ofNullable(measure.fact())),
            facts.stream())
        .distinct()
        .toList();
  }
}
