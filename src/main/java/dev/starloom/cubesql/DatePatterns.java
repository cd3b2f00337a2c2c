package dev.starloom.cubesql;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The patterns of {@code to_char}, {@code to_date} and {@code to_timestamp}, for dates and times.
 */
final class DatePatterns {
  /**
   * A piece of a pattern.
   *
   * @param code {@code strftime}'s for it; the quarter has none
   * @param unpadded the code after {@code FM}
   */
  private record Piece(String pattern, String code, String unpadded) {
    /** PostgreSQL pads the names of months and days to nine letters. */
    boolean isPaddedName() {
      return code.equals("%B") || code.equals("%A");
    }
  }

  /** Longer ones before those that they start with. */
  private static final List<Piece> PIECES =
      Stream.of(
              "YYYY %Y %Y",
              "IYYY %G %G",
              "YY %y %-y",
              "MONTH %B %B",
              "MON %b %b",
              "MM %m %-m",
              "MI %M %-M",
              "MS %g %g",
              "DAY %A %A",
              "DDD %j %-j",
              "DD %d %-d",
              "DY %a %a",
              "IW %V %V",
              "ID %u %u",
              "HH24 %H %-H",
              "HH12 %I %-I",
              "HH %I %-I",
              "SS %S %-S",
              "US %f %f",
              "AM %p %p",
              "PM %p %p",
              "Q Q Q")
          .map(line -> line.split(" ", -1))
          .map(words -> new Piece(words[0], words[1], words[2]))
          .toList();

  /** A stretch of a pattern as it was written; text that stands for itself has no piece. */
  private record Part(String text, @Nullable Piece piece, boolean isUnpadded) {}

  private DatePatterns() {}

  static Term call(String function, Term value, Term pattern) {
    if (!(pattern instanceof Term.Literal literal)) {
      throw Refusals.unsupported(function + "() with a pattern that is no constant");
    }
    List<Part> parts = partsOf(Objects.toString(literal.value(), ""));
    if (function.equals("to_char")) {
      List<Term> texts = parts.stream().map(part -> printed(value, part)).toList();
      return Term.Call.of(
          Term.Kind.SCALAR, function, "(''" + " || %s".repeat(texts.size()) + ")", texts);
    }
    String format =
        parts.stream()
            .map(
                part -> part.piece() == null ? part.text().replace("%", "%%") : part.piece().code())
            .collect(joining());
    return Term.call(
        function,
        "cast(strptime(%s, %s) as " + (function.equals("to_date") ? "date)" : "timestamptz)"),
        value,
        Term.Literal.of(format));
  }

  private static Term printed(Term value, Part part) {
    Piece piece = part.piece();
    if (piece == null) {
      return Term.Literal.of(part.text());
    }
    if (piece.code().equals("Q")) {
      return Term.call("quarter", "quarter(%s)", value);
    }
    String text = "strftime(%s, %s)";
    if (piece.isPaddedName() && !part.isUnpadded()) {
      text = "rpad(" + text + ", 9, ' ')";
    }
    if (part.text().equals(piece.pattern())) {
      text = "upper(" + text + ")";
    } else if (Character.isLowerCase(part.text().charAt(0))) {
      text = "lower(" + text + ")";
    }
    return Term.call(
        "strftime",
        text,
        value,
        Term.Literal.of(part.isUnpadded() ? piece.unpadded() : piece.code()));
  }

  private static List<Part> partsOf(String pattern) {
    List<Part> parts = new ArrayList<>();
    int at = 0;
    while (at < pattern.length()) {
      boolean isUnpadded = pattern.regionMatches(true, at, "FM", 0, 2);
      int start = isUnpadded ? at + 2 : at;
      Optional<Piece> piece =
          PIECES.stream()
              .filter(
                  each ->
                      pattern.regionMatches(
                          true, start, each.pattern(), 0, each.pattern().length()))
              .findFirst();
      int closing = pattern.charAt(at) == '"' ? pattern.indexOf('"', at + 1) : -1;
      if (piece.isPresent()) {
        at = start + piece.get().pattern().length();
        parts.add(new Part(pattern.substring(start, at), piece.get(), isUnpadded));
      } else if (closing > 0) {
        parts.add(new Part(pattern.substring(at + 1, closing), null, false));
        at = closing + 1;
      } else if (Character.isLetterOrDigit(pattern.charAt(at))) {
        throw Refusals.unsupported(
            "the pattern '" + pattern + "'. It takes those of dates, such as 'YYYY-MM-DD'");
      } else {
        parts.add(new Part(pattern.substring(at, at + 1), null, false));
        at++;
      }
    }
    return parts;
  }
}
