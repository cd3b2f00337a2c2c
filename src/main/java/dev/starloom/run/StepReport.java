package dev.starloom.run;

import dev.starloom.load.StepMetrics;
import dev.starloom.load.StepMetrics.RowOutcome;
import dev.starloom.source.SourceBatch;
import dev.starloom.source.typing.DroppedDuplicates;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one step of a run did. Each row that it read is loaded, unchanged, rejected, merged,
 * superseded or filtered; {@code inserted}, {@code updated} and {@code deleted} count stored rows.
 */
public record StepReport(
    String name,
    String kind,
    Status status,
    long read,
    long inserted,
    long updated,
    long unchanged,
    long deleted,
    long rejected,
    long merged,
    long superseded,
    long filtered,
    long loaded,
    long millis,
    List<String> notes,
    @Nullable String error) {

  /** The counts' names, in the order of {@link #counts}. */
  public static final List<String> COUNTS =
      List.of(
          "read",
          "inserted",
          "updated",
          "unchanged",
          "deleted",
          "rejected",
          "merged",
          "superseded",
          "filtered",
          "loaded");

  /** A step's report from what it counted and, for a source, what its read did. */
  public static StepReport of(
      String name,
      String kind,
      Status status,
      @Nullable SourceBatch batch,
      StepMetrics metrics,
      long millis,
      @Nullable String error) {
    DroppedDuplicates duplicates =
        batch == null ? DroppedDuplicates.NONE : batch.typed().duplicates();
    return new StepReport(
        name,
        kind,
        status,
        (batch == null ? 0 : batch.typed().rowsRead()) + metrics.read(),
        metrics.inserted(),
        metrics.updated(),
        metrics.rows(RowOutcome.UNCHANGED),
        metrics.deleted(),
        batch == null ? 0 : batch.typed().rejected(),
        duplicates.copies() + metrics.rows(RowOutcome.MERGED),
        duplicates.superseded() + metrics.rows(RowOutcome.SUPERSEDED),
        metrics.rows(RowOutcome.FILTERED),
        metrics.rows(RowOutcome.LOADED),
        millis,
        Stream.concat(
                batch == null ? Stream.empty() : batch.notes().stream(), metrics.notes().stream())
            .toList(),
        error);
  }

  public List<Long> counts() {
    return List.of(
        read,
        inserted,
        updated,
        unchanged,
        deleted,
        rejected,
        merged,
        superseded,
        filtered,
        loaded);
  }

  /** Each row that was read has one outcome, unless others have changed the table. */
  public StepReport notingUnaccountedRows() {
    if (read == loaded + unchanged + rejected + merged + superseded + filtered) {
      return this;
    }
    String note =
        "its counts do not add up, as when a table was changed by hand: run `starloom check`";
    return new StepReport(
        name,
        kind,
        status,
        read,
        inserted,
        updated,
        unchanged,
        deleted,
        rejected,
        merged,
        superseded,
        filtered,
        loaded,
        millis,
        Stream.concat(notes.stream(), Stream.of(note)).toList(),
        error);
  }

  /** How a step ended. */
  public enum Status {
    SUCCEEDED,
    /** A check that does not hold, and lets the run go on. The step's error says what it found. */
    WARNED,
    FAILED,
    /** Left out or rolled back, because of another step's failure. */
    SKIPPED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
