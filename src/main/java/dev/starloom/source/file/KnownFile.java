package dev.starloom.source.file;

import dev.starloom.source.SourceMemory;
import java.util.List;

/**
 * A file that a source has read.
 *
 * @param label what its rows are marked with, wherever it moves to
 * @param arrival counts the source's files as they came
 * @param path where it was last found
 * @param orderText what placed it among the others when the pattern last matched it
 * @param written its time when it first had its present content
 * @param stamp {@link SourceFile#stamp}, from before its content was checked
 * @param headings names the list of its headings in the ledger
 */
public record KnownFile(
    String label,
    long arrival,
    String firstPath,
    String path,
    String orderText,
    long modified,
    long written,
    FileContent content,
    String stamp,
    String headings) {

  static KnownFile parse(String label, String stored) {
    List<String> parts = SourceMemory.split(stored);
    return new KnownFile(
        label,
        Long.parseLong(parts.get(0)),
        parts.get(1),
        parts.get(2),
        parts.get(3),
        Long.parseLong(parts.get(4)),
        Long.parseLong(parts.get(5)),
        new FileContent(Long.parseLong(parts.get(6)), parts.get(7)),
        parts.get(8),
        parts.get(9));
  }

  String stored() {
    return SourceMemory.join(
        List.of(
            arrival,
            firstPath,
            path,
            orderText,
            modified,
            written,
            content.size(),
            content.checksum(),
            stamp,
            headings));
  }

  KnownFile withHeadings(String others) {
    return new KnownFile(
        label, arrival, firstPath, path, orderText, modified, written, content, stamp, others);
  }

  /** Whether a file that has been found has this one's bytes. */
  boolean hasContentOf(SourceFile file, FileContent found) {
    if (content.checksum().contains(":") || !SourceFile.isPacked(path)) {
      return content.isChecked()
          ? content.isSameAs(found)
          : content.size() == found.size() && hasTimeOf(file);
    }
    // What is known is of the packed bytes.
    return content.size() == file.size()
        && (content.isChecked()
            ? content.isSameAs(FileContent.of(file.asPlain()))
            : hasTimeOf(file));
  }

  /** Packing and copying programs may keep only whole seconds. */
  boolean hasTimeOf(SourceFile file) {
    long second = 1_000_000_000;
    long unit = modified % second == 0 || file.modified() % second == 0 ? second : second / 1_000;
    return modified / unit == file.modified() / unit;
  }
}
