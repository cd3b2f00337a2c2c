package dev.starloom.source.format;

import dev.starloom.project.spec.Source;
import dev.starloom.source.feed.FileMatch;
import dev.starloom.source.feed.LedgerEntry;
import dev.starloom.source.store.SourceFile;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/**
 * Tells a text file that is cut off within its last field, where nothing else shows it: the file
 * lacks the final line end that all of the source's earlier files had.
 */
public record FinalLineEndCheck(Source source, Map<String, String> state) {
  private static final String HABIT = "final_line_end";
  private static final String ALWAYS = "always";
  private static final String NOT_ALWAYS = "not always";

  /** Programs write in blocks of this size or more, so a smaller file was written at once. */
  private static final int BLOCK = 4096;

  /** Checks files, and notes how they end. */
  public void check(List<FileMatch> files) {
    String habit = state.get(HABIT);
    if (source.openEnded() || NOT_ALWAYS.equals(habit)) {
      return;
    }
    for (FileMatch match : files) {
      SourceFile file = match.file();
      LedgerEntry known = match.ledgerEntry();
      boolean hasShrunk = known != null && file.size() < known.content().size();
      if (file.isGzipped() || file.isInArchive()) {
        continue;
      }
      if (endsInLineEnd(file)) {
        state.putIfAbsent(HABIT, ALWAYS);
      } else if (habit != null && (file.size() >= BLOCK || hasShrunk)) {
        throw file.cutOff(
                "its last line has no line end, as all of "
                    + source.name()
                    + "'s earlier files had")
            .reworded(
                message -> message + " If it is whole, end that line, or set open_ended: true.");
      } else {
        state.put(HABIT, NOT_ALWAYS);
      }
    }
  }

  private static boolean endsInLineEnd(SourceFile file) {
    // NULs are the other halves of UTF-16's characters.
    return tailOf(file).matches("(?s)(.*[\\r\\n])?[ \\t\\x00\\x1A]*");
  }

  private static String tailOf(SourceFile file) {
    return new String(file.tail(64), StandardCharsets.ISO_8859_1);
  }
}
