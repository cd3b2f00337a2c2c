package dev.starloom.engine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * How a load gets a warehouse file from processes that keep it open for reading. Each side leaves a
 * note in a folder beside the file and keeps it fresh, so that a killed process's note soon
 * expires.
 */
final class Handover {
  private static final Duration FRESH = Duration.ofSeconds(5);
  private static final Duration RENEWAL = Duration.ofMillis(500);

  /** Longer than a query may usually run. */
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(3);

  private final Path folder;
  private final Path wanted;
  private final Path lent;
  private Instant renewed = Instant.MIN;

  Handover(Path file) {
    this.folder = file.resolveSibling(file.getFileName() + ".readers");
    this.wanted = folder.resolve("wanted");
    this.lent = folder.resolve("lent-" + UUID.randomUUID());
  }

  /** Asks readers to let go, waits until they have, and keeps them off while the file is opened. */
  <T> T takeFromReaders(Supplier<T> opening) {
    Instant end = Instant.now().plus(LONGEST_WAIT);
    try {
      renew(wanted);
      while (isLent() && Instant.now().isBefore(end)) {
        Thread.sleep(10);
        renew(wanted);
      }
      return opening.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Warehouses.busy("a reader").causedBy(e);
    } finally {
      remove(wanted);
    }
  }

  boolean isWanted() {
    return isFresh(wanted);
  }

  void markLent() {
    renew(lent);
  }

  void markReturned() {
    remove(lent);
  }

  private boolean isLent() {
    java.io.File[] notes =
        Objects.requireNonNullElse(folder.toFile().listFiles(), new java.io.File[0]);
    boolean isLent = false;
    for (java.io.File file : notes) {
      Path note = file.toPath();
      if (!isFresh(note)) {
        remove(note);
      }
      isLent |= !note.equals(wanted) && isFresh(note);
    }
    return isLent;
  }

  private static boolean isFresh(Path note) {
    return Math.abs(System.currentTimeMillis() - note.toFile().lastModified()) < FRESH.toMillis();
  }

  private void renew(Path note) {
    // Another process may remove the empty folder between its making and the note.
 for (int attempt = 0; attempt < 3 && Instant.now().isAfter(renewed.plus(RENEWAL)); attempt++) {
try {
        Files.createDirectories(folder);
        Files.writeString(note, Warehouses.describeHolder());
        renewed = Instant.now();
      } catch (IOException readOnly) {
        // Without the note, the file's lock still keeps a load and a reader apart.
      }
    }
  }

  private void remove(Path note) {
    renewed = Instant.MIN;
    try {
      Files.deleteIfExists(note);
      Files.deleteIfExists(folder);
    } catch (IOException inUse) {
      // Another process has a note there, and removes the folder in its turn.
    }
  }
}
