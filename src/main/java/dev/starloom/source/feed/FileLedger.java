package dev.starloom.source.feed;

import static java.util.Objects.requireNonNull;

import dev.starloom.engine.sql.FeedFiles;
import dev.starloom.project.spec.Source;
import dev.starloom.source.state.SourceGap;
import dev.starloom.source.state.SourceState;
import dev.starloom.source.store.FileChecksum;
import dev.starloom.source.store.FilePattern;
import dev.starloom.source.store.FileStore;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.store.ZipStore;
import dev.starloom.source.typing.HeaderMatcher;
import dev.starloom.type.Digest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files that a source has read, as its state keeps them. */
public final class FileLedger {
  static final String FILE = "file:";

  /** Then a list's name: the headings that some files have. */
  static final String HEADINGS = "headings:";

  /** Then such a name: the path of a file with those headings that was overwritten. */
  static final String OVERWRITTEN = "overwritten:";

  /** Then a size and a checksum: the path of a file that had this content and has other now. */
  private static final String SPENT = "spent:";

  /** Then a label: the lines of that file that were mended outside it. */
  private static final String MENDED = "mended:";

  private final Source source;
  private final Map<String, String> state;
  private final Map<String, LedgerEntry> files = new LinkedHashMap<>();

  private final Rechecks rechecks;

  private long lastArrival;

  public FileLedger(Source source, Map<String, String> state) {
    this.source = source;
    this.state = state;

    entries(FILE).entrySet().stream()
        .map(entry -> LedgerEntry.parse(entry.getKey(), entry.getValue()))
        .sorted(Comparator.comparingLong(LedgerEntry::arrival))
        .forEach(
            file -> {
              files.put(file.label(), file);
              lastArrival = file.arrival();
            });
    rechecks = Rechecks.of(source, files(), state);
  }

  public static String mendedLinesEntry(String label) {
    return MENDED + label;
  }

  private Map<String, String> entries(String prefix) {
    Map<String, String> found = new TreeMap<>();
    state.forEach(
        (name, value) -> {
          if (name.startsWith(prefix)) {
            found.put(name.substring(prefix.length()), value);
          }
        });
    return found;
  }

  /** In the order of their arrival. */
  Collection<LedgerEntry> files() {
    return files.values();
  }

  /** Those that this run takes for unchanged if their version is. */
  List<LedgerEntry> filesKnownByVersion() {
    return files().stream()
        .filter(file -> !file.version().isEmpty() && !rechecks.versions().contains(file.version()))
        .toList();
  }

  /** Ends this run's rechecks. A file that is no longer among those found takes no more turns. */
  public void recordRechecks(Collection<String> found) {
    rechecks.recordIn(state);
    for (LedgerEntry file : List.copyOf(files())) {
      if (FileStore.isWeak(file.version()) && !found.contains(file.label())) {
        put(file.withoutVersion());
      }
    }
  }

  /** Each file that is known by its version, as it was last found but with its unpacked size. */
  public List<ZipStore.KnownFile> knownFiles() {
    return filesKnownByVersion().stream()
        .map(
            file ->
                new ZipStore.KnownFile(
                    file.path(), file.content().size(), file.modified(), file.version()))
        .toList();
  }

  /** The file that is at a path, or else the one that was first found there. */
  public Optional<LedgerEntry> fileAt(String path) {
    return Stream.<Function<LedgerEntry, String>>of(LedgerEntry::path, LedgerEntry::firstPath)
        .flatMap(
            place ->
                files().stream()
                    .filter(file -> place.apply(file).equals(FilePattern.normalized(path)))
                    .reduce((earlier, later) -> later)
                    .stream())
        .findFirst();
  }

  /** How many of its files have any bytes. */
  public long countOfFilledFiles() {
    return files().stream().filter(file -> file.content().size() > 0).count();
  }

  /** Whether any file was ever found in or under a folder. */
  public boolean hasFileUnder(String folder) {
    return files().stream()
        .anyMatch(file -> file.firstPath().startsWith(folder) || file.path().startsWith(folder));
  }

  List<String> headingsOf(LedgerEntry file) {
    return headingsNamed(file.headings());
  }

  private List<String> headingsNamed(String name) {
    return SourceState.split(state.getOrDefault(HEADINGS + name, ""));
  }

  /** Whether any file had this heading. */
  public boolean hasSeenHeading(String name) {
    return entries(HEADINGS).values().stream()
        .anyMatch(headings -> HeaderMatcher.indexOf(name, SourceState.split(headings)) >= 0);
  }

  /** The contents that files had before they were overwritten, with those files' paths. */
  Map<FileChecksum, String> overwrittenContents() {
    Map<FileChecksum, String> spent = new HashMap<>();
    entries(SPENT)
        .forEach(
            (content, path) -> {
              String[] parts = content.split(" ", 2);
              spent.put(new FileChecksum(Long.parseLong(parts[0]), parts[1]), path);
            });
    return spent;
  }

