package dev.starloom.source.feed;

import dev.starloom.source.state.SourceState;
import dev.starloom.source.store.FileChecksum;
import dev.starloom.source.store.SourceFile;
import java.util.List;

/**
 * A file that a source has read, as its {@link FileLedger} keeps it.
 *
 * @param label what its rows are marked with, wherever it moves to
 * @param arrival counts the source's files as they came
 * @param path where it was last found
 * @param sortKey what placed it among the others when the pattern last matched it
 * @param written its time when it first had its present content
 * @param version {@link SourceFile#version}, from before its content was checked
 * @param headings names the list of its headings in the ledger
 */
public record LedgerEntry(
    String label,
    long arrival,
    String firstPath,
    String path,
    String sortKey,
    long modified,
    long written,
    FileChecksum content,
    String version,
    String headings) {

  static LedgerEntry parse(String label, String stored) {
    List<String> parts = SourceState.split(stored);
    return new LedgerEntry(
        label,
        Long.parseLong(parts.get(0)),
        parts.get(1),
        parts.get(2),
        parts.get(3),
        Long.parseLong(parts.get(4)),
        Long.parseLong(parts.get(5)),
        new FileChecksum(Long.parseLong(parts.get(6)), parts.get(7)),
        parts.get(8),
        parts.get(9));
  }

  String stored() {
    return SourceState.join(
        List.of(
            arrival,
            firstPath,
            path,
            sortKey,
            modified,
            written,
            content.size(),
            content.checksum(),
            version,
            headings));
  }

  LedgerEntry withHeadings(String others) {
    return new LedgerEntry(
        label, arrival, firstPath, path, sortKey, modified, written, content, version, others);
  }

  LedgerEntry withoutVersion() {
    return new LedgerEntry(
        label, arrival, firstPath, path, sortKey, modified, written, content, "", headings);
  }

  /** Whether a file that has been found has this one's bytes. */
  boolean hasContentOf(SourceFile file, FileChecksum found) {
    if (content.checksum().contains(":") || !SourceFile.isGzipped(path)) {
      return content.hasChecksum()
          ? content.isSameAs(found)
          : content.size() == found.size() && hasTimeOf(file);
    }
    // What is known is of the packed bytes.
    return content.size() == file.size()
        && (content.hasChecksum()
            ? content.isSameAs(FileChecksum.of(file.asStored()))
            : hasTimeOf(file));
  }

  /** Packing and copying programs may keep only whole seconds. */
  boolean hasTimeOf(SourceFile file) {
    long second = 1_000_000_000;
    long unit = modified % second == 0 || file.modified() % second == 0 ? second : second / 1_000;
    return modified / unit == file.modified() / unit;
  }
}
