package dev.starloom.source.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.starloom.project.spec.Source;
import dev.starloom.source.cluster.LineDecoder;
import dev.starloom.source.feed.FileColumns;
import dev.starloom.source.format.LineRawRows;
import dev.starloom.source.format.TextFile;
import dev.starloom.source.format.nested.FieldNames;
import dev.starloom.source.format.nested.Outline;
import dev.starloom.source.format.nested.PathSyntax;
import dev.starloom.source.format.nested.RecordCollector;
import dev.starloom.source.format.nested.RecordPaths;
import dev.starloom.source.format.nested.RowTaker;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.text.CsvTokenizer;
import dev.starloom.source.typing.HeaderMatcher;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.source.typing.RowSpool;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Takes the cells out of one file of JSON Lines. A line that is no object is only a reject. */
final class JsonLineDecoder implements LineDecoder {
  private static final String NO_OBJECT = "the line is not one JSON object: ";

  private final RecordPaths paths;
  private boolean hasObjects;
  private boolean hasFaults;

  private JsonLineDecoder(RecordPaths paths) {
    this.paths = paths;
  }

  /** One that knows the names in a file's first lines. */
  static LineRawRows.Decoding of(ReadContext context, HeaderMatcher header, TextFile file)
      throws IOException {
    FieldNames names = new FieldNames(context.columnNames(), header);
    RecordPaths first = new RecordPaths(context, PathSyntax.JSON, names);
    try (CsvTokenizer lines = file.openLines()) {
      new JsonLineDecoder(first)
          .read(file.file(), lines, RecordCollector.learning(file.file(), first));
    }
    JsonLineDecoder decoder = new JsonLineDecoder(new RecordPaths(context, PathSyntax.JSON, names));
    return new LineRawRows.Decoding(
        decoder, known -> decoder.finish(file, context.source(), known));
  }

  @Override
  public void copy(SourceFile file, int fileNo, CsvTokenizer lines, RowSpool rows)
      throws IOException {
    RowTaker taker = (line, character, fault, cells) -> rows.add(fileNo, line, fault, cells);
    read(file, lines, new RecordCollector(file, paths, taker));
  }

  private void read(SourceFile file, CsvTokenizer lines, RecordCollector records)
      throws IOException {
    JsonWalker walker = new JsonWalker(records);
    while (!records.hasEnough() && lines.next()) {
      lines.requireUtf8();
      String line = lines.recordText();
      records.open(records.top(), lines.line(), 1);
      String fault = readObject(line, walker);
      if (fault == null) {
        hasObjects = true;
      } else if (lines.lacksLineEnd() && line.startsWith("{") && !line.endsWith("}")) {
        throw file.cutOff("it ends within line " + lines.line());
      } else {
        hasFaults = true;
        records.refuse(records.top(), NO_OBJECT + fault);
      }
      records.close(records.top());
    }
  }

  /** Gives why the line is not one object, if it is not. */
  private static @Nullable String readObject(String line, JsonWalker walker) throws IOException {
    try (JsonParser parser = JsonWalker.JSON.createParser(line)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        return "it does not start with {";
      }
      walker.read(parser, walker.records().top());
      return parser.nextToken() == null ? null : "more follows the object";
    } catch (JsonProcessingException e) {
      return e.getOriginalMessage().replaceFirst("(?s)[:(].*", "").strip();
    }
  }

  @Override
  public void add(LineDecoder other) {
    JsonLineDecoder part = (JsonLineDecoder) other;
    paths.add(part.paths);
    hasObjects |= part.hasObjects;
    hasFaults |= part.hasFaults;
  }

  private void finish(TextFile file, Source source, FileColumns known) {
    if (hasFaults && !hasObjects) {
      throw file.file()
          .unreadable(
              new IOException(
                  "no line of it is a JSON object. JSON Lines has one whole object on each line,"
                      + " and no array around them. If it is a JSON document, set records, such as"
                      + " records: $ for one array."));
    }
    paths.finish(
        file.file(), known, missing -> new JsonDocuments().adviceOn(missing, file, source));
  }

  /** Everything that a file's sound lines have. */
  static Outline outline(TextFile file) throws IOException {
    Outline top = new Outline();
    top.noteRepeats();
    try (CsvTokenizer lines = file.openLines()) {
      while (lines.next()) {
        try (JsonParser parser = JsonWalker.JSON.createParser(lines.recordText())) {
          if (parser.nextToken() == JsonToken.START_OBJECT) {
            JsonWalker.outline(parser, top);
          }
        } catch (JsonProcessingException rejectedWhenRead) {
          // The other lines show the fields.
        }
      }
    }
    return top;
  }
}
