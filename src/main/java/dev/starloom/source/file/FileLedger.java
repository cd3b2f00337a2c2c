package dev.starloom.source.file;

import static java.util.Objects.requireNonNull;

import dev.starloom.engine.FeedFiles;
import dev.starloom.project.Source;
import dev.starloom.source.Gap;
import dev.starloom.source.SourceMemory;
import dev.starloom.source.typing.Header;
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
import org.jspecify.annotations.Nullable;

/** The files that a source has read, as its memory keeps them. */
public final class FileLedger {
  static final String FILE = "file:";

  /** Then a list's name: the headings that some files have. */
  static final String HEADINGS = "headings:";

  /** Then such a name: the path of a file with those headings that was overwritten. */
  static final String OVERWRITTEN = "overwritten:";

  /** Then a size and a checksum: the path of a file that had this content and has other now. */
  private static final String SPENT = "spent:";

  private final Source source;
  private final Map<String, String> memory;
  private final Map<String, KnownFile> files = new LinkedHashMap<>();
  private final @Nullable FilePattern pattern;
  private long lastArrival;

  public FileLedger(Source source, Map<String, String> memory) {
    this.source = source;
    this.memory = memory;
    this.pattern = source.file() == null ? null : new FilePattern(source.file());

    entries(FILE).entrySet().stream()
        .map(entry -> KnownFile.parse(entry.getKey(), entry.getValue()))
        .sorted(Comparator.comparingLong(KnownFile::arrival))
        .forEach(
            file -> {
              files.put(file.label(), file);
              lastArrival = file.arrival();
            });
  }

  private Map<String, String> entries(String prefix) {
    Map<String, String> found = new TreeMap<>();
    memory.forEach(
        (name, value) -> {
          if (name.startsWith(prefix)) {
            found.put(name.substring(prefix.length()), value);
          }
        });
    return found;
  }

  /** In the order of their arrival. */
  Collection<KnownFile> files() {
    return files.values();
  }

  /** The file that is at a path, or else the one that was first found there. */
  Optional<KnownFile> fileAt(String path) {
    return Stream.<Function<KnownFile, String>>of(KnownFile::path, KnownFile::firstPath)
        .flatMap(
            place ->
                files().stream()
                    .filter(file -> place.apply(file).equals(FilePattern.normalized(path)))
                    .reduce((earlier, later) -> later)
                    .stream())
        .findFirst();
  }

  List<String> headingsOf(KnownFile file) {
    return headingsNamed(file.headings());
  }

  private List<String> headingsNamed(String name) {
    return SourceMemory.split(memory.getOrDefault(HEADINGS + name, ""));
  }

  /** Whether any file had this heading. */
  public boolean hasSeenHeading(String name) {
    return entries(HEADINGS).values().stream()
        .anyMatch(headings -> Header.indexOf(name, SourceMemory.split(headings)) >= 0);
  }

  /** The contents that files had before they were overwritten, with those files' paths. */
  Map<FileContent, String> spentContents() {
    Map<FileContent, String> spent = new HashMap<>();
    entries(SPENT)
        .forEach(
            (content, path) -> {
              String[] parts = content.split(" ", 2);
              spent.put(new FileContent(Long.parseLong(parts[0]), parts[1]), path);
            });
    return spent;
  }

  /** Notes a file as it was found, and gives its label. */
  public String note(FileMatch match) {
    SourceFile found = match.file();
    KnownFile known = match.known();
    // With a key, another name gives a file another place in the order.
    String firstPath =
        known == null
                || (!source.key().isEmpty()
                    && !SourceFile.ownName(known.path()).equals(SourceFile.ownName(found.name())))
            ? found.name()
            : known.firstPath();
    FilePattern pattern = requireNonNull(this.pattern);
    KnownFile file =
        new KnownFile(
            known == null ? newLabel(found) : known.label(),
            known == null ? ++lastArrival : known.arrival(),
            firstPath,
            found.name(),
            pattern
                .orderTextOf(firstPath)
                .or(() -> pattern.orderTextOf(found.name()))
                .orElse(found.name()),
            found.modified(),
            known != null && match.state() == FileMatch.State.SAME
                ? known.written()
                : found.modified(),
            match.content(),
            match.stamp(),
            known == null ? "" : known.headings());
    if (known != null && match.state() == FileMatch.State.CHANGED) {
      memory.remove(MendedFile.entryOf(known.label()));
      if (source.changedFile() != Source.ChangedFile.REPLACE) {
        noteOverwritten(known);
      }
    }
    put(file);
    return file.label();
  }

