package dev.starloom.load;

import java.util.ArrayList;
import java.util.List;

/** What one step did, counted as it goes. */
public final class Tally {
  private long read;
  private long inserted;
  private long updated;
  private long deleted;
  private final List<String> notes = new ArrayList<>();

  public void addRead(long rows) {
    read += rows;
  }

  public void addWritten(long newRows, long changedRows, long goneRows) {
    inserted += newRows;
    updated += changedRows;
    deleted += goneRows;
  }

  public void note(String text) {
    notes.add(text);
  }

  /** Notes a count, unless it is zero; the text follows the number. */
  public void note(long count, String text) {
    if (count > 0) {
      note(count + " " + text);
    }
  }

  public long read() {
    return read;
  }

  public long inserted() {
    return inserted;
  }

  public long updated() {
    return updated;
  }

  public long deleted() {
    return deleted;
  }

  public List<String> notes() {
    return List.copyOf(notes);
  }
}
