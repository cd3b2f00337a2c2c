package dev.starloom.init;

import dev.starloom.error.Failure;
import dev.starloom.init.profile.AlignedColumns;
import dev.starloom.init.profile.DatabaseFiles;
import dev.starloom.init.profile.FormatGuesser;
import dev.starloom.init.profile.TableNames;
import dev.starloom.source.FileFormats;
import dev.starloom.source.format.FileSurvey;
import dev.starloom.source.store.FileStore;
import dev.starloom.source.store.PartitionFolders;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.store.ZipStore;
import dev.starloom.source.typing.HeaderMatcher;
import dev.starloom.source.typing.TypedRows;
import dev.starloom.type.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Drafts a source for each table in a folder's files. Their paths start at that folder. */
final class FolderDraft {
  private static final Pattern NUMBER_OR_MONTH =
      Pattern.compile(
          "(?i)(?:\\d+|(?<=[-_. ])(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
              + "(?:uary|ruary|ch|il|e|y|ust|tember|ober|ember)?(?![a-z]))(?:[-_.T ]?\\d+)*");

  private static final String LINES = "(?i)(item|line|detail)s?";

  private final TrialReader reader;
  private final DraftLog log;
  private final FileStore store;
  private final List<DraftSource> sources = new ArrayList<>();
  private final List<String> withoutTables = new ArrayList<>();
  private final Map<String, Set<String>> outsideRecords = new LinkedHashMap<>();
  private final Map<SourceFile, Map<String, String>> positions = new HashMap<>();

  FolderDraft(TrialReader reader, DraftLog log) {
    this.reader = reader;
    this.log = log;
    this.store = new ZipStore(reader.files(), reader.scratch(), List::of);
  }

  /** From the files that a pattern or a name finds. */
  List<DraftSource> draft(String pattern, TableFilter filter) {
    Map<String, List<FileSurvey>> groups = new LinkedHashMap<>();
    for (SourceFile file : filesOf(pattern)) {
      List<FileSurvey> tables = tablesIn(file);
      for (FileSurvey table : tables) {
        String feed = patternOf(file);
        if (filter.isEmpty() && isPivot(table) && !tables.stream().allMatch(FolderDraft::isPivot)) {
          log.leaveOut(
              file.name() + ", sheet " + table.settings().get("sheet"),
              "a pivot table, which only sums other rows. Name it in --tables to load it.");
        } else if (filter.accepts(
            List.of(
                nameOf(table, feed),
                nameOf(table, file.name()),
                stemOf(file.name()),
                file.name()))) {
          groups
              .computeIfAbsent(
                  feed + table.settings() + positions.get(file), unused -> new ArrayList<>())
              .add(table);
        }
      }
    }
    filter.finish(log);
    groups.values().forEach(this::addGroup);
    outsideRecords.forEach(
        (file, paths) ->
            log.leaveOut(
                List.copyOf(paths),
                "in "
                    + file
                    + ", but outside its records. A path that starts with ../ reaches there."));
    log.leaveOut(withoutTables, "no table was found there.");
    return sources;
  }

  private static boolean isPivot(FileSurvey table) {
    return table.settings().containsKey("sheet")
        && Column.namesOf(table.columns()).stream()
            .anyMatch(name -> name.matches("(row|column)_labels"));
  }

  /** With each archive's members in its place. */
  private List<SourceFile> filesOf(String pattern) {
    List<SourceFile> files = new ArrayList<>();
    for (SourceFile file : reader.files().list(pattern)) {
      try {
        files.addAll(
            file.extension().equals("zip") && !file.isGzipped()
                ? store.list(file.name() + "/**")
                : List.of(file));
      } catch (Failure e) {
        log.leftOut().add(e.problems().get(0).message());
      }
    }
    return files;
  }

  private List<FileSurvey> tablesIn(SourceFile file) {
    try {
      List<FileSurvey> tables = FormatGuesser.tablesIn(file, reader.scratch());
      if (!tables.isEmpty()) {
        return tables;
      }
      Optional<AlignedColumns> aligned =
          FormatGuesser.mayBeData(file) ? AlignedColumns.in(file) : Optional.empty();
      if (aligned.isPresent()) {
        positions.put(file, aligned.get().positions());
        return List.of(aligned.get().table());
      }
    } catch (Failure e) {
      if (!FileFormats.isDelimited(file)
          || FileFormats.hasUsualEnding(file)
          || file.handle().isRemote()) {
        log.leftOut().add(e.problems().get(0).message());
        return List.of();
      }
    }
    if (!file.handle().isRemote()
        && DatabaseFiles.urlOf(reader.folder().resolve(file.name())).isPresent()) {
      log.leaveOut(file.name(), "it is a database. Give it to `starloom init` by itself.");
    } else {
      withoutTables.add(file.name());
    }
    return List.of();
  }

  private void addGroup(List<FileSurvey> group) {
    String pattern = patternOf(group.get(0).file());
    boolean isPartitioned = !PartitionFolders.in(pattern).isEmpty();
    for (FileSurvey table : group) {
      outsideRecords
          .computeIfAbsent(
              group.size() > 1 ? pattern : table.file().name(), unused -> new LinkedHashSet<>())
          .addAll(table.outside());
    }
    Optional<FileSurvey> shared = sharedTableOf(group);
    if ((group.size() > 1 || isPartitioned) && shared.isPresent() && findsOnly(pattern, group)) {
      DraftSource source = sourceOf(shared.get(), pattern);
      // A partition is written again under new names, so its files are no feed.
      if (!isPartitioned) {
        source.settings.put("load", "delta");
        source.notes.add(
            "These files differ only in a number, so they are one feed: each is read once, and a"
                + " later name corrects an earlier.");
      }
      add(source, shared.get());
    } else {
      group.forEach(table -> add(sourceOf(table, table.file().name()), table));
    }
  }

