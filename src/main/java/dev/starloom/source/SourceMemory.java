package dev.starloom.source;

import static java.util.stream.Collectors.joining;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * What a source remembers between runs: its watermark, the files it has read, settled spellings. It
 * is stored in the transaction that stores the rows.
 */
public record SourceMemory(Map<String, String> entries) {
  public static final SourceMemory EMPTY = new SourceMemory(Map.of());

  /** Several values as one entry's. */
  public static String join(Collection<?> values) {
    return values.stream()
        .map(value -> URLEncoder.encode(value.toString(), StandardCharsets.UTF_8))
        .collect(joining(" "));
  }

  /** A short stand-in for a text that is only ever compared. */
  public static String digestOf(String text) {
    return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)).toString();
  }

  public static List<String> split(String joined) {
    return joined.isEmpty()
        ? List.of()
        : Arrays.stream(joined.split(" ", -1))
            .map(value -> URLDecoder.decode(value, StandardCharsets.UTF_8))
            .toList();
  }
}
