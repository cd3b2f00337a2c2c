package dev.starloom.source.feed;

import static java.util.Objects.requireNonNull;

import dev.starloom.engine.sql.WallClock;
import dev.starloom.project.spec.Source;
import dev.starloom.source.feed.FileMatch.State;
import dev.starloom.source.store.FileChecksum;
import dev.starloom.source.store.PartitionFolders;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.typing.FileNameTimes;
import dev.starloom.source.typing.HeaderMatcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells which of the files at hand were read before, wherever they lay then. */
public final class FileMatcher {
  /** A source that is no feed reads its files anyway, so only a cheap checksum is worth having. */
  private static final long CHEAP_TO_CHECK = 32 << 20;

  private final Source source;
  private final FileLedger ledger;
  private final WallClock clock;
  private final List<FileMatch> matches = new ArrayList<>();
  private final Set<String> taken = new HashSet<>();

  private FileMatcher(Source source, FileLedger ledger, WallClock clock) {
    this.source = source;
    this.ledger = ledger;
    this.clock = clock;
  }

  /** Each of the files, but for copies that the source says to skip. */
  public static List<FileMatch> match(
      Source source, FileLedger ledger, List<SourceFile> found, WallClock clock) {
    return new FileMatcher(source, ledger, clock).match(found);
  }

  private List<FileMatch> match(List<SourceFile> found) {

    matches.addAll(inspect(found));
    // A file may be moved away and another take its path in one night, so the surest rules go
    // first.
    pair(State.SAME, UnaryOperator.identity(), FileMatcher::hasSameContent);
    pair(State.SAME, SourceFile::withoutGzipEnding, FileMatcher::hasSameContent);
    pair(State.SAME, SourceFile::baseName, this::wasMoved);
    pair(State.SAME, SourceFile::baseName, this::wasMovedByCopying);
    if (source.isFeed()) {
      pair(
          State.SAME,
          match -> match.content().size(),
          known -> known.content().size(),
          this::wasRenamed);
    }
    pair(State.CHANGED, SourceFile::withoutGzipEnding, (match, known) -> true);
    if (!source.isFeed() || !source.key().isEmpty()) {
      return matches;
    }
    pair(State.CHANGED, SourceFile::baseName, this::wasMovedAndChanged);
    return withRewrittenPartitionsMarked(withCopiesMarked());
  }

  /** Spark and Hive write a partition again under new file names, and delete the old files. */
  private List<FileMatch> withRewrittenPartitionsMarked(List<FileMatch> found) {
    if (source.changedFile() == Source.ChangedFile.ADD) {
      return found;
    }
    Map<String, String> goneByFolder = new HashMap<>();
    ledger.files().stream()
        .filter(known -> !taken.contains(known.label()))
        .map(LedgerEntry::path)
        .filter(path -> !PartitionFolders.in(path).isEmpty())
        .forEach(path -> goneByFolder.put(folderOf(path), path));
    return found.stream()
        .map(
            match -> {
              String gone = goneByFolder.get(folderOf(match.file().name()));
              return gone != null && match.state() == State.NEW && match.possibleDuplicate() == null
                  ? match.withPossibleDuplicate(new FileMatch.SamePartition(gone))
                  : match;
            })
        .toList();
  }

  /** Reads the files' bytes, but for those whose version shows that nothing has touched them. */
  private List<FileMatch> inspect(List<SourceFile> found) {
    Map<List<String>, FileChecksum> byPath = new HashMap<>();
    Map<List<String>, FileChecksum> byOwnName = new HashMap<>();
    for (LedgerEntry known : ledger.filesKnownByVersion()) {
      byPath.put(List.of(known.path(), known.version()), known.content());
      byOwnName.put(List.of(ownNameOf(known.path()), known.version()), known.content());
    }
    List<Supplier<FileMatch>> inspections = new ArrayList<>();
    for (SourceFile file : found) {
      String version = file.version();
      FileChecksum known =
          file.handle().isObject()
              ? byOwnName.get(List.of(ownNameOf(file.name()), version))
              : byPath.get(List.of(file.name(), version));
      Supplier<FileChecksum> content = contentOf(file, known);
      inspections.add(() -> new FileMatch(file, State.NEW, null, content.get(), version, null));
    }
    return inspections.parallelStream().map(Supplier::get).toList();
  }

  private Supplier<FileChecksum> contentOf(SourceFile file, @Nullable FileChecksum known) {
    boolean needsChecksum = source.isFeed() || file.size() <= CHEAP_TO_CHECK;
    if (known != null && (known.hasChecksum() || !needsChecksum)) {
      return () -> known;
    }
    file.handle().prefetch();
    return () -> needsChecksum ? FileChecksum.of(file) : FileChecksum.sizeOnly(file);
  }

  private static String ownNameOf(String path) {
    return path.substring(folderOf(path).length());
  }

  private static String folderOf(String path) {
    return path.substring(0, path.lastIndexOf('/') + 1);
  }

  private void pair(
      State state, UnaryOperator<String> name, BiPredicate<FileMatch, LedgerEntry> test) {
    pair(state, match -> name.apply(match.file().name()), known -> name.apply(known.path()), test);
  }

  /** Gives each file that is still new the latest free one that has its trait and passes a test. */
  private <T> void pair(
      State state,
      Function<FileMatch, T> trait,
      Function<LedgerEntry, T> knownTrait,
      BiPredicate<FileMatch, LedgerEntry> test) {
    Map<T, List<LedgerEntry>> free =
        ledger.files().stream()
            .filter(known -> !taken.contains(known.label()))
            .collect(Collectors.groupingBy(knownTrait));
    matches.replaceAll(
        match ->
            match.ledgerEntry() != null
                ? match
                : free.getOrDefault(trait.apply(match), List.of()).stream()
                    .filter(known -> !taken.contains(known.label()) && test.test(match, known))
                    .reduce((earlier, later) -> later)
                    .map(known -> take(match, state, known))
                    .orElse(match));
  }

