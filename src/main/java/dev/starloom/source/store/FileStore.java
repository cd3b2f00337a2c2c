package dev.starloom.source.store;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A place that holds a project's input files. Feeds and readers get their files only through this,
 * so they do not know where those lie.
 */
public interface FileStore {
  /** What a weak version starts with. */
  String WEAK = "~";

  /**
   * Whether a version stays the same if the file is overwritten and given its old size and time.
   */
  static boolean isWeak(String version) {
    return version.startsWith(WEAK);
  }

  /**
   * The files that a name or a glob matches, in name order. A glob skips hidden files, unfinished
   * uploads and spreadsheets' lock files.
   */
  List<SourceFile> list(String pattern);

  /**
   * The folder that a pattern's files would be in, as a message names it, if there is none such.
   */
  Optional<String> missingFolderOf(String pattern);

  /** What patterns are relative to, as a message names it. */
  String location();

  /** The store's hold on one file that it has listed. */
  interface Handle {
    /** The bytes as they are stored, from an offset on. */
    InputStream open(long offset) throws IOException;

    /**
     * A text that changes whenever the file is written, even if its size and time are put back,
     * unless it {@link FileStore#isWeak}. It is empty if the store cannot tell.
     */
    String version() throws IOException;

    /** Whether it still has the size and time with which it was listed. */
    boolean isAsListed() throws IOException;

    /** The file on this machine, for a reader that takes no stream, such as DuckDB. */
    Path localPath();

    /** Says that it will be opened soon, so that a store can fetch several files at once. */
    default void prefetch() {}

    /** Whether its bytes must come from another machine. */
    default boolean isRemote() {
      return false;
    }

    /**
     * Whether it is in an object store, where to move a file is to copy it. It then gets a new
     * time, and keeps its version.
     */
    default boolean isObject() {
      return false;
    }
  }
}
