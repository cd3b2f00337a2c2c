package dev.starloom.project.spec;

import static java.util.Objects.requireNonNull;

import dev.starloom.project.scalar.Aggregate;
import dev.starloom.project.yaml.Affects;
import dev.starloom.project.yaml.Affects.Exemption;
import dev.starloom.project.yaml.Doc;
import dev.starloom.project.yaml.Effect;
import dev.starloom.project.yaml.EntryName;
import dev.starloom.project.yaml.Identifiers;
import dev.starloom.project.yaml.OneOf;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table of measurements that refer to dimensions. */
public record Fact(
    @EntryName String name,
    @Doc(SharedDocs.DESCRIPTION) @Affects(Effect.NOTHING) @Nullable String description,
    @Doc("`transaction` (default), or a `periodic` or `accumulating` snapshot.")
        @Affects(Effect.LAYOUT)
        @Nullable Kind kind,
    @Doc(SharedDocs.FROM) @Affects(Effect.LAYOUT) @Identifiers String from,
    @Doc(SharedDocs.LOOKUPS) @Affects(Effect.LAYOUT) @Identifiers Map<String, Lookup> lookups,
    @Doc(SharedDocs.DERIVE) @Affects(Effect.LAYOUT) @Identifiers Map<String, String> derive,
    @Doc(SharedDocs.WHERE) @Affects(Effect.LAYOUT) @Nullable String where,
    @Doc(SharedDocs.RETEST) @Affects(Effect.EACH_RUN) @Nullable Boolean retest,
    @Doc(
            "The grain: the columns that identify a row. Without it, every row is loaded,"
                + " duplicates too.")
        @Affects(Effect.LAYOUT)
        @Identifiers
        List<String> key,
    @Doc(
            "The column with the time of the fact. References point at the version that was"
                + " valid then; without it, at the current one.")
        @Affects(Effect.LAYOUT)
        @Identifiers
        @Nullable String time,
    @Doc(SharedDocs.REFERENCES) @Affects(Effect.LAYOUT) @Identifiers
        Map<String, Reference> references,
    @Doc("A list of columns; in a snapshot, names with functions such as `sum(amount)`.")
        @Affects(Effect.LAYOUT)
        @Nullable Measures measures,
    @Doc("Other columns to store, such as degenerate dimensions.")
        @Affects(Effect.LAYOUT)
        @Identifiers
        List<String> attributes,
    @Doc("An accumulating snapshot's milestones; each adds the column `<name>_at`.")
        @Affects(Effect.LAYOUT)
        @Identifiers
        Map<String, Milestone> milestones,
    @Doc("Columns for the time between two milestones.") @Affects(Effect.LAYOUT) @Identifiers
        Map<String, Lag> lags,
    @Doc(
            "Gives a periodic snapshot rows for periods without activity, with balances"
                + " carried forward.")
        @Affects(Effect.LAYOUT)
        @Nullable Carry carry,
    @Doc(
            "`update` (default) merges on the key; `append` only inserts; `replace` keeps"
                + " exactly what the latest read has; `rolling` keeps a window of periods.")
        @Affects(value = Effect.RETENTION, unless = Exemption.WAS_NOT_APPEND)
        @Nullable Style style,
    @Doc("The periods that a rolling fact keeps.") @Affects(Effect.RETENTION)
        @Nullable Window window,
    @Doc("`true` gives the fact a surrogate key of its own, such as `sale_sk` in" + " `fact_sale`.")
        @Affects(Effect.LAYOUT)
        boolean surrogateKey,
    @Doc(SharedDocs.CHECKS) @Affects(Effect.NOTHING) Map<String, String> checks,
    @Doc(SharedDocs.RENAMED) @Affects(Effect.LAYOUT) @Identifiers Map<String, String> renamed,
    @Doc(SharedDocs.RENAMED_FROM) @Affects(Effect.LAYOUT) @Identifiers @Nullable String renamedFrom)
    implements Model {

  /** What one row stands for. */
  public enum Kind {
    TRANSACTION,
    PERIODIC,
    ACCUMULATING
  }

  /** How a load treats the rows already stored. */
  public enum Style {
    UPDATE,
    APPEND,
    REPLACE,
    ROLLING
  }

  /** Columns stored as they are, or aggregates of a snapshot. */
  @OneOf
  public record Measures(
      @Identifiers List<String> columns, @Identifiers Map<String, Aggregate> aggregates) {}

  /** A stage that a process reaches. */
  public record Milestone(
      @EntryName String name,
      @Doc("An SQL condition for the events that mark this milestone.") @Affects(Effect.LAYOUT)
          @Nullable String when,
      @Doc("The column with the time at which it was reached. Default: the fact's `time`.")
          @Affects(Effect.LAYOUT)
          @Identifiers
          @Nullable String at,
      @Doc("Aggregates over those events.") @Affects(Effect.LAYOUT) @Identifiers
          Map<String, Aggregate> measures) {

    public String column() {
      return name + "_at";
    }

    /** The input's column with its time. */
    public String timeIn(Fact fact) {
      return requireNonNull(at == null ? fact.time() : at);
    }

    /** SQL that is true of the input's rows that have reached it. */
    public String condition() {
      return when == null
          ? '"' + requireNonNull(at).replace("\"", "\"\"") + "\" is not null"
          : when;
    }
  }

  /** The time from one milestone to another. */
  public record Lag(
      @Doc("The earlier milestone.") @Affects(Effect.LAYOUT) @Identifiers String from,
      @Doc("The later milestone.") @Affects(Effect.LAYOUT) @Identifiers String to,
      @Doc("`days` (default) counts calendar days; the others count whole units passed.")
          @Affects(Effect.LAYOUT)
          @Nullable Unit unit) {

    /** What a lag counts. */
    public enum Unit {
      DAYS,
      HOURS,
      MINUTES,
      SECONDS
    }
  }

  /** Rows for periods without activity. */
  public record Carry(
      @Doc("The key column that holds each period's date.") @Affects(Effect.LAYOUT) @Identifiers
          String period,
      @Doc("The length of a period.") @Affects(Effect.LAYOUT) Period every) {}

  /** The latest periods, counted back from the run's time. */
  public record Window(
      @Doc("How many periods to keep, the present one included.")
          @Affects(
              value = Effect.RETENTION,
              unless = {Exemption.NOTHING_EXPIRED, Exemption.LOWERED})
          Integer keep,
      @Doc("The length of a period.")
          @Affects(value = Effect.RETENTION, unless = Exemption.NOTHING_EXPIRED)
          Period period,
      @Doc("`true` drops older rows in every run; otherwise only `run --drop-expired` does.")
          @Affects(Effect.EACH_RUN)
          boolean drop) {}

  public boolean isSnapshot() {
    return kind == Kind.PERIODIC || kind == Kind.ACCUMULATING;
  }

  public List<String> measureColumns() {
    return measures == null ? List.of() : measures.columns();
  }

  public Map<String, Aggregate> aggregates() {
    return measures == null ? Map.of() : measures.aggregates();
  }

  public static String surrogateKeyOf(String fact) {
    return fact.replaceFirst("^fact_", "") + "_sk";
  }
}
