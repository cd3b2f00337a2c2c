package dev.starloom.source.api;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.starloom.source.format.nested.FieldPath;
import dev.starloom.source.remote.WebClient;
import dev.starloom.source.store.FetchedFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Checks that one page is whole JSON, counts its records, and keeps what stands beside them. */
final class PageScanner {
  private static final JsonFactory JSON = new JsonFactory();

  /** Bounds on what is kept of a page's other fields, where a large second list may stand. */
  private static final int MOST_ITEMS = 10;

  private static final int MOST_IDENTITIES = 1_000_000;
  private static final int DEEPEST = 6;
  private static final int MOST_FIELDS = 10_000;
  private static final int LONGEST_VALUE = 16 << 10;

  private final List<FieldPath.Step> records;
  private final @Nullable List<FieldPath.Step> lastField;
  private final Map<List<FieldPath.Step>, String> fields = new LinkedHashMap<>();
  private final @Nullable RecordIdentity identity;
  private final List<Long> identities = new ArrayList<>();
  private ApiPage.Shape shape = ApiPage.Shape.NOTHING;

  /** Whether the page is {@code [{counts}, [records]]}, of which only the records are passed on. */
  private boolean isPair;

  private long count;
  private long start;
  private long end;
  private @Nullable String last;

  /**
   * A scanner for one page.
   *
   * @param records the first array on this way is the list that paging counts
   * @param lastField what is wanted of the list's last item
   * @param identity if the items must be known again
   */
  PageScanner(
      List<FieldPath.Step> records,
      @Nullable List<FieldPath.Step> lastField,
      @Nullable RecordIdentity identity) {
    this.identity = identity;
    this.records = records;
    this.lastField = lastField;
  }

  /** Scans the page, and adds it to {@code pages} without its line ends. */
  ApiPage scan(WebClient.Reply reply, FetchedFile body, OutputStream pages) throws IOException {
    try (InputStream in = body.open(0);
        JsonParser parser = JSON.createParser(in)) {
      if (parser.nextToken() == null) {
        throw new IOException("its answer is empty");
      }
      isPair = parser.currentToken() == JsonToken.START_ARRAY && startsAsPair(body);
      if (isPair) {
        readPair(parser);
      } else {
        read(parser, List.of());
      }
      if (parser.nextToken() != null) {
        throw new IOException("more follows its JSON. Read JSON Lines as a file");
      }
    } catch (JsonProcessingException e) {
      throw new IOException(
          "its answer is not whole JSON (%s, at byte %d)"
              .formatted(
                  reply.header("Content-Type").map(type -> type.split(";", 2)[0]).orElse("no type"),
                  e.getLocation() == null ? 0 : e.getLocation().getByteOffset()),
          e);
    }
    return new ApiPage(
        reply.uri(), reply.headers(), shape, count, copy(body, pages), identities, fields, last);
  }

  private static boolean startsAsPair(FetchedFile list) throws IOException {
    try (InputStream in = list.open(0);
        JsonParser parser = JSON.createParser(in)) {
      parser.nextToken();
      return parser.nextToken() == JsonToken.START_OBJECT
          && parser.skipChildren().nextToken() == JsonToken.START_ARRAY;
    }
  }

  private void readPair(JsonParser parser) throws IOException {
    parser.nextToken();
    read(parser, List.of());
    count = 0;
    identities.clear();
    parser.nextToken();
    read(parser, List.of());
    if (parser.nextToken() != JsonToken.END_ARRAY) {
      throw new IOException("its list has both objects and lists");
    }
  }

