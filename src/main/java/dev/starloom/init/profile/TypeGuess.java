package dev.starloom.init.profile;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.quote;

import dev.starloom.engine.Row;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Relation;
import dev.starloom.type.ColumnType;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Guesses the type of columns that were read as text. A real read must confirm it. */
public final class TypeGuess {

  private static final String DAY =
      "[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4}"
          + "|(?:[0-9]{1,2}[- ][A-Za-z]{3,9}|[A-Za-z]{3,9} [0-9]{1,2},?)[- ][0-9]{4}";

  /** Leaves an int ten times the room that it needs so far. */
  private static final int DIGITS_OF_INT = 8;

  private static final int DIGITS_OF_BIGINT = 18;
  private static final int MOST_PLACES = 8;
  private static final int SAMPLE_SIZE = 100;

  /** No number or time is longer, and Java's regular expressions recurse. */
  private static final int LONGEST_VALUE = 400;

  private final Session session;
  private final Relation values;
  private final List<String> sample;

  private TypeGuess(Session session, Relation rows, String column) {
    this.session = session;
    this.values = query("select %s as v from %s where %1$s is not null", quote(column), rows);
    this.sample =
        session.rows(query("from %s limit %s", values, SAMPLE_SIZE)).stream()
            .map(row -> row.text(0))
            .toList();
  }

  public static ColumnType of(Session session, Relation rows, String column) {
    TypeGuess guess = new TypeGuess(session, rows, column);
    if (guess.allAre("(?i)true|false|yes|no")) {
      return ColumnType.BOOLEAN;
    }
    if (guess.allAre(DAY)) {
      return ColumnType.DATE;
    }
    if (guess.allAre("(?:" + DAY + ")(?:[ T][0-9]{1,2}:.*)?")) {
      return ColumnType.TIMESTAMP;
    }
    return ColumnNames.DIGITS_AS_TEXT.has(column) ? ColumnType.TEXT : guess.numberOrText();
  }

  /** The first values rule out most shapes, which spares those a look at all the others. */
  private boolean allAre(String shape) {
    Predicate<String> fits = Pattern.compile(shape).asMatchPredicate();
    return !sample.isEmpty()
        && sample.stream().allMatch(value -> value.length() <= LONGEST_VALUE && fits.test(value))
        && !session.hasRows(
            query("from %s where not regexp_full_match(v, %s)", values, literal(shape)));
  }

  /** Roughly a number with this decimal mark. */
  private static String numberShape(char mark) {
    String groups =
        "[1-9][0-9]{0,2}(?:_[0-9]{2})*(?:_[0-9]{3})+"
            .replace("_", "[" + (mark == '.' ? ',' : '.') + " \u00a0\u202f'\u2019]");
    String fraction = "(?:[" + mark + "][0-9]+)";
    return "%3$s[-+(\u2212]?%3$s(?:(?:[0-9]+|%1$s)%2$s?|%2$s)(?:[eE][-+]?[0-9]+|[-)]| ?\\p{Sc})?"
        .formatted(groups, fraction, "(?:\\p{Sc} ?)?");
  }

  private ColumnType numberOrText() {
    // A real read refuses 1,234 as a whole number where the comma may be a decimal mark.
    boolean isWhole = allAre("-?(?:[0-9]+|[1-9][0-9]{0,2}(?:,[0-9]{3})+)");
    char mark = isWhole || allAre(numberShape('.')) ? '.' : ',';
    if (mark == ',' && !allAre(numberShape(mark))) {
      return ColumnType.TEXT;
    }
    Row facts =
        session
            .rows(
                query(
                    """
                    select bool_or(prefix(v, '+') or (v >= '00' and v < '0:')), max(length(v)),
                      coalesce(max(length(regexp_extract(v, '[%s]([0-9]+)', 1))), 0),
                      bool_or(contains(v, 'e') or contains(v, 'E'))
                    from %s
                    """,
                    mark, values))
            .get(0);
    boolean hasPlusOrLeadingZero = facts.isTrue(0);
    long length = facts.number(1);
    int places = (int) Math.max(2, facts.number(2));
    boolean hasExponent = facts.isTrue(3);
    if (hasPlusOrLeadingZero || (isWhole && length > DIGITS_OF_BIGINT)) {
      return ColumnType.TEXT;
    }
    if (isWhole) {
      return length <= DIGITS_OF_INT ? ColumnType.INT : ColumnType.BIGINT;
    }
    if (hasExponent || places > MOST_PLACES) {
      return ColumnType.DOUBLE;
    }
    return new ColumnType.Decimal(
        length + places <= DIGITS_OF_BIGINT ? DIGITS_OF_BIGINT : ColumnType.Decimal.MAX_PRECISION,
        places);
  }
}