  /** Notes a file as it was found, and gives its label. */
  public String record(FileMatch match, FilePattern pattern) {
    SourceFile found = match.file();
    LedgerEntry known = match.ledgerEntry();
    // With a key, another name gives a file another place in the order.
    String firstPath =
        known == null
                || (!source.key().isEmpty()
                    && !SourceFile.baseName(known.path()).equals(SourceFile.baseName(found.name())))
            ? found.name()
            : known.firstPath();

    LedgerEntry file =
        new LedgerEntry(
            known == null ? newLabel(found) : known.label(),
            known == null ? ++lastArrival : known.arrival(),
            firstPath,
            found.name(),
            pattern
                .sortKeyOf(firstPath)
                .or(() -> pattern.sortKeyOf(found.name()))
                .orElse(found.name()),
            found.modified(),
            known != null && match.state() == FileMatch.State.SAME
                ? known.written()
                : found.modified(),
            match.content(),
            match.version(),
            known == null ? "" : known.headings());
    if (known != null && match.state() == FileMatch.State.CHANGED) {
      state.remove(mendedLinesEntry(known.label()));
      if (source.changedFile() != Source.ChangedFile.REPLACE) {
        recordOverwritten(known);
      }
    }
    put(file);
    return file.label();
  }

  private String newLabel(SourceFile file) {
    String label = SourceFile.withoutGzipEnding(file.name());
    return files.containsKey(label) ? FeedFiles.numbered(label, lastArrival + 1) : label;
  }

  private void recordOverwritten(LedgerEntry file) {

    state.put(OVERWRITTEN + file.headings(), file.path());
    if (source.changedFile() == Source.ChangedFile.ADD) {
      state.put(SPENT + file.content().size() + " " + file.content().checksum(), file.path());
    }
  }

  private void put(LedgerEntry file) {
    if (!file.equals(files.put(file.label(), file))) {
      state.put(FILE + file.label(), file.stored());
    }
  }

  void recordHeadings(String label, List<String> headings) {
    String joined = SourceState.join(headings);
    String name = Digest.of(joined);
    state.put(HEADINGS + name, joined);
    put(requireNonNull(files.get(label)).withHeadings(name));
  }

  /** For a source that is no feed, and so needs to know only the files of its last read. */
  public void keepOnly(Collection<String> labels) {
    for (LedgerEntry file : List.copyOf(files())) {
      if (!labels.contains(file.label())) {
        recordOverwritten(file);
        files.remove(file.label());
        state.remove(FILE + file.label());
      }
    }
    if (!source.isDelta() && !source.isDated()) {
      // Nothing is stored of the earlier reads, should it become a feed.
      state.keySet().removeIf(entry -> entry.startsWith(OVERWRITTEN));
    }
  }

  /** From a backup it may have another time, and so be a new file, whose keys make up for it. */
  private boolean wasPutBack(LedgerEntry file, List<FileMatch> namesakes) {
    return !source.key().isEmpty()
        && source.changedAtInName() == null
        && namesakes.stream().anyMatch(match -> file.content().isSameAs(match.content()));
  }

  /** What the files at hand lack of all that was read before. Ask before they are noted. */
  Optional<SourceGap> gapIn(List<FileMatch> found) {
    Map<String, FileMatch.State> states = new HashMap<>();
    found.forEach(
        match ->
            Stream.ofNullable(match.ledgerEntry())
                .forEach(known -> states.put(known.label(), match.state())));
    Map<String, List<FileMatch>> byOwnName =
        found.stream()
            .collect(Collectors.groupingBy(match -> SourceFile.baseName(match.file().name())));
    List<String> reasons = new ArrayList<>();
    Set<String> headings = new HashSet<>();
    for (LedgerEntry file : files()) {
      FileMatch.State now = states.get(file.label());
      int before = reasons.size();
      if (now == null) {
        if (!wasPutBack(
            file, byOwnName.getOrDefault(SourceFile.baseName(file.path()), List.of()))) {
          reasons.add("its file " + file.path() + " is gone");
        }
      } else if (now == FileMatch.State.CHANGED) {
        if (source.changedFile() != Source.ChangedFile.REPLACE) {
          reasons.add("its file " + file.path() + " has been overwritten");
        }
      } else if (state.containsKey(mendedLinesEntry(file.label()))) {
        reasons.add("some of its rows were mended outside its files");
      }
      // Without a key, the rows of one file cannot be filled while those of another stay.
      if (reasons.size() > before || source.key().isEmpty()) {
        headings.add(file.headings());
      }
    }
    entries(OVERWRITTEN)
        .forEach(
            (name, path) -> {
              reasons.add("its file " + path + " has been overwritten");
              headings.add(name);
            });
    Supplier<HeaderMatcher> header =
        FileColumns.headerMatchersOf(source, state, source.columns().keySet());
    return reasons.stream()
        .findFirst()
        .map(
            why ->
                new SourceGap(
                    why,
                    headings.stream()
                        .flatMap(
                            name ->
                                Stream.concat(
                                    header.get().columnsIn(headingsNamed(name)).stream(),
                                    // No heading shows whether a file had anything there.
                                    source.columns().keySet().stream()
                                        .filter(source::statesPlaceOf)))
                        .collect(Collectors.toSet())));
  }
}