  private void read(JsonParser parser, List<FieldPath.Step> path) throws IOException {
    JsonToken token = parser.currentToken();
    boolean leadsToRecords = FieldPath.leadsTo(path, records);
    if (token.isScalarValue()) {
      keep(path, parser);
    } else if (token == JsonToken.START_ARRAY && leadsToRecords) {
      // The source's columns are not those of an outer list.
      boolean isOuter = path.size() < records.size();
      readRecords(parser, identity != null && isOuter ? RecordIdentity.BY_ALL_FIELDS : identity);
    } else if (!leadsToRecords && path.size() >= DEEPEST) {
      parser.skipChildren();
    } else if (token == JsonToken.START_ARRAY) {
      readItems(parser, path);
    } else {
      if (leadsToRecords && path.size() == records.size()) {
        shape = ApiPage.Shape.ONE_OBJECT;
        count = 1;
      }
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        FieldPath.Name name = new FieldPath.Name(parser.currentName());
        parser.nextToken();
        read(parser, below(path, name));
      }
    }
  }

  private void keep(List<FieldPath.Step> path, JsonParser parser) throws IOException {
    if (fields.size() == MOST_FIELDS) {
      throw new IOException("it has over 10,000 values beside its records");
    }
    String text = parser.currentToken() == JsonToken.VALUE_NULL ? "" : parser.getText();
    fields.put(path, text.length() > LONGEST_VALUE ? text.substring(0, LONGEST_VALUE) : text);
  }

  private void readItems(JsonParser parser, List<FieldPath.Step> path) throws IOException {
    for (int index = 0; parser.nextToken() != JsonToken.END_ARRAY; index++) {
      if (index >= MOST_ITEMS) {
        parser.skipChildren();
        continue;
      }
      List<FieldPath.Step> item = below(path, new FieldPath.Index(index));
      read(parser, item);
      // In a list of links, {"rel": "next", "href": ...} has no fixed place, so it gets a name.
      String relation = fieldOf(item, "rel", "relation");
      String link = fieldOf(item, "href", "url");
      if (relation != null && link != null) {
        fields.put(below(path, new FieldPath.Name(relation)), link);
      }
    }
  }

  private @Nullable String fieldOf(List<FieldPath.Step> item, String name, String otherName) {
    return fields.getOrDefault(
        below(item, new FieldPath.Name(name)),
        fields.get(below(item, new FieldPath.Name(otherName))));
  }

  private static List<FieldPath.Step> below(List<FieldPath.Step> path, FieldPath.Step step) {
    List<FieldPath.Step> longer = new ArrayList<>(path);
    longer.add(step);
    return longer;
  }

  private void readRecords(JsonParser parser, @Nullable RecordIdentity ofItems) throws IOException {
    shape = ApiPage.Shape.LIST;
    start = parser.currentTokenLocation().getByteOffset();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      count++;
      last = null;
      if (ofItems != null) {
        if (count > MOST_IDENTITIES) {
          throw new IOException("it has over 1,000,000 records. Ask for smaller pages");
        }
        identities.add(ofItems.hash(parser));
      } else if (lastField == null) {
        parser.skipChildren();
      } else {
        findLast(parser, lastField);
      }
    }
    end = parser.currentLocation().getByteOffset();
  }

  private void findLast(JsonParser parser, List<FieldPath.Step> rest) throws IOException {
    JsonToken token = parser.currentToken();
    if (rest.isEmpty() || token != JsonToken.START_OBJECT) {
      if (rest.isEmpty() && token.isScalarValue() && token != JsonToken.VALUE_NULL) {
        last = parser.getText();
      }
      parser.skipChildren();
      return;
    }
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      boolean isOnTheWay = rest.get(0).equals(new FieldPath.Name(parser.currentName()));
      parser.nextToken();
      if (isOnTheWay) {
        findLast(parser, rest.subList(1, rest.size()));
      } else {
        parser.skipChildren();
      }
    }
  }

  /** The items of the list that was scanned, as they stand between its brackets. */
  byte[] itemsIn(FetchedFile body) throws IOException {
    try (InputStream in = body.open(0)) {
      in.skipNBytes(start + 1);
      return in.readNBytes(Math.toIntExact(end - start - 2));
    }
  }

  /** Gives the checksum of the records. Valid JSON has line ends only where a blank may stand. */
  private long copy(FetchedFile body, OutputStream pages) throws IOException {
    CRC32C first = new CRC32C();
    CRC32 second = new CRC32();
    byte[] buffer = new byte[1 << 14];
    try (InputStream in = body.open(0)) {
      long at = 0;
      for (int length; (length = in.readNBytes(buffer, 0, buffer.length)) > 0; at += length) {
        int from = (int) Math.min(length, Math.max(0, start - at));
        int to = (int) Math.min(length, Math.max(0, end - at));
        first.update(buffer, from, to - from);
        second.update(buffer, from, to - from);
        for (int i = 0; i < length; i++) {
          if (buffer[i] == '\n' || buffer[i] == '\r') {
            buffer[i] = ' ';
          }
        }
        int byteOrderMark = at == 0 && buffer[0] == (byte) 0xEF ? 3 : 0;
        int skipped = isPair ? from : byteOrderMark;
        pages.write(buffer, skipped, (isPair ? to : length) - skipped);
      }
    }
    return first.getValue() << 32 | second.getValue();
  }
}
