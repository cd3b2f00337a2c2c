package dev.starloom.project;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table of measurements that refer to dimensions. */
public record Fact(
    @EntryName String name,
    @Doc(Docs.DESCRIPTION) @Nullable String description,
    @Doc("`transaction` (default), or a `periodic` or `accumulating` snapshot.")
        @Nullable Kind kind,
    @Doc(Docs.FROM) @Identifiers String from,
    @Doc(Docs.LOOKUPS) @Identifiers Map<String, Lookup> lookups,
    @Doc(Docs.DERIVE) @Identifiers Map<String, String> derive,
    @Doc(Docs.WHERE) @Nullable String where,
    @Doc("The grain. Without it, every row counts, copies too.") @Identifiers List<String> key,
    @Doc("The column whose time picks each reference's version; without it, the current one.")
        @Identifiers
        @Nullable String time,
    @Doc(Docs.REFERENCES) @Identifiers Map<String, Reference> references,
    @Doc("A list of columns; in a snapshot, names with functions such as `sum(amount)`.")
        @Nullable Measures measures,
    @Doc("Other columns to store.") @Identifiers List<String> attributes,
    @Doc("An accumulating snapshot's stages; each adds `<name>_at`.") @Identifiers
        Map<String, Milestone> milestones,
    @Doc("Columns for the time between two milestones.") @Identifiers Map<String, Lag> lags,
    @Doc("Fills a periodic snapshot's periods without activity.") @Nullable Carry carry,
    @Doc(
            "`update` (default) corrects rows in place; `append` only adds; `replace` mirrors the"
                + " input; `rolling` keeps a window.")
        @Nullable Style style,
    @Doc("The periods that a rolling fact keeps.") @Nullable Window window,
    @Doc("`true` numbers the rows in `<name without fact_>_sk`.") boolean surrogateKey,
    @Doc(Docs.CHECKS) Map<String, String> checks,
    @Doc(Docs.RENAMED) @Identifiers Map<String, String> renamed,
    @Doc(Docs.RENAMED_FROM) @Identifiers @Nullable String renamedFrom)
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
      @Doc("SQL that is true of the events of this stage.") String when,
      @Doc("Aggregates over those events.") @Identifiers Map<String, Aggregate> measures) {

    public String column() {
      return name + "_at";
    }
  }

  /** The time from one milestone to another. */
  public record Lag(
      @Doc("The earlier milestone.") @Identifiers String from,
      @Doc("The later milestone.") @Identifiers String to,
      @Doc("`days` (default) counts calendar days; the others count whole units passed.")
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
      @Doc("The key column that holds each period's date.") @Identifiers String period,
      @Doc("The length of a period.") Period every) {}

  /** The latest periods, counted back from the run's time. */
  public record Window(
      @Doc("How many periods to keep, the present one included.") Integer keep,
      @Doc("The length of a period.") Period period,
      @Doc("`true` drops older rows in every run; otherwise only `run --drop-expired` does.")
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
