package dev.starloom.source.format.fixed;

import dev.starloom.type.ColumnType;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Tells from a file's first rows whether a character beside a number column is another field's. If
 * not, a digit or a sign there is the number's own.
 */
record NumberMargins(CharacterRange span, ColumnType type, List<FixedLine> rows) {
  /** The end of a number, which is too short to be taken for a field. */
  private static final Pattern TAIL = Pattern.compile("(?:[.,]?\\d{1,2}-?|-(?= |$))(?![\\d.,])");

  /** Whether the character just before or after the column has part of its numbers. */
  boolean belongsToNumbers(int at) {
    return at < span.from() ? startsNumbers(at) : endsMostNumbers(at);
  }

  boolean isMostlyBlank(int at) {
    return 2 * rows.stream().filter(row -> row.characterAt(at) == ' ').count() > rows.size();
  }

  /** Whether it has nothing but signs, or the first digits of numbers that fill the column. */
  private boolean startsNumbers(int at) {
    boolean isSign =
        rows.stream().allMatch(row -> "-+ ".indexOf(row.characterAt(at)) >= 0)
            && rows.stream()
                .anyMatch(row -> row.characterAt(at) != '-' || row.characterAt(at - 1) == ' ');
    return isSign
        || (rows.stream().anyMatch(row -> row.characterAt(at) == ' ')
            && rows.stream()
                .allMatch(
                    row ->
                        row.characterAt(at) == ' '
                            ? row.characterAt(at + 1) != '0'
                            : row.isCutAt(at + 1)));
  }

  private boolean endsMostNumbers(int at) {
    return 2 * rows.stream().filter(row -> endsNumber(row, at)).count() > rows.size();
  }

  /** A number that is padded with zeros, or has all its decimals, shows no sign of going on. */
  private boolean endsNumber(FixedLine row, int at) {
    String cell = row.between(span.from(), at);
    String rest = row.between(at, at + 5);
    if (!row.isCutAt(at) || !TAIL.matcher(rest).lookingAt()) {
      return false;
    }
    int mark = Math.max(cell.lastIndexOf('.'), cell.lastIndexOf(','));
    if (mark >= 0 && type instanceof ColumnType.Decimal decimal) {
      return cell.length() - mark - 1 < decimal.scale() || rest.startsWith("-");
    }
    return cell.startsWith(" ") || !Character.isDigit(rest.charAt(0));
  }
}
