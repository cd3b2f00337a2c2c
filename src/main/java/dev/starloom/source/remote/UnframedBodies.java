package dev.starloom.source.remote;

import dev.starloom.source.store.FetchedFile;
import dev.starloom.source.store.FileChecksum;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;

/**
 * Makes sure of a body that came with neither a length nor chunks. Its end is that of the
 * connection, so one that broke off looks whole.
 */
final class UnframedBodies {
  private UnframedBodies() {}

  /** Asks for the file again, with these headers. */
  interface Fetch {
    WebClient.Reply into(FetchedFile target, Map<String, String> headers) throws IOException;
  }

  /** Gzip's trailer shows a whole body as well as a length does. */
  static boolean showsItsEnd(WebClient.Reply reply) {
    return reply.header("Content-Length").isPresent()
        || reply.header("Transfer-Encoding").isPresent()
        || reply.isGzipped();
  }

  /**
   * Leaves a whole body in {@code longest}, or fails.
   *
   * @param first the answer whose body that has now
   * @param stated the size that {@code HEAD} gave, or 0
   */
  static void makeWhole(
      FetchedFile longest, WebClient.Reply first, long stated, Fetch fetch, Retries retries)
      throws IOException {
    if (stated > 0 && longest.size() == stated) {
      return;
    }
    FetchedFile copy = longest.another();
    boolean canPack =
        first.header("Vary").filter(names -> names.matches("(?i).*accept-encoding.*")).isPresent();
    long[] least = {stated};
    retries.run(
        () -> {
          WebClient.Reply reply =
              fetch.into(
                  copy,
                  canPack
                      ? Map.of("Accept-Encoding", "gzip")
                      : Map.of("Range", "bytes=" + longest.size() + "-"));
          if (reply.status() == 416) {
            return reply;
          }
          if (reply.status() == 206) {
            // That rest may be of a newer file, so it only shows that there is more.
            least[0] = longest.size() + 1;
            reply = fetch.into(copy, Map.of());
          }
          boolean isWhole =
              showsItsEnd(reply.requireOk())
                  || (copy.size() >= least[0] && endAlike(longest, copy));
          if (isWhole || copy.size() > longest.size()) {
            longest.takeFrom(copy);
          }
          if (!isWhole) {
            throw new Retries.PassingFault(
                "the server states no length, and its answer seems to break off",
                /* retryAfter= */ null);
          }
          return reply;
        });
  }

  /** A file that is made for each request may differ within its lines, as in a time. */
  private static boolean endAlike(FetchedFile one, FetchedFile other) throws IOException {
    long shared = Math.min(one.size(), other.size());
    return linesIn(one) == linesIn(other)
        && (one.size() == other.size() || !startOf(one, shared).equals(startOf(other, shared)));
  }

  private static FileChecksum startOf(FetchedFile file, long length) throws IOException {
    return FileChecksum.ofPrefix(file.named("The answer"), length);
  }

  private static long linesIn(FetchedFile file) throws IOException {
    long lines = 0;
    byte[] buffer = new byte[1 << 16];
    try (InputStream in = file.open(0)) {
      for (int length; (length = in.read(buffer)) >= 0; ) {
        for (int i = 0; i < length; i++) {
          lines += buffer[i] == '\n' ? 1 : 0;
        }
      }
    }
    return lines;
  }
}
