package dev.starloom.source;

import static java.util.stream.Collectors.joining;

import dev.starloom.project.spec.Source;
import dev.starloom.project.yaml.Setting;
import dev.starloom.source.store.FileChecksum;
import dev.starloom.source.store.FileStore;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.source.typing.TypedRows;
import dev.starloom.type.Digest;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * Tells whether a full source's files, byte for byte, and its settings are those of its last read.
 * The source's state keeps {@code sizes content rows}.
 */
final class ExtractFingerprint {
  private static final String ENTRY = "extract";
  private static final String UNCHECKED = "-";

  /** Anything smaller is read in no time. */
  private static final long SMALLEST = 1 << 20;

  /** Anything larger may be for a cluster to read, sooner than one thread could check it. */
  private static final long LARGEST = 8L << 30;

  private final SkipStrategy strategy;
  private final Map<String, String> state;
  private final List<String> stored;
  private final String sizes;
  private final String content;
  private final boolean isWorthKeeping;

  ExtractFingerprint(ReadContext context, List<SourceFile> files, SkipStrategy strategy) {
    this.strategy = strategy;
    String baseline = strategy instanceof SkipStrategy.WithBaseline with ? with.baseline() : null;
    state = context.state();
    stored = List.of(state.getOrDefault(ENTRY, "").split(" ", -1));
    long size = files.stream().mapToLong(SourceFile::size).sum();
    // To check a remote file's bytes would be to fetch it.
    boolean goesByVersions =
        files.stream()
            .allMatch(
                file ->
                    file.handle().isRemote()
                        && !file.version().isEmpty()
                        && !FileStore.isWeak(file.version()));
    isWorthKeeping = baseline != null && (goesByVersions || (size >= SMALLEST && size <= LARGEST));
    sizes =
        Digest.of(
            files.stream().map(file -> file.name() + ":" + file.size()).collect(joining("/")));
    // An extract whose size changes from night to night is not worth a second pass.
    boolean mayRepeat =
        isWorthKeeping
            && (goesByVersions || !state.containsKey(ENTRY) || stored.get(0).equals(sizes));
    content =
        mayRepeat
            ? Digest.of(
                baseline
                    + " "
                    + context.clock().zone()
                    + settingsOf(context.source())
                    + context.columns()
                    + files.stream()
                        .map(
                            file ->
                                goesByVersions ? file.version() : FileChecksum.of(file.asStored()))
                        .toList())
            : UNCHECKED;
  }

  /** So large a record's own {@code toString} takes 30 ms to link. */
  private static String settingsOf(Source source) {
    return Setting.of(Source.class).stream()
        .map(setting -> setting.key() + "=" + setting.valueIn(source))
        .collect(joining(", "));
  }

  /** The number of rows that the last read gave, if the baseline has them all already. */
  OptionalLong rowsIfSkippable() {
    return isWorthKeeping
            && !(strategy instanceof SkipStrategy.FingerprintOnly)
            && stored.get(0).equals(sizes)
            && stored.get(1).equals(content)
        ? OptionalLong.of(Long.parseLong(stored.get(2)))
        : OptionalLong.empty();
  }

  /** Remembers a read, unless it has rejects, which each run must log. */
  void record(TypedRows typed) {
    forget(state);
    if (isWorthKeeping && typed.rejected() == 0 && typed.rowCount() > 0) {
      state.put(ENTRY, sizes + " " + content + " " + typed.rowCount());
    }
  }

  static void forget(Map<String, String> state) {
    state.remove(ENTRY);
  }
}
