package dev.starloom.source.store;

import dev.starloom.engine.ScratchDatabase;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/**
 * A file as its {@link FileStore} listed it. A gzipped one is unpacked as it is read.
 *
 * @param name relative to the project, with forward slashes
 * @param modified in nanoseconds since 1970
 */
public record SourceFile(String name, long size, long modified, FileStore.Handle handle) {
  /** Deflate's own best is about 1,030 to 1, which only a file of one repeated byte nears. */
  private static final int MOST_UNPACKED_PER_BYTE = 500;

  private static final long ALWAYS_UNPACKED = 100 << 20;
  private static final Pattern ROTATION = Pattern.compile("(\\.[a-zA-Z]+)\\.[1-9]\\d?$");

  public boolean isGzipped() {
    return isGzipped(name);
  }

  public boolean isInArchive() {
    return handle instanceof ZipMember;
  }

  public static boolean isGzipped(String name) {
    return name.toLowerCase(Locale.ROOT).endsWith(".gz");
  }

  public static String withoutGzipEnding(String name) {
    return isGzipped(name) ? name.substring(0, name.length() - ".gz".length()) : name;
  }

  /**
   * A name without its folders, {@code .gz}, and the number of a rotation such as {@code .csv.1}.
   */
  public static String baseName(String name) {
    return ROTATION
        .matcher(withoutGzipEnding(name.substring(name.lastIndexOf('/') + 1)))
        .replaceFirst("$1");
  }

  /** Whether a name has digits enough to tell one day's file from another's. */
  public static boolean isDatedName(String name) {
    return baseName(name).chars().filter(Character::isDigit).count() >= 4;
  }

  /** The file, to be read without unpacking. */
  public SourceFile asStored() {
    return new SourceFile(withoutGzipEnding(name), size, modified, handle);
  }

  /** See {@link FileStore.Handle#version}. */
  public String version() {
    try {
      return handle.version();
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** Fails if it is no longer as it was found, since part of it may have been missed. */
  public void requireUnchanged() {
    try {
      if (!handle.isAsListed()) {
        throw Failure.of(
            ErrorCode.FILE_IN_MOTION,
            name + " changed while it was being read. Run again once it is complete.");
      }
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** In lower case, without {@code .gz}. */
  public String extension() {
    return extensionOf(name);
  }

  public static String extensionOf(String name) {
    String plain = withoutGzipEnding(name).toLowerCase(Locale.ROOT);
    return plain.substring(plain.lastIndexOf('.') + 1);
  }

  /** Its last bytes as they are stored, up to so many. */
  public byte[] tail(int length) {
    try (InputStream in = handle.open(Math.max(0, size - length))) {
      return in.readNBytes(length);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** The unpacked bytes. */
  public InputStream open() throws IOException {
    InputStream in = handle.open(0);
    try {
      return isGzipped()
          ? withUnpackLimit(new GZIPInputStream(new BufferedInputStream(in), 1 << 16))
          : in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  /** Refuses what unpacks to far more than real data does. */
  public InputStream withUnpackLimit(InputStream unpacked) {
    return new FilterInputStream(unpacked) {
      private long left = mostUnpacked();

      @Override
      public int read(byte[] into, int start, int length) throws IOException {
        int count = super.read(into, start, length);
        left -= count;
        if (left < 0) {
          throw unpacksTooFar();
        }
        return count;
      }
    };
  }

  /** The same for a size that an archive lists. */
  void requireWithinUnpackLimit(double unpackedSize) {
    if (unpackedSize > mostUnpacked()) {
      throw unpacksTooFar();
    }
  }

  private Failure unpacksTooFar() {
    return tooLarge(
        "unpacks to more than "
            + MOST_UNPACKED_PER_BYTE
            + " times its size. Unpack it first if that is right");
  }

  long mostUnpacked() {
    return Math.max(ALWAYS_UNPACKED, size * MOST_UNPACKED_PER_BYTE);
  }

  /** The file itself, or an unpacked copy. */
  public Path unpackedPath(ScratchDatabase scratch) throws IOException {
    if (!isGzipped()) {
      return handle.localPath();
    }
    Path copy = scratch.newScratchFile("." + extension());
    try (InputStream in = open()) {
      Files.copy(in, copy);
    }
    return copy;
  }

  public Failure tooLarge(String complaint) {
    return Failure.of(ErrorCode.PAST_LIMIT, name + " " + complaint + ".");
  }

  public Failure cutOff(String evidence) {
    return Failure.of(
        ErrorCode.CUT_OFF_FILE,
        name + " seems to be cut off: " + evidence + ". Nothing was loaded.");
  }

  public Failure unreadable(Exception cause) {
    if (cause instanceof java.io.EOFException) {
      return cutOff("it ends too soon").causedBy(cause);
    }
    if (cause instanceof CharacterCodingException) {
      return wrongEncoding("").causedBy(cause);
    }
    String why =
        cause instanceof java.nio.file.AccessDeniedException
            ? "permission denied"
            : cause.getMessage();
    // Reading writes scratch files.
    return Failure.ofFullDisk(cause)
        .orElseGet(
            () ->
                Failure.of(ErrorCode.UNREADABLE_FILE, "Cannot read " + name + ": " + why)
                    .causedBy(cause));
  }

  public Failure wrongEncoding(String where) {
    return Failure.of(
        ErrorCode.WRONG_ENCODING,
        name
            + where
            + " has bytes that are not text in the source's encoding, which is UTF-8 unless"
            + " stated. Set it, such as encoding: windows-1252 or encoding: UTF-16.");
  }
}
