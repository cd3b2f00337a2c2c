package dev.starloom.cubesql;

import dev.starloom.error.Failure;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads an array as PostgreSQL writes it, and as clients send one: <code>{a,"b, c",NULL}</code>.
 */
final class ArrayLiterals {
  private ArrayLiterals() {}

  /** Each is a quoted literal, whose type is still open. */
  static List<Term> elementsOf(String array) {
    String text = array.strip();
    if (!text.startsWith("{") || !text.endsWith("}")) {
      throw malformed();
    }
    List<Term> elements = new ArrayList<>();
    StringBuilder element = new StringBuilder();
    boolean isInQuotes = false;
    boolean wasQuoted = false;
    for (int at = 1; at < text.length(); at++) {
      char next = text.charAt(at);
      if (next == '\\' && at + 2 < text.length()) {
        element.append(text.charAt(++at));
      } else if (next == '"') {
        isInQuotes = !isInQuotes;
        wasQuoted = true;
      } else if (isInQuotes) {
        element.append(next);
      } else if (next == ',' || at == text.length() - 1) {
        String value = wasQuoted ? element.toString() : element.toString().strip();
        if (wasQuoted || !value.isEmpty()) {
          elements.add(
              !wasQuoted && value.equalsIgnoreCase("null")
                  ? Term.Literal.NULL
                  : Term.Literal.of(value));
        }
        element.setLength(0);
        wasQuoted = false;
      } else if (next == '{' || next == '}') {
        throw malformed();
      } else if (next != ' ' || !(wasQuoted || element.isEmpty())) {
        element.append(next);
      }
    }
    if (isInQuotes) {
      throw malformed();
    }
    return elements;
  }

  private static Failure malformed() {
    return Refusals.invalid("ANY takes an array of one dimension, such as '{a,b}'.");
  }
}
