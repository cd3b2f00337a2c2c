package dev.starloom.mdx;

import dev.starloom.cube.Labels;
import dev.starloom.cube.Numbers;
import dev.starloom.project.Failure;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Applies the Visual Basic format strings that MDX uses, the same way in every locale. */
public final class FormatString {
  private static final int LONGEST = 1_000;
  private static final Map<String, String> NAMED =
      Map.of(
          "standard", "#,##0.00",
          "currency", "$#,##0.00;($#,##0.00)",
          "fixed", "0.00",
          "percent", "0.00%",
          "scientific", "0.00E+00",
          "yes/no", "\"Yes\";\"Yes\";\"No\"",
          "true/false", "\"True\";\"True\";\"False\"",
          "on/off", "\"On\";\"On\";\"Off\"",
          "short date", "yyyy-mm-dd",
          "long date", "dddd, d mmmm yyyy");

  private static final String LITERAL =
      "\"([^\"]*)\"?|\\\\(.)|\\[\\$([^\\]-]*)[^\\]]*\\]|\\[[^\\]]*\\]|[_*].";
  private static final Pattern NUMBER_PIECE =
      Pattern.compile(LITERAL + "|([eE][-+]0+|.)", Pattern.DOTALL);
  private static final Pattern DATE_PIECE =
      Pattern.compile("(?is)" + LITERAL + "|(y+|m+|d+|h+|n+|s+|q|am/pm|.)");

  /** Reading a pattern takes far longer than using it, and a pivot uses a few for every cell. */
  private static final Map<String, List<NumberPattern>> KNOWN = new ConcurrentHashMap<>();

  private static final int MOST_KNOWN = 200;

  /** A run of literal text, or one symbol. */
  record Piece(String text, boolean isSymbol) {
    boolean is(String symbols) {
      return isSymbol && text.length() == 1 && symbols.contains(text);
    }
  }

  private FormatString() {}

  /** The pattern that a format stands for, as a workbook takes it; empty for the general one. */
  public static String patternOf(String format) {
    String name = Labels.fold(format);
    return name.startsWith("general") ? "" : NAMED.getOrDefault(name, format);
  }

  /** A value's text. Sections are for positive numbers, negative ones, zero and empty. */
  public static String apply(@Nullable String format, @Nullable Object value) {
    if (format != null && format.length() > LONGEST) {
      throw Failure.ofProject("TOO_LARGE", "A format string has over 1,000 characters.");
    }
    String name = format == null ? "" : Labels.fold(format);
    if (format == null || name.isEmpty() || name.startsWith("general")) {
      return Values.text(value);
    }
    String pattern = NAMED.getOrDefault(name, format);
    if (value instanceof LocalDate || value instanceof LocalDateTime) {
      return date(
          sections(DATE_PIECE, pattern).get(0),
          value instanceof LocalDate day ? day.atStartOfDay() : (LocalDateTime) value);
    }
    List<NumberPattern> sections = numberSections(pattern);
    if (value == null) {
      return sections.size() > 3 ? sections.get(3).text() : "";
    }
    if (!(value instanceof Number number) || !Double.isFinite(number.doubleValue())) {
      return Values.text(value);
    }
    BigDecimal exact = Numbers.exact(number);
    int own = exact.signum() < 0 ? 1 : exact.signum() == 0 ? 2 : 0;
    boolean hasOwn = own < sections.size() && !sections.get(own).isEmpty();
    String text = sections.get(hasOwn ? own : 0).spell(exact.abs());
    return own == 1 && !hasOwn && !text.equals(sections.get(0).spell(BigDecimal.ZERO))
        ? "-" + text
        : text;
  }

  private static List<NumberPattern> numberSections(String pattern) {
    if (KNOWN.size() > MOST_KNOWN) {
      KNOWN.clear();
    }
    return KNOWN.computeIfAbsent(
        pattern,
        unused -> sections(NUMBER_PIECE, pattern).stream().map(NumberPattern::new).toList());
  }

  private static List<List<Piece>> sections(Pattern pieces, String pattern) {
    List<List<Piece>> sections = new ArrayList<>(List.of(new ArrayList<>()));
    Matcher matcher = pieces.matcher(pattern);
    while (matcher.find()) {
      String symbol = matcher.group(4);
      if (";".equals(symbol)) {
        sections.add(new ArrayList<>());
      } else {
        String text =
            IntStream.rangeClosed(1, 4)
                .mapToObj(matcher::group)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("");
        sections.get(sections.size() - 1).add(new Piece(text, symbol != null));
      }
    }
    return sections;
  }

  /** An m after an hour is the minute. */
  private static String date(List<Piece> pieces, LocalDateTime time) {
    boolean hasMeridiem =
        pieces.stream()
            .anyMatch(piece -> piece.isSymbol() && piece.text().equalsIgnoreCase("am/pm"));
    StringBuilder text = new StringBuilder();
    boolean followsHour = false;
    for (Piece piece : pieces) {
      String symbol = piece.isSymbol() ? Labels.fold(piece.text()) : " ";
      int width = Math.min(symbol.length(), 2);
      String pattern =
          switch (symbol.charAt(0)) {
            case 'y' -> symbol.length() > 2 ? "yyyy" : "yy";
            case 'm' -> followsHour ? "m".repeat(width) : "M".repeat(Math.min(symbol.length(), 4));
            case 'd' -> symbol.length() > 2 ? "E".repeat(Math.min(symbol.length(), 4)) : symbol;
            case 'h' -> (hasMeridiem ? "h" : "H").repeat(width);
            case 'n' -> "m".repeat(width);
            case 's' -> "s".repeat(width);
            case 'q' -> "Q";
            default -> symbol.equals("am/pm") ? "a" : "";
          };
      text.append(
          pattern.isEmpty()
              ? piece.text()
              : DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).format(time));
      followsHour = pattern.isEmpty() ? followsHour : symbol.charAt(0) == 'h';
    }
    return text.toString();
  }
}
