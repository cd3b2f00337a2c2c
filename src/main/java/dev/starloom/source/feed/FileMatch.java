package dev.starloom.source.feed;

import dev.starloom.source.store.FileChecksum;
import dev.starloom.source.store.SourceFile;
import org.jspecify.annotations.Nullable;

/**
 * A file that was found, and the one in the ledger that it is.
 *
 * @param ledgerEntry null if it is new
 * @param version {@link SourceFile#version}, from before its content was checked
 * @param possibleDuplicate why a feed without a key cannot tell whether its rows are new
 */
public record FileMatch(
    SourceFile file,
    State state,
    @Nullable LedgerEntry ledgerEntry,
    FileChecksum content,
    String version,
    @Nullable PossibleDuplicate possibleDuplicate) {

  /** Another file that may hold the same rows. */
  public sealed interface PossibleDuplicate {}

  /** The file at this path has or had the same content. */
  public record SameContent(String path) implements PossibleDuplicate {}

  /** The same, in a folder that names another value of a column, which the file may have itself. */
  public record OtherPartition(String path) implements PossibleDuplicate {}

  /** The file at this path arrived under the same dated name, and was moved away. */
  public record SameName(String path) implements PossibleDuplicate {}

  /** The file at this path was loaded from the same partition's folder, and is gone. */
  public record SamePartition(String path) implements PossibleDuplicate {}

  FileMatch withPossibleDuplicate(PossibleDuplicate other) {
    return new FileMatch(file, state, ledgerEntry, content, version, other);
  }

  /** How a file compares with what was read. */
  public enum State {
    NEW,
    SAME,
    CHANGED
  }
}
