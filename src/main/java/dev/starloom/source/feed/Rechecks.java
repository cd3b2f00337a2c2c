package dev.starloom.source.feed;

import dev.starloom.project.spec.Source;
import dev.starloom.source.store.FileStore;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The loaded files whose content a run compares although their version is as it was, since that
 * version is {@linkplain FileStore#isWeak weak}. A feed's files take turns, so that a run's cost
 * does not grow with their number. Any other source compares all.
 *
 * @param versions those of the files whose turn it is
 * @param lastArrival that of the file after which the next run goes on; 0 if all have their turn
 */
record Rechecks(Set<String> versions, long lastArrival) {
  private static final String ENTRY = "rechecked";
  private static final long MOST_BYTES = 100_000_000;
  private static final int MOST_FILES = 200;

  static Rechecks of(Source source, Collection<LedgerEntry> files, Map<String, String> state) {
    long before = Long.parseLong(state.getOrDefault(ENTRY, "0"));
    List<LedgerEntry> inTurn =
        files.stream()
            .filter(file -> FileStore.isWeak(file.version()))
            .sorted(
                Comparator.comparing((LedgerEntry file) -> file.arrival() <= before)
                    .thenComparingLong(LedgerEntry::arrival))
            .toList();
    Set<String> versions = new HashSet<>();
    long bytes = 0;
    long last = 0;
    for (LedgerEntry file : inTurn) {
      bytes += file.content().size();
      // The members of an archive share its version, and its one download.
      if (source.isFeed()
          && !versions.isEmpty()
          && !versions.contains(file.version())
          && (bytes > MOST_BYTES || versions.size() == MOST_FILES)) {
        return new Rechecks(versions, last);
      }
      versions.add(file.version());
      last = file.arrival();
    }
    return new Rechecks(versions, 0);
  }

  /** Gives the next files their turn in the next run. */
  void recordIn(Map<String, String> state) {
    if (lastArrival == 0) {
      state.remove(ENTRY);
    } else {
      state.put(ENTRY, Long.toString(lastArrival));
    }
  }
}
