package dev.starloom.source.format.fixed;

/**
 * A line of a fixed-width file, whose characters are counted from 0.
 *
 * @param length in characters, of which some take two of Java's
 */
record FixedLine(String text, int length) {
  /** Joined files leave byte-order marks at the start of lines, and printed ones page breaks. */
  static FixedLine of(String written) {
    int start = 0;
    while (start < written.length() && "\uFEFF\u200B\f".indexOf(written.charAt(start)) >= 0) {
      start++;
    }
    return new FixedLine(written.substring(start), written.codePointCount(start, written.length()));
  }

  /** Whether it is empty or only drawn, as under a header. */
  boolean isRule() {
    for (int at = 0; at < text.length(); at++) {
      char each = text.charAt(at);
      if (each != ' ' && each != '-' && each != '=' && each != '+' && each != '\f') {
        return false;
      }
    }
    return text.isBlank() || text.contains("---") || text.contains("===");
  }

  /** A blank, outside the line. */
  int characterAt(int at) {
    return at < 0 || at >= length ? ' ' : text.codePointAt(offsetOf(at));
  }

  String in(CharacterRange span) {
    return between(span.from(), span.to());
  }

  /** As much as it has from one character on, and before another. */
  String between(int from, int to) {
    return text.substring(offsetOf(from), offsetOf(to));
  }

  private int offsetOf(int at) {
    int within = Math.max(0, Math.min(at, length));
    return length == text.length() ? within : text.offsetByCodePoints(0, within);
  }

  boolean isBlank(int from, int to) {
    int end = offsetOf(to);
    for (int at = offsetOf(from); at < end; at++) {
      if (text.charAt(at) != ' ') {
        return false;
      }
    }
    return true;
  }

  /** Whether a blank comes before some of its text. */
  boolean hasGaps() {
    return text.stripTrailing().indexOf(' ') >= 0;
  }

  /** Whether a character goes on with the number or the word of the one before it. */
  boolean isCutAt(int at) {
    int before = characterAt(at - 1);
    int after = characterAt(at);
    if (before == ' ' || after == ' ') {
      return false;
    }
    if (Character.isDigit(before)) {
      return Character.isDigit(after)
          || after == ')'
          || ((after == '.' || after == ',') && Character.isDigit(characterAt(at + 1)))
          || (after == '-' && characterAt(at + 1) == ' ');
    }
    if (Character.isDigit(after)) {
      return (before == '.' || before == ',')
          ? Character.isDigit(characterAt(at - 2))
          : "-+(".indexOf(before) >= 0;
    }
    return Character.isLetter(before)
        && Character.isLetter(after)
        && !(Character.isLowerCase(before) && Character.isUpperCase(after));
  }
}
