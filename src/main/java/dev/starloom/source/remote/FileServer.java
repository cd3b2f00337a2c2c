package dev.starloom.source.remote;

import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.source.store.FetchedFile;
import dev.starloom.source.store.FilePattern;
import java.io.IOException;
import java.util.Optional;
import java.util.function.BiConsumer;

/** One protocol's way to find and fetch files. Safe for several threads. */
interface FileServer extends AutoCloseable {
  /**
   * A file as the server describes it.
   *
   * @param modified in nanoseconds since 1970
   * @param version see {@link dev.starloom.source.store.FileStore.Handle#version}
   */
  record Entry(long size, long modified, String version, Download download) {}

  /** Writes a file's bytes to this machine. */
  interface Download {
    void to(FetchedFile target) throws IOException;
  }

  /** The file at exactly this URL, if there is one. */
  Optional<Entry> find(RemoteUrl file) throws IOException;

  /** Gives each file that a pattern might take, with its path below the pattern's folder. */
  void walk(RemoteUrl folder, FilePattern pattern, BiConsumer<String, Entry> found)
      throws IOException;

  boolean hasFolder(RemoteUrl folder) throws IOException;

  /** How many files it is worth fetching at once. */
  int concurrency();

  @Override
  default void close() {}
}
