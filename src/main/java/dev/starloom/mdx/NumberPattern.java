package dev.starloom.mdx;

import static java.util.stream.Collectors.joining;

import dev.starloom.mdx.FormatString.Piece;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** One section of a format string, ready to spell numbers that are not negative. */
final class NumberPattern {
  private final List<Piece> pieces;
  private final List<Piece> body;
  private final boolean hasInnerText;
  private final String before;
  private final String after;
  private final String exponent;
  private final int shift;
  private final DecimalFormat digits;

  NumberPattern(List<Piece> pieces) {
    this.pieces = pieces;
    int[] places = IntStream.range(0, pieces.size()).filter(i -> pieces.get(i).is("#0.")).toArray();
    int start = places.length == 0 ? pieces.size() : places[0];
    int end = places.length == 0 ? start : places[places.length - 1] + 1;
    for (int i = start; i < end; i++) {
      if (isExponent(pieces.get(i))) {
        end = i;
      }
    }
    body = pieces.subList(start, end);
    hasInnerText = body.stream().noneMatch(piece -> piece.is(".,"));
    int power = 2 * (int) pieces.stream().filter(piece -> piece.is("%")).count();
    for (; end < pieces.size() && pieces.get(end).is(","); end++) {
      power -= 3;
    }
    String mask = textOf(body.stream().filter(piece -> piece.is("#0.,")).toList());
    for (; mask.contains(",."); mask = mask.replaceFirst(",\\.", ".")) {
      power -= 3;
    }
    shift = power;
    exponent = end < pieces.size() && isExponent(pieces.get(end)) ? pieces.get(end++).text() : "";
    digits = formatOf(mask, exponent);
    before = textOf(pieces.subList(0, start));
    after = textOf(pieces.subList(end, pieces.size()));
  }

  private static boolean isExponent(Piece piece) {
    return piece.isSymbol() && piece.text().length() > 1;
  }

  private static DecimalFormat formatOf(String mask, String exponent) {
    int point = mask.contains(".") ? mask.indexOf('.') : mask.length();
    String whole = mask.substring(0, point);
    String fraction = mask.substring(point).replaceAll("[.,]", "");
    DecimalFormat format =
        new DecimalFormat(
            exponent.isEmpty() ? "#,##0" : "0E" + exponent.substring(2),
            DecimalFormatSymbols.getInstance(Locale.ROOT));
    format.setRoundingMode(RoundingMode.HALF_UP);
    format.setGroupingUsed(whole.contains(",") && exponent.isEmpty());
    if (exponent.isEmpty()) {
      format.setMinimumIntegerDigits(whole.replace(",", "").replaceFirst("^#*", "").length());
    }
    format.setMaximumFractionDigits(fraction.length());
    format.setMinimumFractionDigits(fraction.lastIndexOf('0') + 1);
    return format;
  }

  boolean isEmpty() {
    return pieces.isEmpty();
  }

  /** The section as it is written, for an empty cell. */
  String text() {
    return textOf(pieces);
  }

  /** Synchronized, since a DecimalFormat is for one thread at a time. */
  synchronized String spell(BigDecimal number) {
    if (body.isEmpty()) {
      return before;
    }
    String text = digits.format(number.movePointRight(shift));
    return before
        + withLiterals(exponent.contains("+") ? text.replaceFirst("E(?=\\d)", "E+") : text)
        + after;
  }

  /** Puts text that stands between digits, as in {@code 000-0000}, back in its place. */
  private String withLiterals(String digits) {
    if (!hasInnerText) {
      return digits;
    }
    StringBuilder text = new StringBuilder(digits);
    int at = digits.length();
    for (int i = body.size() - 1; i >= 0; i--) {
      if (body.get(i).is("#0")) {
        at = Math.max(0, at - 1);
      } else {
        text.insert(at, body.get(i).text());
      }
    }
    return text.toString();
  }

  private static String textOf(List<Piece> pieces) {
    return pieces.stream().map(Piece::text).collect(joining());
  }
}
