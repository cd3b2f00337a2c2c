package dev.starloom.source.file;

import dev.starloom.engine.WallClock;
import dev.starloom.project.Source;
import dev.starloom.source.file.FileMatch.State;
import dev.starloom.source.typing.NameTimes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
    Map<String, List<KnownFile>> byPath = knownBy(UnaryOperator.identity());
    matches.addAll(
        found.parallelStream()
            .map(file -> inspect(file, byPath.getOrDefault(file.name(), List.of())))
            .toList());
    // A file may be moved away and another take its path in one night, so the surest rules go
    // first.
    pair(State.SAME, UnaryOperator.identity(), FileMatcher::hasSameContent);
    pair(State.SAME, SourceFile::withoutPacking, FileMatcher::hasSameContent);
    pair(State.SAME, SourceFile::ownName, this::wasMoved);
    pair(State.CHANGED, SourceFile::withoutPacking, (match, known) -> true);
    return source.isFeed() && source.key().isEmpty() ? withCopiesMarked() : matches;
  }

  private Map<String, List<KnownFile>> knownBy(UnaryOperator<String> name) {
    return ledger.files().stream().collect(Collectors.groupingBy(file -> name.apply(file.path())));
  }

  /** Reads a file's bytes, unless the file system shows that nothing has touched them. */
  private FileMatch inspect(SourceFile file, List<KnownFile> atItsPath) {
    String stamp = file.stamp();
    boolean needsChecksum = source.isFeed() || file.size() <= CHEAP_TO_CHECK;
    FileContent content =
        atItsPath.stream()
            .filter(known -> !stamp.isEmpty() && known.stamp().equals(stamp))
            .map(KnownFile::content)
            .filter(known -> known.isChecked() || !needsChecksum)
            .findFirst()
            .orElseGet(() -> needsChecksum ? FileContent.of(file) : FileContent.unchecked(file));
    return new FileMatch(file, State.NEW, null, content, stamp, null);
  }

  /** Gives each file that is still new the latest free one of the same name that passes a test. */
  private void pair(
      State state, UnaryOperator<String> name, BiPredicate<FileMatch, KnownFile> test) {
    Map<String, List<KnownFile>> byName = knownBy(name);
    matches.replaceAll(
        match ->
            match.known() != null
                ? match
                : byName.getOrDefault(name.apply(match.file().name()), List.of()).stream()
                    .filter(known -> !taken.contains(known.label()) && test.test(match, known))
                    .reduce((earlier, later) -> later)
                    .map(known -> take(match, state, known))
                    .orElse(match));
  }

  private FileMatch take(FileMatch match, State state, KnownFile known) {
    taken.add(known.label());
    return new FileMatch(match.file(), state, known, match.content(), match.stamp(), null);
  }

  private static boolean hasSameContent(FileMatch match, KnownFile known) {
    return known.hasContentOf(match.file(), match.content());
  }

  private boolean wasMoved(FileMatch match, KnownFile known) {
    if (!known.hasTimeOf(match.file()) || !hasSameContent(match, known)) {
      return false;
    }
    String dating = source.changedAtInName();
    if (dating == null) {
      return true;
    }
    // In a folder of another day, the same dump says something new.
    NameTimes times = new NameTimes(dating, clock);
    return times.in(match.file().name()).equals(times.in(known.path()));
  }

  private List<FileMatch> withCopiesMarked() {
    Map<FileContent, String> paths = ledger.spentContents();
    Map<FileContent, KnownFile> absent = new HashMap<>();
    for (KnownFile known : ledger.files()) {
      paths.put(known.content(), known.path());
      if (!taken.contains(known.label())) {
        absent.put(known.content(), known);
      }
    }
    matches.stream()
        .filter(match -> match.state() == State.SAME)
        .forEach(match -> paths.put(match.content(), match.file().name()));
    List<FileMatch> marked = new ArrayList<>();
    for (FileMatch match : matches) {
      String original = match.state() == State.SAME ? null : match.content().findIn(paths);
      paths.putIfAbsent(match.content(), match.file().name());
      KnownFile known = match.known();
      if (original == null || source.copiedFile() == Source.CopiedFile.ADD) {
        marked.add(match);
      } else if (source.copiedFile() == null) {
        marked.add(
            new FileMatch(
                match.file(), match.state(), known, match.content(), match.stamp(), original));
      } else if (known == null) {
        Stream.ofNullable(match.content().findIn(absent))
            .filter(first -> !taken.contains(first.label()))
            .forEach(first -> marked.add(take(match, State.SAME, first)));
      } else if (source.changedFile() == Source.ChangedFile.REPLACE) {
        // Its earlier rows must go, so it cannot be passed over.
        marked.add(match);
      }
    }
    return marked;
  }
}
