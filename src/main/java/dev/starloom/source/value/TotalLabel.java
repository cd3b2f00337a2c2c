package dev.starloom.source.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The texts that may label a line of totals: those that start or end with a word for a total. */
public final class TotalLabel {
  public static final int LONGEST = 60;

  /** What may stand around a label, as in "*** TOTAL:". */
  private static final String DECORATION = "[ -/:=]";

  /** What parts a word from the next. A digit does not, or codes such as 7SUM would be labels. */
  private static final String GAP = "[ -/:-@]";

  /** Words that are nobody's name. */
  private static final List<String> PLAIN_WORDS =
      List.of(
          "subtotal",
          "subtotals",
          "subtotale",
          "subtotaal",
          "zwischensumme",
          "gesamtsumme",
          "gesamtergebnis");

  private static final List<String> WORDS =
      Stream.concat(
              PLAIN_WORDS.stream(),
              Stream.of(
                  "total", "totals", "totale", "totaal", "sum", "summe", "gesamt", "ergebnis"))
          .toList();

  /** Matches such a text whole, in Java's patterns and DuckDB's. */
  public static final String PATTERN = startingOrEndingWith(String.join("|", WORDS));

  /** Matches those of them that cannot be a name, as "Total" and "Oslo Total" can. */
  public static final String PLAIN_PATTERN =
      startingOrEndingWith(String.join("|", PLAIN_WORDS) + "|(?:grand|overall|sub|sous)[- ]total")
          + "|.*:";

  /** "Sum" is a surname too. */
  private static final Pattern BARE =
      Pattern.compile(
          "(?i)%1$s*+(?!sum\\b)(?:(?:grand|overall|sub|sous)[- ])?(?:%2$s)%1$s*"
              .formatted(DECORATION, String.join("|", WORDS)));

  /** Each word has one of these, all in lower or all in upper case. */
  public static final List<String> FRAGMENTS = List.of("ota", "um", "sam", "geb");

  /** By {@link #pairAt}, whether some word starts with those letters, or ends with them. */
  private static final boolean[] STARTS = pairs(word -> 0);

  private static final boolean[] ENDS = pairs(word -> word.length - 2);

  private TotalLabel() {}

  /** Whether a text is such a word and no more. */
  static boolean isNoName(String text) {
    return text.length() <= LONGEST && BARE.matcher(text).matches();
  }

  private static String startingOrEndingWith(String words) {
    return "(?is)%2$s*(?:%1$s)(?:%3$s.*)?|.*%3$s(?:%1$s)%2$s*".formatted(words, DECORATION, GAP);
  }

  private static boolean[] pairs(ToIntFunction<byte[]> place) {
    boolean[] pairs = new boolean[1 << 10];
    for (String word : WORDS) {
      byte[] letters = word.getBytes(UTF_8);
      pairs[pairAt(letters, place.applyAsInt(letters))] = true;
    }
    return pairs;
  }

  /** A number for two letters in any case, which some other characters share. */
  private static int pairAt(byte[] text, int at) {
    return ((text[at] & 31) << 5) | (text[at + 1] & 31);
  }

  /** True of every label, and of few other cells. Most take a look at four bytes. */
  static boolean mayBe(byte[] text, int start, int end) {
    int from = start;
    int to = end;
    while (from < to && isDecoration(text[from])) {
      from++;
    }
    while (from < to && isDecoration(text[to - 1])) {
      to--;
    }
    return to - from > 2
        && (STARTS[pairAt(text, from)] || ENDS[pairAt(text, to - 2)])
        && startsOrEndsWithWord(text, from, to);
  }

  private static boolean startsOrEndsWithWord(byte[] text, int from, int to) {
    for (int i = 0; i < WORDS.size(); i++) {
      String word = WORDS.get(i);
      int rest = to - from - word.length();
      if ((rest >= 0 && (rest == 0 || isGap(text[to - rest])) && isAt(word, text, from))
          || (rest > 0 && isGap(text[from + rest - 1]) && isAt(word, text, from + rest))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isGap(byte each) {
    return each >= ' ' && each < 'A' && !CellParser.isDigit(each);
  }

  private static boolean isDecoration(byte each) {
    return each >= ' ' && (each < '0' || each == ':' || each == '=');
  }

  private static boolean isAt(String word, byte[] text, int at) {
    int same = 0;
    while (same < word.length() && (text[at + same] | ' ') == word.charAt(same)) {
      same++;
    }
    return same == word.length();
  }
}
