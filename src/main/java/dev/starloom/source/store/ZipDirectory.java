package dev.starloom.source.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** The list of one zip archive's files, which is read when it is first needed. */
final class ZipDirectory {
  private static final int MOST_MEMBERS = 100_000;

  private final SourceFile archive;
  private @Nullable Map<String, ZipArchiveEntry> entries;

  ZipDirectory(SourceFile archive) {
    this.archive = archive;
  }

  SourceFile archive() {
    return archive;
  }

  /** By name, with forward slashes. */
  synchronized Map<String, ZipArchiveEntry> entries() {
    if (entries == null) {
      requireFewMembers();
      Map<String, ZipArchiveEntry> found = new TreeMap<>();
      try (ZipFile zip =
          ZipFile.builder().setSeekableByteChannel(new StoredBytesChannel(archive)).get()) {
        for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
          String name = nameOf(entry);
          if (!name.endsWith("/") && found.put(name, entry) != null) {
            throw archive.unreadable(new IOException("it has " + name + " twice."));
          }
        }
      } catch (IOException e) {
        archive.requireUnchanged();
        throw archive.unreadable(new IOException("it is cut off, or no zip archive.", e));
      }
      entries = found;
    }
    return entries;
  }

  /** The library holds them all at once. A count past 65,535 is in a record near the file's end. */
  private void requireFewMembers() {
    byte[] tail = archive.tail(1 << 17);
    String text = new String(tail, StandardCharsets.ISO_8859_1);
    int at = text.lastIndexOf("PK\6\6");
    if (at >= 0
        && text.startsWith("PK\6\7", at + 56)
        && ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getLong(at + 32) > MOST_MEMBERS) {
      throw archive.tooLarge("has more than " + MOST_MEMBERS + " members");
    }
  }

  /** Without saying which, Windows writes names in its old code page, and others in UTF-8. */
  private static String nameOf(ZipArchiveEntry entry) {
    String name = entry.getName();
    byte[] raw = entry.getRawName();
    if (entry.getNameSource() == ZipArchiveEntry.NameSource.NAME
        && !Arrays.equals(new String(raw, UTF_8).getBytes(UTF_8), raw)) {
      name = new String(raw, Charset.forName("IBM437"));
    }
    return name.replace('\\', '/').replaceFirst("^\\.?/", "");
  }
}
