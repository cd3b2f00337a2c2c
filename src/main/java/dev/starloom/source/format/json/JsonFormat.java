package dev.starloom.source.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.starloom.engine.ScratchDatabase;
import dev.starloom.project.spec.Source;
import dev.starloom.source.feed.FileColumns;
import dev.starloom.source.format.FileFormat;
import dev.starloom.source.format.FileSurvey;
import dev.starloom.source.format.LineRawRows;
import dev.starloom.source.format.TextFile;
import dev.starloom.source.format.nested.DocumentRawRows;
import dev.starloom.source.format.nested.Outline;
import dev.starloom.source.format.nested.PathSyntax;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.typing.RawRows;
import dev.starloom.source.typing.ReadContext;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** JSON: a document with a list of records in it, or JSON Lines, with one object on each line. */
public final class JsonFormat implements FileFormat {
  private static final List<String> LINES_ENDINGS = List.of("jsonl", "ndjson");
  private static final int BYTES_SEEN = 64 << 10;

  @Override
  public Source.Format name() {
    return Source.Format.JSON;
  }

  @Override
  public List<String> usualEndings() {
    return List.of("json", "jsonl", "ndjson");
  }

  @Override
  public Set<String> ownSettings() {
    return Set.of("records", "not_records", "paths");
  }

  @Override
  public Map<String, String> faultsIn(Source source) {
    return PathSyntax.JSON.faultsIn(source);
  }

  @Override
  public RawRows read(ReadContext context, List<SourceFile> files, FileColumns columns) {
    Source source = context.source();
    Charset charset = TextFile.charsetOf(source.encoding());
    if (source.records() != null || !files.stream().allMatch(file -> isLines(file, charset))) {
      return new DocumentRawRows(context, new JsonDocuments(), files, columns);
    }
    return new LineRawRows(
        context,
        files,
        columns,
        new JsonDocuments()::cellKindOf,
        file -> JsonLineDecoder.of(context, columns.headerMatcher(), file));
  }

  /** Whether the first line is a whole object, or else most of the first lines are. */
  private static boolean isLines(SourceFile file, Charset charset) {
    if (LINES_ENDINGS.contains(file.extension())) {
      return true;
    }
    List<String> lines;
    try (InputStream in = file.open()) {
      String start = new String(in.readNBytes(BYTES_SEEN), charset).replace("\uFEFF", "");
      lines = start.lines().filter(line -> !line.isBlank()).map(String::stripTrailing).toList();
    } catch (IOException e) {
      throw file.unreadable(e);
    }
    if (lines.isEmpty() || lines.get(0).stripLeading().startsWith("[")) {
      return lines.isEmpty();
    }
    Predicate<String> isObject = line -> line.startsWith("{") && line.endsWith("}");
    return isObject.test(lines.get(0))
        || 2 * lines.stream().filter(isObject).count() > lines.size();
  }

  @Override
  public List<FileSurvey> survey(SourceFile file, ScratchDatabase scratch) throws IOException {
    TextFile text = new TextFile(file);
    Outline outline =
        isLines(file, UTF_8) ? JsonLineDecoder.outline(text) : new JsonDocuments().outline(text);
    List<FileSurvey> tables = outline.tables(file, PathSyntax.JSON);
    if (tables.isEmpty()) {
      throw new IOException("it has no JSON object with fields.");
    }
    return tables;
  }
}
