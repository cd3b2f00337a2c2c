package dev.starloom.init.profile;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Knows the files of embedded databases by their first bytes. */
public final class DatabaseFiles {
  private DatabaseFiles() {}

  public static Optional<String> urlOf(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      String start = new String(in.readNBytes(16), StandardCharsets.ISO_8859_1);
      if (start.startsWith("SQLite format 3")) {
        return Optional.of("jdbc:sqlite:" + file);
      }
      return Optional.of("jdbc:duckdb:" + file).filter(url -> start.startsWith("DUCK@", 8));
    } catch (IOException unreadable) {
      // Reading it as a table will say why.
      return Optional.empty();
    }
  }
}
