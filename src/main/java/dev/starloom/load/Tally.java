package dev.starloom.load;

import dev.starloom.project.Words;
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

  /** Notes a count, unless it is zero; the text starts with what is counted, in the singular. */
  public void note(long count, String text) {
    if (count > 0) {
      String[] nounAndRest = text.split(" ", 2);
      note(Words.count(count, nounAndRest[0]) + " " + nounAndRest[1]);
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