  private FileMatch take(FileMatch match, State state, LedgerEntry known) {
    taken.add(known.label());
    return new FileMatch(match.file(), state, known, match.content(), match.version(), null);
  }

  private static boolean hasSameContent(FileMatch match, LedgerEntry known) {
    return known.hasContentOf(match.file(), match.content());
  }

  private boolean wasMoved(FileMatch match, LedgerEntry known) {
    return known.hasTimeOf(match.file()) && saysTheSame(match, known);
  }

  /**
   * An object store keeps no time, so the paths must show a move: into a folder under its own, or,
   * for a dated name, to one that has not other digits, as the next day's folder would.
   */
  private boolean wasMovedByCopying(FileMatch match, LedgerEntry known) {
    String from = folderOf(known.path());
    String to = folderOf(match.file().name());
    return match.file().handle().isObject()
        && saysTheSame(match, known)
        && (to.startsWith(from)
            || (SourceFile.isDatedName(known.path())
                && to.replaceAll("\\D", "").startsWith(from.replaceAll("\\D", ""))));
  }

  private boolean saysTheSame(FileMatch match, LedgerEntry known) {
    if (!hasSameContent(match, known) || areInOtherPartitions(match.file().name(), known.path())) {
      return false;
    }
    String dating = source.changedAtInName();
    if (dating == null) {
      return true;
    }
    // In a folder of another day, the same dump says something new.
    FileNameTimes times = new FileNameTimes(dating, clock);
    return times.in(match.file().name()).equals(times.in(known.path()));
  }

  /** Whether two paths' folders give one of the source's columns different values. */
  private boolean areInOtherPartitions(String one, String other) {
    Map<Integer, String> theirs = partitionOf(other);
    return partitionOf(one).entrySet().stream()
        .anyMatch(own -> !theirs.getOrDefault(own.getKey(), own.getValue()).equals(own.getValue()));
  }

  private Map<Integer, String> partitionOf(String path) {
    return FileColumns.namedByFolders(
        source, new HeaderMatcher(List.copyOf(source.columns().keySet())), path);
  }

  /** Without a key, only the user can say that it is no new delivery. */
  private boolean wasRenamed(FileMatch match, LedgerEntry known) {
    return source.key().isEmpty()
        ? source.copiedFile() == Source.CopiedFile.SKIP
            && hasSameContent(match, known)
            && !areInOtherPartitions(match.file().name(), known.path())
        : wasMoved(match, known);
  }

  /** It has grown from the known one, or is that day's file again where it first arrived. */
  private boolean wasMovedAndChanged(FileMatch match, LedgerEntry known) {
    long size = known.content().size();
    return isRedelivery(match, known)
        || (size < match.content().size()
            && !areInOtherPartitions(match.file().name(), known.path())
            && known.content().isSameAs(FileChecksum.ofPrefix(match.file(), size)));
  }

  private static boolean isRedelivery(FileMatch match, LedgerEntry known) {
    return known.firstPath().equals(match.file().name())
        && SourceFile.isDatedName(known.firstPath());
  }

  private List<FileMatch> withCopiesMarked() {
    Map<FileChecksum, String> paths = ledger.overwrittenContents();
    ledger.files().forEach(known -> paths.put(known.content(), known.path()));
    matches.stream()
        .filter(match -> match.state() == State.SAME)
        .forEach(match -> paths.put(match.content(), match.file().name()));
    // The same bytes may be other rows in another partition, so an original in its own comes first.
    Map<Map<Integer, String>, Map<FileChecksum, String>> byPartition = new HashMap<>();
    Function<String, Map<FileChecksum, String>> neighbours =
        path -> byPartition.computeIfAbsent(partitionOf(path), unused -> new HashMap<>());
    ledger
        .files()
        .forEach(known -> neighbours.apply(known.path()).put(known.content(), known.path()));
    Map<String, FileMatch> byFirstPath = new HashMap<>();
    matches.forEach(
        match ->
            Stream.ofNullable(match.ledgerEntry())
                .forEach(known -> byFirstPath.put(known.firstPath(), match)));
    List<FileMatch> marked = new ArrayList<>();
    for (FileMatch match : matches) {
      String original = match.state() == State.SAME ? null : match.content().findIn(paths);
      paths.putIfAbsent(match.content(), match.file().name());
      Map<FileChecksum, String> near = neighbours.apply(match.file().name());
      if (original != null && areInOtherPartitions(match.file().name(), original)) {
        original = near.getOrDefault(match.content(), original);
      }
      near.putIfAbsent(match.content(), match.file().name());
      FileMatch first = byFirstPath.get(match.file().name());
      // A file whose earlier rows must go cannot be passed over.
      boolean replaces =
          match.ledgerEntry() != null && source.changedFile() == Source.ChangedFile.REPLACE;
      if (original != null && source.copiedFile() != Source.CopiedFile.ADD) {
        if (areInOtherPartitions(match.file().name(), original)) {
          marked.add(match.withPossibleDuplicate(new FileMatch.OtherPartition(original)));
        } else if (source.copiedFile() == null || replaces) {
          marked.add(match.withPossibleDuplicate(new FileMatch.SameContent(original)));
        }
      } else if (match.ledgerEntry() == null
          && first != null
          && source.changedFile() != Source.ChangedFile.ADD
          && isRedelivery(match, requireNonNull(first.ledgerEntry()))) {
        marked.add(match.withPossibleDuplicate(new FileMatch.SameName(first.file().name())));
      } else {
        marked.add(match);
      }
    }
    return marked;
  }
}
