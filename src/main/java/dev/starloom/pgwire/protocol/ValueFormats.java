package dev.starloom.pgwire.protocol;

import dev.starloom.pgwire.value.SqlState;
import java.util.List;

/**
 * Which values are binary and which are text: one flag for each, one for all, or none for all text.
 */
public record ValueFormats(List<Boolean> flags) {
  public static final ValueFormats TEXT = new ValueFormats(List.of());
  public static final ValueFormats BINARY = new ValueFormats(List.of(true));

  public boolean isBinary(int index) {
    return !flags.isEmpty() && flags.get(flags.size() == 1 ? 0 : index);
  }

  public void requireFit(int values) {
    if (flags.size() > 1 && flags.size() != values) {
      throw SqlState.PROTOCOL_VIOLATION.error(
          "bind message has " + flags.size() + " formats for " + values + " values");
    }
  }
}
