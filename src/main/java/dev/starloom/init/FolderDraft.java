package dev.starloom.init;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.literal;
import static dev.starloom.engine.Sql.names;
import static dev.starloom.engine.Sql.quote;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Markers;
import dev.starloom.engine.Row;
import dev.starloom.engine.Session;
import dev.starloom.engine.Table;
import dev.starloom.project.ColumnType;
import dev.starloom.project.Failure;
import dev.starloom.source.Batch;
import dev.starloom.source.file.FileFinder;
import dev.starloom.source.file.FileSurvey;
import dev.starloom.source.file.SourceFile;
import dev.starloom.source.typing.TypeGuess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Drafts a source for each table in a folder's files. */
final class FolderDraft {
  private static final Set<String> ENDINGS =
      Set.of("csv", "tsv", "xlsx", "xlsm", "xls", "parquet", "jsonl", "ndjson");
  private static final List<String> NULL_WORDS = List.of("NULL", "\\N");
  private static final Pattern AMBIGUOUS = Pattern.compile("column (\\S+) of \\S+ (.*)");

  /** A column named for its table is its key even if this share of its values repeat. */
  private static final double STRAY_REPEATS = 0.01;

  private final Trial trial;
  private final Session session;
  private final Map<DraftSource, Table> rows = new LinkedHashMap<>();
  private final List<String> skipped;

  FolderDraft(Trial trial, Session session, List<String> skipped) {
    this.trial = trial;
    this.session = session;
    this.skipped = skipped;
  }

  /** {@code prefix} leads from the project to the folder. */
  List<DraftSource> draft(Path folder, String prefix) {
    Map<String, List<FileSurvey>> groups = new LinkedHashMap<>();
    List<SourceFile> files =
        FileFinder.find(folder, "**/*").stream()
            .filter(file -> ENDINGS.contains(file.extension()))
            .toList();
    for (SourceFile file : files) {
      try {
        for (FileSurvey table : FileSurvey.of(file, trial.workbench())) {
          groups
              .computeIfAbsent(
                  patternOf(file) + table.settings() + table.columns(), unused -> new ArrayList<>())
              .add(table);
        }
      } catch (Failure e) {
        skipped.add(e.problems().get(0).message());
      }
    }
    for (List<FileSurvey> group : groups.values()) {
      String pattern = patternOf(group.get(0).file());
      if (group.size() > 1 && FileFinder.find(folder, pattern).size() == group.size()) {
        add(group.get(0), prefix + pattern, true);
      } else {
        group.forEach(table -> add(table, prefix + table.file().name(), false));
      }
    }
    List<DraftSource> sources = List.copyOf(rows.keySet());
    sources.forEach(this::findKey);
    sources.forEach(source -> Links.byName(source, sources, link -> overlaps(source, link)));
    return sources;
  }

  /** Names that differ only in a date or a number are one feed. */
  private static String patternOf(SourceFile file) {
    return file.name().replaceAll("\\d+([-_.T]\\d+)*", "*");
  }

  private void add(FileSurvey table, String file, boolean isFeed) {
    String stem =
        Path.of(isFeed ? file.replace("*", "") : file)
            .getFileName()
            .toString()
            .replaceFirst("(?i)\\.\\w+(\\.gz)?$", "");
    String sheet = table.settings().getOrDefault("sheet", "Sheet1");
    DraftSource source =
        DraftSource.named(
            sheet.matches("(?i)(sheet|tabelle|feuil|hoja) ?\\d*|data") ? stem : sheet,
            rows.keySet());
    source.settings.put("file", Yaml.text(file));
    table.settings().forEach((setting, value) -> source.settings.put(setting, Yaml.text(value)));
    if (isFeed) {
      source.settings.put("load", "delta");
      source.notes.add(
          "These files differ only in a number, so they are one feed: each is read once, and a"
              + " later name corrects an earlier.");
    }
    table.columns().forEach(column -> source.columns.put(column.name(), column.type()));
    try {
      guessTypes(source);
      rows.put(source, confirmTypes(source).rows());
    } catch (Failure e) {
      skipped.add(file + ": " + e.problems().get(0).message());
    }
  }

