package dev.starloom.init;

import static java.util.stream.Collectors.joining;

import dev.starloom.error.Failure;
import dev.starloom.project.spec.Source;
import dev.starloom.source.FileFormats;
import dev.starloom.source.SourceBatch;
import dev.starloom.source.format.FileSurvey;
import dev.starloom.source.store.LocalFileStore;
import dev.starloom.source.store.SourceFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Drafts a source for each table in a folder's files. */
final class FolderDraft {

  private final TrialReader reader;

  private final Map<DraftSource, SourceBatch> reads = new LinkedHashMap<>();
  private final List<String> skipped;

  FolderDraft(TrialReader reader, List<String> skipped) {
    this.reader = reader;

    this.skipped = skipped;
  }

  /** {@code prefix} leads from the project to the folder. */
  List<DraftSource> draft(Path folder, String prefix) {
    Map<String, List<FileSurvey>> groups = new LinkedHashMap<>();
    List<SourceFile> files =
        new LocalFileStore(folder)
            .list("**/*").stream().filter(FileFormats::hasUsualEnding).toList();
    for (SourceFile file : files) {
      try {
        for (FileSurvey table : FileFormats.survey(file, reader.scratch())) {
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
      if (group.size() > 1 && new LocalFileStore(folder).list(pattern).size() == group.size()) {
        add(group.get(0), prefix + pattern, Source.Load.DELTA);
      } else {
        group.forEach(table -> add(table, prefix + table.file().name(), Source.Load.FULL));
      }
    }
    new KeyGuesser(reader, reads).find();
    return List.copyOf(reads.keySet());
  }

  /** Names that differ only in a date or a number are one feed. */
  private static String patternOf(SourceFile file) {
    return file.name().replaceAll("\\d+([-_.T]\\d+)*", "*");
  }

  private void add(FileSurvey table, String file, Source.Load load) {
    boolean isFeed = load == Source.Load.DELTA;
    String stem =
        Path.of(isFeed ? file.replace("*", "") : file)
            .getFileName()
            .toString()
            .replaceFirst("(?i)\\.\\w+(\\.gz)?$", "");
    String sheet = table.settings().getOrDefault("sheet", "Sheet1");
    DraftSource source =
        DraftSource.named(
            sheet.matches("(?i)(sheet|tabelle|feuil|hoja) ?\\d*|data") ? stem : sheet,
            reads.keySet());
    source.settings.put("file", YamlWriter.text(file));
    table
        .settings()
        .forEach((setting, value) -> source.settings.put(setting, YamlWriter.text(value)));
    if (!table.paths().isEmpty()) {
      source.settings.put(
          "paths",
          table.paths().entrySet().stream()
              .map(path -> YamlWriter.text(path.getKey()) + ": " + YamlWriter.text(path.getValue()))
              .collect(joining(", ", "{", "}")));
    }
    if (isFeed) {
      source.settings.put("load", "delta");
      source.notes.add(
          "These files differ only in a number, so they are one feed: each is read once, and a"
              + " later name corrects an earlier.");
    }
    if (!table.unnamed().isEmpty()) {
      source.notes.add(
          "These columns are left out until each has a name of its own: "
              + YamlWriter.list(table.unnamed())
              + ".");
    }
    table.columns().forEach(column -> source.columns.put(column.name(), column.type()));
    try {
      reads.put(source, new ColumnTypeGuesser(reader, source).find());
    } catch (Failure e) {
      skipped.add(file + " cannot be loaded. " + e.problems().get(0).message());
    }
  }
}
