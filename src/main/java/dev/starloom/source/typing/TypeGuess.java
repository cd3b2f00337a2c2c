package dev.starloom.source.typing;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.quote;

import dev.starloom.engine.Relation;
import dev.starloom.engine.Row;
import dev.starloom.engine.Session;
import dev.starloom.project.ColumnType;
import java.util.regex.Pattern;

/** Guesses the type of columns that were read as text. A real read must confirm it. */
public final class TypeGuess {
  /** Codes that may look like numbers today, and are not. */
  private static final Pattern CODE = Pattern.compile(".*(zip|postal|postcode|phone|fax|mobile).*");

  private static final String DAY =
      "[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4}"
          + "|(?:[0-9]{1,2}[- ][A-Za-z]{3,9}|[A-Za-z]{3,9} [0-9]{1,2},?)[- ][0-9]{4}";

  /** Leaves an int ten times the room that it needs so far. */
  private static final int DIGITS_OF_INT = 8;

  private static final int DIGITS_OF_BIGINT = 18;
  private static final int MOST_PLACES = 8;

  private TypeGuess() {}

  public static ColumnType of(Session session, Relation rows, String column) {
    Row facts =
        session
            .rows(
                query(
                    """
                    select bool_and(%s), bool_and(%s), bool_and(%s), bool_and(%s), bool_and(%s), bool_and(%s), bool_or(%s),
                      max(length(v)), max(length(regexp_extract(v, '[.]([0-9]+)', 1))),
                      max(length(regexp_extract(v, ',([0-9]+)', 1))), bool_or(contains(lower(v), 'e'))
                    from (select distinct %s as v from %s where %8$s is not null)
                    """,
                    Way.matches("v", "(?i)true|false|yes|no"),
                    Way.matches("v", DAY),
                    Way.matches("v", "(?:" + DAY + ")(?:[ T][0-9]{1,2}:.*)?"),
                    Way.matches("v", "-?[0-9]+"),
                    Way.matches("v", NumberWays.anyShape('.', -1)),
                    Way.matches("v", NumberWays.anyShape(',', -1)),
                    Way.matches("v", "[+].*|0[0-9].*"),
                    quote(column),
                    rows))
            .get(0);
    if (facts.isTrue(0) || facts.isTrue(1) || facts.isTrue(2)) {
      return facts.isTrue(0)
          ? ColumnType.BOOLEAN
          : facts.isTrue(1) ? ColumnType.DATE : ColumnType.TIMESTAMP;
    }
    long length = facts.number(7);
    if (facts.isTrue(6)
        || CODE.matcher(column).matches()
        || !(facts.isTrue(4) || facts.isTrue(5))) {
      return ColumnType.TEXT;
    }
    if (facts.isTrue(3)) {
      return length <= DIGITS_OF_INT
          ? ColumnType.INT
          : length <= DIGITS_OF_BIGINT ? ColumnType.BIGINT : ColumnType.TEXT;
    }
    int places = (int) Math.max(2, facts.number(facts.isTrue(4) ? 8 : 9));
    if (facts.isTrue(10) || places > MOST_PLACES) {
      return ColumnType.DOUBLE;
    }
    return new ColumnType.Decimal(
        length + places <= DIGITS_OF_BIGINT ? DIGITS_OF_BIGINT : ColumnType.Decimal.MAX_PRECISION,
        places);
  }
}