  private void guessTypes(DraftSource source) {
    Table text = trial.read(source).rows();
    List<String> untyped = source.columnsOf(ColumnType.TEXT::equals);
    List<String> nulls =
        NULL_WORDS.stream()
            .filter(
                word ->
                    !untyped.isEmpty()
                        && session
                            .first(
                                query(
                                    "from %s where %s in (%s)",
                                    text, literal(word), names(untyped)))
                            .isPresent())
            .toList();
    Table read = text;
    if (!nulls.isEmpty()) {
      source.settings.put("nulls", Yaml.list(nulls));
      read = trial.read(source).rows();
    }
    for (String column : untyped) {
      source.columns.put(column, TypeGuess.of(session, read, column));
    }
  }

  /**
   * A column with any value that does not fit its guess stays text, so that no row is lost to one.
   */
  private Batch confirmTypes(DraftSource source) {
    while (true) {
      Map<String, String> doubts = new TreeMap<>();
      try {
        Batch batch = trial.read(source);
        if (batch.rejects() != null) {
          session.stream(
              query(
                  "select column_name, min(reason) from %s where column_name is not null group by"
                      + " all",
                  batch.rejects()),
              row -> doubts.put(row.text(0), row.text(1) + "."));
        }
        doubts.keySet().retainAll(source.columnsOf(type -> !type.equals(ColumnType.TEXT)));
        if (doubts.isEmpty()) {
          allowRejects(source, batch);
          return batch;
        }
      } catch (Failure e) {
        Matcher ambiguous = AMBIGUOUS.matcher(e.problems().get(0).message());
        if (!e.problems().get(0).code().equals("AMBIGUOUS_SPELLING") || !ambiguous.find()) {
          throw e;
        }
        doubts.put(ambiguous.group(1), "it " + ambiguous.group(2));
      }
      doubts.forEach(
          (column, why) ->
              source.notes.add(
                  column
                      + " is text and not "
                      + source.columns.put(column, ColumnType.TEXT)
                      + " because "
                      + why));
    }
  }

  private void allowRejects(DraftSource source, Batch batch) {
    Table rejects = batch.rejects();
    source.notes.removeIf(note -> note.startsWith("max_rejects"));
    if (rejects != null) {
      Row first =
          session
              .first(query("select line, reason from %s order by file, line", rejects))
              .orElseThrow();
      source.settings.put("max_rejects", Long.toString(batch.rejected()));
      source.notes.add(
          "max_rejects lets through today's "
              + batch.rejected()
              + " bad rows, such as line "
              + first.text(0)
              + ": "
              + first.text(1)
              + ". `starloom rejects` lists them.");
    }
  }

  private void findKey(DraftSource source) {
    List<String> candidates =
        source.columnsOf(
            type ->
                Set.of(ColumnType.INT, ColumnType.BIGINT, ColumnType.TEXT, ColumnType.DATE)
                    .contains(type));
    String first = source.columns.keySet().iterator().next();
    Comparator<String> byClaim = Comparator.comparingInt(source::claimTo);
    for (String column : candidates.stream().sorted(byClaim.reversed()).toList()) {
      int claim = source.claimTo(column);
      // In a short table, another table's key may happen not to repeat.
      boolean isOwn =
          claim > 0
              || (column.equals(first)
                  && rows.keySet().stream().noneMatch(other -> other.claimTo(column) > 0));
      if (isOwn && identifies(source, column, claim > 0 ? STRAY_REPEATS : 0)) {
        source.key.add(column);
        allowRejects(source, trial.read(source));
        return;
      }
    }
    source.notes.add(
        "No column identifies a row, so every row counts, copies too. State a key if there is"
            + " one.");
  }

  private boolean identifies(DraftSource source, String column, double slack) {
    String withinFile =
        source.settings.containsKey("load")
            ? "(" + quote(column) + ", " + Markers.FILE + ")"
            : quote(column);
    Row counts =
        session
            .rows(
                query(
                    "select count(*), count(%s), count(distinct %s) from %s",
                    quote(column), withinFile, requireNonNull(rows.get(source))))
            .get(0);
    return counts.number(0) > 0
        && counts.number(1) == counts.number(0)
        && counts.number(0) - counts.number(2) <= slack * counts.number(0);
  }

  /** Whether most rows find their value among the target's keys. */
  private boolean overlaps(DraftSource source, DraftSource.Link link) {
    Row counts =
        session
            .rows(
                query(
                    "select count(%s), count_if(%1$s in (select %s from %s)) from %s",
                    quote(link.columns().get(0)),
                    quote(link.target().key.get(0)),
                    requireNonNull(rows.get(link.target())),
                    requireNonNull(rows.get(source))))
            .get(0);
    return counts.number(1) * 2 >= counts.number(0);
  }
}