  private boolean findsOnly(String pattern, List<FileSurvey> group) {
    try {
      return store.list(pattern).size() == group.size();
    } catch (Failure findsUnreadable) {
      return false;
    }
  }

  /** That of the last file, if no file lacks a column that an earlier one has. */
  private static Optional<FileSurvey> sharedTableOf(List<FileSurvey> group) {
    for (int i = 1; i < group.size(); i++) {
      if (!Column.namesOf(group.get(i).columns())
          .containsAll(Column.namesOf(group.get(i - 1).columns()))) {
        return Optional.empty();
      }
    }
    return Optional.of(group.get(group.size() - 1));
  }

  /** Names that differ only in a date or a number are one table, and so are its partitions. */
  private static String patternOf(SourceFile file) {
    String name = file.name();
    if (PartitionFolders.in(name).isEmpty()) {
      return NUMBER_OR_MONTH.matcher(name).replaceAll("*");
    }
    int cut = name.lastIndexOf('/') + 1;
    String own = name.substring(cut);
    String ending = own.replaceFirst("^.*?((\\.\\p{Alpha}\\w*)?(\\.gz)?)$", "$1");
    // Spark and Hive name a table's files by chance; any other name may be that of a table.
    return PartitionFolders.patternOf(name.substring(0, cut))
        + (own.matches("(?i)(part|data)?[-_.]?(\\d|[0-9a-f]{8}).*")
            ? "*" + ending
            : NUMBER_OR_MONTH.matcher(own).replaceAll("*"));
  }

  /** The last part of a path that names anything, without its ending. */
  private static String stemOf(String path) {
    String[] parts = path.replaceFirst("(?i)\\.\\w+(\\.gz)?$", "").split("/", -1);
    for (int i = parts.length - 1; i >= 0; i--) {
      if (!parts[i].matches("(?i).*=.*|(part|data)?[-_.*]*")) {
        return parts[i].replace("*", "");
      }
    }
    return "data";
  }

  /** Its sheet's or its records' name, unless that could be any table's. */
  private static String nameOf(FileSurvey table, String file) {
    String path = table.settings().getOrDefault("records", "");
    String records = path.replaceFirst(".*[./]", "");
    String own = table.settings().getOrDefault("sheet", records);
    String stem = stemOf(file).replaceAll("^[-_. ]+|[-_. ]+$", "");
    if (own.matches(
        "(?i)((sheet|tabelle|feuil|hoja) ?\\d*|data|rows?|records?|results?|values?|\\W*)")) {
      return stem;
    }
    // Lines are named for what they are lines of.
    String owner =
        Stream.of(path.split("[./]"))
            .filter(part -> !part.matches(LINES + "|data|\\W*"))
            .reduce(stem, (outer, inner) -> inner);
    return records.matches(LINES)
        ? TableNames.subjectOf(HeaderMatcher.wordsOf(owner)) + "_" + own
        : own;
  }

  private DraftSource sourceOf(FileSurvey table, String file) {
    DraftSource source = DraftSource.named(nameOf(table, file), sources);
    source.settings.put("file", file);
    source.settings.putAll(table.settings());
    source.places.put("paths", table.paths());
    source.places.put("positions", positions.getOrDefault(table.file(), Map.of()));
    table.columns().forEach(column -> source.columns.put(column.name(), column.type()));
    return source;
  }

  private void add(DraftSource source, FileSurvey table) {
    if (!table.unnamed().isEmpty()) {
      log.leaveOut(
          source.origin(),
          "the columns "
              + YamlWriter.list(table.unnamed())
              + ", until each has a name of its own.");
    }
    SensitiveColumns.leaveOutByName(source, List.of(), log);
    if (source.columns.isEmpty()) {
      return;
    }
    boolean isDelimited =
        FileFormats.isDelimited(table.file()) && !source.settings.containsKey("format");
    try {
      TypedRows asText =
          isDelimited ? new DialectGuesser(reader, source).find() : reader.read(source);
      if (asText.rowsRead() == 0) {
        log.leaveOut(source.origin(), "no rows.");
        return;
      }
      if (isDelimited
          && !FileFormats.hasUsualEnding(table.file())
          && asText.rejected() * 4 > asText.rowsRead()) {
        withoutTables.add(source.origin());
        return;
      }
      new ColumnTypeGuesser(reader, source, log).findInFile(asText);
    } catch (Failure e) {
      log.leftOut().add(source.origin() + " cannot be loaded. " + e.problems().get(0).message());
      return;
    }
    if (positions.containsKey(table.file())) {
      log.warn(source, "Its positions are a guess from the blanks between its columns.");
    }
    if (FileSurvey.LEGACY_ENCODING.equals(source.settings.get("encoding"))) {
      log.warn(source, "It is not UTF-8, so its encoding is a guess. Check its accented letters.");
    }
    if (!source.columns.isEmpty()) {
      sources.add(source);
    }
  }
}