  private String newLabel(SourceFile file) {
    String label = SourceFile.withoutPacking(file.name());
    return files.containsKey(label) ? FeedFiles.numbered(label, lastArrival + 1) : label;
  }

  private void noteOverwritten(KnownFile file) {

    memory.put(OVERWRITTEN + file.headings(), file.path());
    if (source.changedFile() == Source.ChangedFile.ADD) {
      memory.put(SPENT + file.content().size() + " " + file.content().checksum(), file.path());
    }
  }

  private void put(KnownFile file) {
    if (!file.equals(files.put(file.label(), file))) {
      memory.put(FILE + file.label(), file.stored());
    }
  }

  void noteHeadings(String label, List<String> headings) {
    String joined = SourceMemory.join(headings);
    String name = SourceMemory.digestOf(joined);
    memory.put(HEADINGS + name, joined);
    put(requireNonNull(files.get(label)).withHeadings(name));
  }

  /** For a source that is no feed, and so needs to know only the files of its last read. */
  public void keepOnly(Collection<String> labels) {
    for (KnownFile file : List.copyOf(files())) {
      if (!labels.contains(file.label())) {
        noteOverwritten(file);
        files.remove(file.label());
        memory.remove(FILE + file.label());
      }
    }
    if (!source.isDelta() && !source.isDated()) {
      // Nothing is stored of the earlier reads, should it become a feed.
      memory.keySet().removeIf(entry -> entry.startsWith(OVERWRITTEN));
    }
  }

  /** From a backup it may have another time, and so be a new file, whose keys make up for it. */
  private boolean wasPutBack(KnownFile file, List<FileMatch> namesakes) {
    return !source.key().isEmpty()
        && source.changedAtInName() == null
        && namesakes.stream().anyMatch(match -> file.content().isSameAs(match.content()));
  }

  /** What the files at hand lack of all that was read before. Ask before they are noted. */
  public Optional<Gap> gapIn(List<FileMatch> found) {
    Map<String, FileMatch.State> states = new HashMap<>();
    found.forEach(
        match ->
            Stream.ofNullable(match.known())
                .forEach(known -> states.put(known.label(), match.state())));
    Map<String, List<FileMatch>> byOwnName =
        found.stream()
            .collect(Collectors.groupingBy(match -> SourceFile.ownName(match.file().name())));
    List<String> reasons = new ArrayList<>();
    Set<String> headings = new HashSet<>();
    for (KnownFile file : files()) {
      FileMatch.State state = states.get(file.label());
      int before = reasons.size();
      if (state == null) {
        if (!wasPutBack(file, byOwnName.getOrDefault(SourceFile.ownName(file.path()), List.of()))) {
          reasons.add("its file " + file.path() + " is gone");
        }
      } else if (state == FileMatch.State.CHANGED) {
        if (source.changedFile() != Source.ChangedFile.REPLACE) {
          reasons.add("its file " + file.path() + " has been overwritten");
        }
      } else if (memory.containsKey(MendedFile.entryOf(file.label()))) {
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
    Supplier<Header> header = FileColumns.headersOf(source, memory, source.columns().keySet());
    return reasons.stream()
        .findFirst()
        .map(
            why ->
                new Gap(
                    why,
                    headings.stream()
                        .flatMap(name -> header.get().columnsIn(headingsNamed(name)).stream())
                        .collect(Collectors.toSet())));
  }
}
