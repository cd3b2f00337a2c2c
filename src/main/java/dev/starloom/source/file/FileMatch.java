package dev.starloom.source.file;

import org.jspecify.annotations.Nullable;

/**
 * A file that was found, and the one in the ledger that it is.
 *
 * @param known null if it is new
 * @param stamp {@link SourceFile#stamp}, from before its content was checked
 * @param doubt why a feed without a key cannot tell whether its rows are new
 */
public record FileMatch(
    SourceFile file,
    State state,
    @Nullable KnownFile known,
    FileContent content,
    String stamp,
    @Nullable Doubt doubt) {

  /** Another file that may hold the same rows. */
  public sealed interface Doubt {}

  /** The file at this path has or had the same content. */
  public record Copy(String path) implements Doubt {}

  /** The file at this path arrived under the same dated name, and was moved away. */
  public record Namesake(String path) implements Doubt {}

  FileMatch doubting(Doubt other) {
    return new FileMatch(file, state, known, content, stamp, other);
  }

  /** How a file compares with what was read. */
  public enum State {
    NEW,
    SAME,
    CHANGED
  }
}
