package dev.starloom.run;

import dev.starloom.load.Tally;
import dev.starloom.load.Tally.Fate;
import dev.starloom.source.Batch;
import dev.starloom.source.typing.Repeats;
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
  static StepReport of(
      String name,
      String kind,
      Status status,
      @Nullable Batch batch,
      Tally tally,
      long millis,
      @Nullable String error) {
    Repeats repeats = batch == null ? Repeats.NONE : batch.repeats();
    return new StepReport(
        name,
        kind,
        status,
        (batch == null ? 0 : batch.read()) + tally.read(),
        tally.inserted(),
        tally.updated(),
        tally.rows(Fate.UNCHANGED),
        tally.deleted(),
        batch == null ? 0 : batch.rejected(),
        repeats.copies() + tally.rows(Fate.MERGED),
        repeats.superseded() + tally.rows(Fate.SUPERSEDED),
        tally.rows(Fate.FILTERED),
        tally.rows(Fate.LOADED),
        millis,
        Stream.concat(
                batch == null ? Stream.empty() : batch.notes().stream(), tally.notes().stream())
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

  /**
   * The rows that were read and have no fate. Only a table that others changed should leave any.
   */
  long unexplained() {
    return read - loaded - unchanged - rejected - merged - superseded - filtered;
  }

  /** How a step ended. */
  public enum Status {
    SUCCEEDED,
    FAILED,
    /** Left out or rolled back, because of another step's failure. */
    SKIPPED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
