package dev.starloom.source.typing;

import dev.starloom.error.Words;
import dev.starloom.source.value.CellTally;
import java.util.ArrayList;
import java.util.List;

/** Counts one read's times that are not stored exactly as they came. */
public final class InexactTimes {
  private long compressed;
  private long cut;

  public void add(CellTally tally) {
    compressed += tally.compressedTimes();
    cut += tally.cutTimes();
  }

  public void addCompressed(long times) {
    compressed += times;
  }

  /** For the run's step. */
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (compressed > 0) {
      notes.add(
          Words.count(compressed, "time")
              + " around the end of daylight saving, stored in order within the last minute"
              + " before the clocks went back");
    }
    if (cut > 0) {
      notes.add(Words.count(cut, "time") + " cut to the microsecond");
    }
    return notes;
  }
}
