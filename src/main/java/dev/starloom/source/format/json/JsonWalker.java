package dev.starloom.source.format.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.starloom.source.format.nested.Outline;
import dev.starloom.source.format.nested.PathNode;
import dev.starloom.source.format.nested.RecordCollector;
import dev.starloom.source.text.CsvTokenizer;
import java.io.IOException;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;

/**
 * Follows a source's paths through JSON. Each method starts at a value's first token, and ends at
 * its last. DuckDB's reader would pass each decimal through a double.
 */
record JsonWalker(RecordCollector records) {
  static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(CsvTokenizer.LONGEST_RECORD).build())
          .build();

  /** At a place on the way to the records, or at theirs, an array stands for each of its items. */
  void findRecords(JsonParser parser, PathNode place) throws IOException {
    if (parser.currentToken() != JsonToken.START_ARRAY) {
      readItem(parser, place);
      return;
    }
    boolean areArraysRecords = records.isRecord(place) && place.hasChoices();
    boolean isEmpty = true;
    while (!records.hasEnough() && parser.nextToken() != JsonToken.END_ARRAY) {
      isEmpty = false;
      if (areArraysRecords) {
        readItem(parser, place);
      } else {
        findRecords(parser, place);
      }
    }
    if (isEmpty) {
      records.note(RecordCollector.Emptiness.STATED);
    }
  }

  private void readItem(JsonParser parser, PathNode place) throws IOException {
    JsonToken token = parser.currentToken();
    JsonLocation at = parser.currentTokenLocation();
    if (token == JsonToken.VALUE_NULL) {
      records.note(RecordCollector.Emptiness.IMPLIED);
    } else if (token.isScalarValue() && !place.isValue()) {
      records.reject(
          at.getLineNr(), at.getColumnNr(), "a plain value stands where an object is expected");
    } else {
      records.open(place, at.getLineNr(), at.getColumnNr());
      read(parser, place);
      records.close(place);
    }
  }

  /** Reads whatever is wanted at a place and below it. */
  void read(JsonParser parser, PathNode place) throws IOException {
    JsonToken token = parser.currentToken();
    boolean goesOn = place.leadsToRecords() || place.hasNames() || place.hasChoices();
    if (token.isScalarValue()) {
      readScalar(parser, place);
    } else if (!place.isValue()) {
      readParts(parser, place);
    } else {
      String json = textOf(parser);
      setText(place, json);
      if (goesOn) {
        try (JsonParser again = JSON.createParser(json)) {
          again.nextToken();
          readParts(again, place);
        }
      }
    }
  }

  private void readScalar(JsonParser parser, PathNode place) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.VALUE_NULL) {
      records.set(place, null);
    } else if (token.isNumeric() && place.isValue()) {
      records.setNumber(place, parser.getText());
    } else if (place.isValue()) {
      setText(place, parser.getText());
    } else if (parser.getTextLength() > 0) {
      records.refuse(place, place.label() + " is a plain value, but a path leads into it");
    }
  }

  private void setText(PathNode place, String text) {
    if (hasHalfACharacter(text)) {
      records.refuse(place, "the record has half of a surrogate pair in " + place.label());
    }
    records.set(place, text);
  }

  /** An escape can spell one, and UTF-8 would store a question mark for it. */
  private static boolean hasHalfACharacter(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (Character.isSurrogate(text.charAt(at))
          && !Character.isSupplementaryCodePoint(text.codePointAt(at++))) {
        return true;
      }
    }
    return false;
  }

  private void readParts(JsonParser parser, PathNode place) throws IOException {
    if (!place.leadsToRecords()) {
      records.pass(place);
    }
    if (parser.currentToken() == JsonToken.START_ARRAY) {
      readItems(parser, place);
      return;
    }
    while (!records.hasEnough() && parser.nextToken() == JsonToken.FIELD_NAME) {
      String name = parser.currentName();
      PathNode next = records.next(place, name);
      parser.nextToken();
      if (place.hasChoices() && !place.hasNames() && !place.isValue()) {
        records.refuse(place, place.label() + " is an object, but its path expects an array");
      }
      if (next == null) {
        skip(parser, place, name);
      } else if (next.leadsToRecords()) {
        findRecords(parser, next);
      } else {
        read(parser, next);
      }
    }
  }

  private void skip(JsonParser parser, PathNode parent, String name) throws IOException {
    boolean isOnTheWay = parent.leadsToRecords() && !records.isRecord(parent);
    if (isOnTheWay) {
      records.noteOther(name);
    }
    if (parser.currentToken().isStructStart()) {
      outline(parser, isOnTheWay ? records.outlineOfOther(parent, name) : null);
    }
  }

  private void readItems(JsonParser parser, PathNode place) throws IOException {
    for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
      if (!place.hasChoices() && !place.isValue()) {
        records.refuse(
            place,
            "%s is an array; pick an item in paths, as %1$s[0], or read them all with records"
                .formatted(place.label()));
      }
      PathNode item = place.at(index);
      if (item == null) {
        parser.skipChildren();
      } else {
        read(parser, item);
      }
    }
  }

  private String textOf(JsonParser parser) throws IOException {
    StringWriter nested = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(nested)) {
      int depth = 0;
      do {
        JsonToken token = parser.currentToken();
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        out.copyCurrentEventExact(parser);
        records.requireShort(nested.getBuffer().length());
      } while (depth > 0 && parser.nextToken() != null);
    }
    return nested.toString();
  }

  /** Adds all that a value has to its place in an outline. */
  static void outline(JsonParser parser, @Nullable Outline place) throws IOException {
    JsonToken token = parser.currentToken();
    if (place == null) {
      parser.skipChildren();
    } else if (token == JsonToken.START_ARRAY) {
      place.noteRepeats();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        outline(parser, place);
      }
    } else if (token == JsonToken.START_OBJECT) {
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        Outline field = place.child(parser.currentName());
        parser.nextToken();
        outline(parser, field);
      }
    } else if (token != JsonToken.VALUE_NULL) {
      place.noteValue();
    }
  }
}
