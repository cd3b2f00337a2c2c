package dev.starloom.source.format.json;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import dev.starloom.error.Failure;
import dev.starloom.source.format.TextFile;
import dev.starloom.source.format.nested.DocumentReader;
import dev.starloom.source.format.nested.Outline;
import dev.starloom.source.format.nested.PathSyntax;
import dev.starloom.source.format.nested.RecordCollector;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.value.CellKind;
import dev.starloom.type.ColumnType;
import java.io.IOException;
import java.io.InputStream;

/** Reads JSON documents as streams. A file may hold several, one after the other. */
final class JsonDocuments implements DocumentReader {
  @Override
  public PathSyntax syntax() {
    return PathSyntax.JSON;
  }

  @Override
  public CellKind cellKindOf(ColumnType type) {
    return ColumnType.isNumber(type) ? CellKind.MARKED : CellKind.WRITTEN;
  }

  @Override
  public void read(TextFile file, RecordCollector records) throws IOException {
    JsonWalker walker = new JsonWalker(records);
    parse(
        file,
        parser -> {
          while (!records.hasEnough() && parser.nextToken() != null) {
            walker.findRecords(parser, records.top());
          }
        });
  }

  @Override
  public Outline outline(TextFile file) throws IOException {
    Outline top = new Outline();
    parse(
        file,
        parser -> {
          for (int count = 0; parser.nextToken() != null; count++) {
            JsonWalker.outline(parser, top);
            if (count > 0) {
              top.noteRepeats();
            }
          }
        });
    return top;
  }

  private interface Walk {
    void over(JsonParser parser) throws IOException;
  }

  private static void parse(TextFile text, Walk walk) throws IOException {
    try (InputStream in = text.openText();
        JsonParser parser = JsonWalker.JSON.createParser(in)) {
      try {
        walk.over(parser);
      } catch (JsonProcessingException e) {
        throw failure(text.file(), e, parser.currentLocation());
      }
    }
  }

  private static Failure failure(SourceFile file, JsonProcessingException e, JsonLocation at) {
    String place = "line " + at.getLineNr() + ", character " + at.getColumnNr();
    String why = e.getOriginalMessage();
    if (e instanceof StreamConstraintsException) {
      return file.tooLarge(
          "is past a limit at " + place + ": " + why.replaceFirst(", from `.*`", ""));
    }
    if (e instanceof JsonEOFException || why.startsWith("Unexpected end-of-input")) {
      return file.cutOff("it ends at " + place + ", before its brackets are closed");
    }
    if (why.startsWith("Invalid UTF-8")) {
      return file.wrongEncoding(", line " + at.getLineNr() + ",");
    }
    return file.unreadable(
        new IOException(
            "it is not JSON at %s: %s. Nothing was loaded."
                .formatted(place, why.replaceFirst("(?s)(: enable| \\((for|not recog)).*", "")),
            e));
  }
}
