package dev.starloom.load.collation;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.literal;

import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.Relation;
import dev.starloom.type.Collation;
import java.util.BitSet;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes a collation's folding as SQL, which every engine computes alike. */
public final class FoldedText {
  private static final char FIRST_NON_ASCII = 0x80;

  private FoldedText() {}

  /** SQL that folds a column of these rows. It names only the characters that they have. */
  public static String of(Session session, Collation collation, Relation rows, String column) {
    BitSet present = new BitSet();
    session.stream(
        query("select %s from %s as r where not (%s)", column, rows, isAscii(column)),
        row -> row.text(0).chars().forEach(present::set));
    return of(session.dialect(), collation, column, fold -> present.get(fold.getKey()));
  }

  /** SQL that folds a value as far as it takes to tell whether it matches a text or pattern. */
  public static String toCompareWith(
      String text, Dialect dialect, Collation collation, String value) {
    String wanted = collation.folded(text) + " ";
    return of(dialect, collation, value, fold -> wanted.contains(fold.getValue()));
  }

  private static String isAscii(String text) {
    return "bit_length(%s) = 8 * length(%1$s)".formatted(text);
  }

  private static String of(
      Dialect dialect,
      Collation collation,
      String column,
      Predicate<Map.Entry<Character, String>> isNeeded) {
    SortedMap<Character, String> folds = new TreeMap<>(collation.folds());
    folds.tailMap(FIRST_NON_ASCII).entrySet().removeIf(isNeeded.negate());
    String text = collation.trimming() == Collation.Trimming.BLANKS ? trimmed(column) : column;
    String folded = replacing(text, folds);
    if (isLowerCase(folds.headMap(FIRST_NON_ASCII))) {
      // Many times faster than translate.
      folded =
          "case when %s then %s else %s end"
              .formatted(isAscii(column), dialect.asciiLowerCase(text), folded);
    }
    return collation.trimming() == Collation.Trimming.FOLDED_BLANKS ? trimmed(folded) : folded;
  }

  private static String trimmed(String text) {
    return "trim(trailing ' ' from " + text + ")";
  }

  private static boolean isLowerCase(Map<Character, String> folds) {
    return folds.equals(
        IntStream.rangeClosed('A', 'Z')
            .mapToObj(c -> (char) c)
            .collect(Collectors.toMap(c -> c, c -> String.valueOf(Character.toLowerCase(c)))));
  }

  private static String replacing(String text, Map<Character, String> folds) {
    StringBuilder from = new StringBuilder();
    StringBuilder to = new StringBuilder();
    StringBuilder ignored = new StringBuilder();
    for (Map.Entry<Character, String> fold : folds.entrySet()) {
      String character = fold.getKey().toString();
      if (fold.getValue().length() > 1) {
        text = "replace(%s, %s, %s)".formatted(text, literal(character), literal(fold.getValue()));
      } else {
        (fold.getValue().isEmpty() ? ignored : from).append(character);
        to.append(fold.getValue());
      }
    }
    from.append(ignored);
    return from.isEmpty()
        ? text
        : "translate(%s, %s, %s)".formatted(text, literal(from.toString()), literal(to.toString()));
  }
}
