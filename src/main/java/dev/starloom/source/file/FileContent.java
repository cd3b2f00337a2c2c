package dev.starloom.source.file;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * What tells one file's unpacked bytes from another's.
 *
 * @param checksum CRC-32C and CRC-32, with a colon between; only the first, or nothing, where less
 *     is known
 */
public record FileContent(long size, String checksum) {
  static FileContent of(SourceFile file) {
    return ofStart(file, Long.MAX_VALUE);
  }

  /** That of a file's first bytes. */
  static FileContent ofStart(SourceFile file, long length) {
    CRC32C first = new CRC32C();
    CRC32 second = new CRC32();
    byte[] buffer = new byte[1 << 16];
    long size = 0;
    try (InputStream in = file.open()) {
      while (size < length) {
        int count = in.read(buffer, 0, (int) Math.min(buffer.length, length - size));
        if (count < 0) {
          break;
        }
        first.update(buffer, 0, count);
        second.update(buffer, 0, count);
        size += count;
      }
    } catch (IOException e) {
      throw file.unreadable(e);
    }
    return new FileContent(
        size, Long.toHexString(first.getValue()) + ":" + Long.toHexString(second.getValue()));
  }

  static FileContent unchecked(SourceFile file) {
    return new FileContent(file.size(), "");
  }

  boolean isChecked() {
    return !checksum.isEmpty();
  }

  /** What a map has for this content, also where only its first checksum was known. */
  <T> @Nullable T findIn(Map<FileContent, T> known) {
    T found = known.get(this);
    return found != null ? found : known.get(new FileContent(size, checksum.split(":", 2)[0]));
  }

  /** Whether a file's content is known to be this one. */
  boolean isSameAs(FileContent found) {
    return size == found.size && isChecked() && (found.checksum + ":").startsWith(checksum + ":");
  }
}
