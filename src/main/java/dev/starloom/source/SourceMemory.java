package dev.starloom.source;

import java.util.Map;

/**
 * What a source remembers between runs: its watermark, the files it has read, settled spellings. It
 * is stored in the transaction that stores the rows.
 */
public record SourceMemory(Map<String, String> entries) {
  public static final SourceMemory EMPTY = new SourceMemory(Map.of());
}
