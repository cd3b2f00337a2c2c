package dev.starloom.source.file;

import org.jspecify.annotations.Nullable;

/**
 * A file that was found, and the one in the ledger that it is.
 *
 * @param known null if it is new
 * @param stamp {@link SourceFile#stamp}, from before its content was checked
 * @param copyOf in a feed without a key, the path of another file that has or had the same content
 */
public record FileMatch(
    SourceFile file,
    State state,
    @Nullable KnownFile known,
    FileContent content,
    String stamp,
    @Nullable String copyOf) {

  /** How a file compares with what was read. */
  public enum State {
    NEW,
    SAME,
    CHANGED
  }
}
