package dev.starloom.run;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What one step of a run did. */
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
    long millis,
    List<String> notes,
    @Nullable String error) {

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
