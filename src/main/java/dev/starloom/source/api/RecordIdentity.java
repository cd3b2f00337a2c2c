package dev.starloom.source.api;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.starloom.project.spec.Source;
import dev.starloom.source.format.nested.PathSyntax;
import java.io.IOException;
import java.util.Collection;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Knows a record again in another answer, in which its other fields may differ.
 *
 * @param fields the plain names of the record's own fields that tell it from others
 */
record RecordIdentity(Set<String> fields) {
  static final RecordIdentity BY_ALL_FIELDS = new RecordIdentity(Set.of());

  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  /** By the key, or else by all the columns. */
  static RecordIdentity of(Source source) {
    Collection<String> columns = source.key().isEmpty() ? source.columns().keySet() : source.key();
    return new RecordIdentity(
        columns.stream()
            .map(
                column ->
                    PathSyntax.JSON
                        .parse(source.paths().getOrDefault(column, column))
                        .flatMap(path -> path.steps().stream().findFirst())
                        .map(PageSigns::plain)
                        .orElse(""))
            .collect(Collectors.toSet()));
  }

  /** Reads the record at the parser. If it lacks any of the fields, all that it has count. */
  long hash(JsonParser parser) throws IOException {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      return hashValue(parser);
    }
    long ofAll = 0;
    long ofFields = 0;
    int found = 0;
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String name = parser.currentName();
      parser.nextToken();
      long field = mix(hashValue(parser), name.hashCode());
      ofAll += field;
      if (fields.contains(PageSigns.plain(name))) {
        ofFields += field;
        found++;
      }
    }
    return found > 0 && found >= fields.size() ? ofFields : ofAll;
  }

  private static long hashValue(JsonParser parser) throws IOException {
    long hash = 0;
    int depth = 0;
    do {
      JsonToken token = parser.currentToken();
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      hash = mix(hash, token.id());
      String text = parser.getText();
      for (int i = 0; i < text.length(); i++) {
        hash = mix(hash, text.charAt(i));
      }
    } while (depth > 0 && parser.nextToken() != null);
    return hash;
  }

  private static long mix(long hash, int value) {
    long mixed = (hash + value) * MULTIPLIER;
    return mixed ^ (mixed >>> 32);
  }
}
