package dev.starloom.source.format.nested;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Takes the rows that a {@link RecordCollector} makes. */
public interface RowTaker {
  /**
   * Takes the row of a record that starts at a line and a character of it.
   *
   * @param fault why the record is no row, if it is not
   */
  void take(long line, int character, @Nullable String fault, @Nullable String[] cells)
      throws IOException;
}
