package dev.starloom.source.format.parquet;

import static java.util.stream.Collectors.joining;

import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.WallClock;
import dev.starloom.source.value.BinaryNumbers;
import dev.starloom.source.value.CellKind;
import dev.starloom.source.value.Padding;
import dev.starloom.type.ColumnType;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column of a Parquet file, and the type that the source wants of it.
 *
 * @param cell SQL for its value
 * @param stored DuckDB's name for its type
 */
record ParquetColumn(String cell, String stored, ColumnType wanted) {
  private static final String INTEGERS = "U?(?:TINYINT|SMALLINT|INTEGER|BIGINT)";
  private static final String EXACT_NUMBERS = INTEGERS + "|DECIMAL[(0-9,)]+";
  private static final String TIMES = "DATE|TIMESTAMP(?:_[MN]?S)?";
  static final String ZONED = "TIMESTAMP WITH TIME ZONE";

  /** Latin text without padding or NULs, which composing leaves alone. For RE2 and for Java. */
  static final String PLAIN_TEXT =
      "@(?:[\\x01-\\x{2ff}]*@)?".replace("@", "[!-\\x9f\\xa1-\\x{2ff}]");

  /** A decimal of so few digits is the shortest text of the double nearest to it. */
  private static final int EXACT_IN_DOUBLE = 15;

  /**
   * A cell that parsing would not change.
   *
   * @param value SQL for its value
   * @param isValue SQL that is true only of such a cell
   */
  record AsStored(String value, String isValue) {}

  static String nameAt(int position) {
    return "p" + position;
  }

  static ParquetColumn absent(ColumnType wanted) {
    return new ParquetColumn("null", "", wanted);
  }

  /**
   * One that folders give, typed already if its cells are written as DuckDB writes values.
   *
   * @param cells that of each file
   * @param index SQL for the number of a row's file among those, from 0
   */
  static ParquetColumn ofFolders(List<String> cells, String index, ColumnType wanted) {
    List<String> filled = cells.stream().filter(cell -> !cell.isEmpty()).toList();
    boolean isWhole = wanted.equals(ColumnType.INT) || wanted.equals(ColumnType.BIGINT);
    String stored =
        isWhole && filled.stream().allMatch(cell -> cell.matches("\\d{1,9}"))
            ? "INTEGER"
            : wanted.equals(ColumnType.DATE) && filled.stream().allMatch(ParquetColumn::isIsoDate)
                ? "DATE"
                : "VARCHAR";
    List<String> values =
        cells.stream().map(cell -> cell.isEmpty() ? "null" : Sql.literal(cell)).toList();
    return new ParquetColumn("(%s::%s[])[%s + 1]".formatted(values, stored, index), stored, wanted);
  }

  private static boolean isIsoDate(String cell) {
    try {
      return LocalDate.parse(cell).getYear() > 0;
    } catch (DateTimeException e) {
      return false;
    }
  }

  boolean isAbsent() {
    return stored.isEmpty();
  }

  CellKind kind() {
    if (stored.equals("VARCHAR")) {
      return CellKind.WRITTEN;
    }
    if (stored.matches("DOUBLE|FLOAT") && !wanted.equals(ColumnType.DOUBLE)) {
      return CellKind.BINARY;
    }
    return isOfWantedType() ? CellKind.TYPED : CellKind.EXACT;
  }

  private boolean isOfWantedType() {
    return stored.replace("INTEGER", "INT").equalsIgnoreCase(wanted.toString())
        || (stored.equals("INTEGER") && wanted.equals(ColumnType.BIGINT))
        || (stored.matches(TIMES + "|" + ZONED) && ColumnType.isTime(wanted));
  }

  /** SQL for the cell's text, in a column whose cells are of this kind. */
  String cellAs(CellKind kind) {
    if (stored.equals(ZONED) && ColumnType.isTime(wanted)) {
      return "case when isfinite(%s) then %s::varchar || 'Z' else %1$s::varchar end"
          .formatted(cell, inUtc());
    }
    String text =
        (stored.matches("STRUCT.*|MAP.*|.*]") ? "to_json(" + cell + ")" : cell) + "::varchar";
    if (kind == CellKind.MARKED && kind() == CellKind.BINARY) {
      return "chr(" + (int) CellKind.BINARY_NUMBER + ") || " + text;
    }
    boolean isNumber =
        ColumnType.isNumber(wanted) && stored.matches(EXACT_NUMBERS + "|DOUBLE|FLOAT");
    return kind == CellKind.MARKED && isNumber
        ? "chr(" + (int) CellKind.STORED_NUMBER + ") || " + text
        : text;
  }

  private String inUtc() {
    return "make_timestamp(epoch_us(" + cell + "))";
  }

  /** SQL for an instant's microseconds since 1970; NULL in a column of any other type. */
  String instantMicros() {
    return stored.equals(ZONED) ? "epoch_us(" + cell + ")" : "null::bigint";
  }

  /** Empty if any cell of the type needs parsing, as an instant does without {@code clock}. */
  Optional<AsStored> asStored(List<String> nulls, WallClock.@Nullable Arithmetic clock) {
    String value = "try_cast(" + cell + " as " + wanted + ")";
    String isExact = "try_cast(%s as %s) is not distinct from %s".formatted(value, stored, cell);
    if (isAbsent()) {
      return Optional.of(new AsStored(value, "true"));
    }
    if (stored.equals("VARCHAR")) {
      return wanted.equals(ColumnType.TEXT) ? Optional.of(text(nulls)) : Optional.empty();
    }
    if (stored.equals(ZONED)) {
      if (clock == null || !wanted.equals(ColumnType.TIMESTAMP)) {
        return Optional.empty();
      }
      String time = "make_timestamp(" + clock.storedMicros().apply(instantMicros()) + ")";
      return Optional.of(
          new AsStored(
              time, "coalesce(isfinite(" + cell + "), true) and " + hasFourDigitYear(time)));
    }
    if (isOfWantedType()) {
      return Optional.of(
          new AsStored(
              value,
              ColumnType.isTime(wanted) ? isExact + " and " + hasFourDigitYear(value) : "true"));
    }
    int scale = BinaryNumbers.scaleOf(wanted);
    if (!nulls.isEmpty()) {
      return Optional.empty();
    }
    if (wanted.equals(ColumnType.TEXT) && stored.matches(INTEGERS + "|UUID")) {
      return Optional.of(new AsStored(value, "true"));
    }
    if (scale >= 0 && stored.equals("DOUBLE")) {
      String isShort = "coalesce(abs(%s) < 1e%d, true)".formatted(cell, EXACT_IN_DOUBLE - scale);
      return Optional.of(new AsStored(value, isShort + " and " + isExact));
    }
    boolean mayBeExact =
        scale >= 0
            ? stored.matches(EXACT_NUMBERS)
            : wanted.equals(ColumnType.DOUBLE) && stored.matches(INTEGERS);
    return mayBeExact ? Optional.of(new AsStored(value, isExact)) : Optional.empty();
  }

  private static String hasFourDigitYear(String time) {
    return "coalesce(%s >= date '0001-01-01' and %1$s < date '10000-01-01', true)".formatted(time);
  }

  /**
   * For text, a quicker and stricter test than {@link #asStored}'s: ASCII that is not NULL in
   * disguise. Its value needs no SQL, so that DuckDB keeps working on the file's dictionary.
   */
  Optional<AsStored> asPlainText(List<String> nulls) {
    String isNullWord = nulls.isEmpty() ? "" : " or " + cell + " in (" + listOf(nulls) + ")";
    String isOdd =
        "strlen(#) <> length(#) or contains(#, chr(0)) or ".replace("#", cell) + isPaddedAscii();
    return stored.equals("VARCHAR") && wanted.equals(ColumnType.TEXT)
        ? Optional.of(new AsStored(cell, "(" + isOdd + isNullWord + ") is not true"))
        : Optional.empty();
  }

  /** Also true of the empty text. */
  private String isPaddedAscii() {
    return "# < '!' or suffix(#, ' ') or suffix(#, chr(9))".replace("#", cell);
  }

  private static String listOf(List<String> words) {
    return words.stream().map(Sql::literal).collect(joining(", "));
  }

  /** Text without padding or NULs, that composing leaves alone. */
  private AsStored text(List<String> nulls) {
    String padding =
        Padding.CHARACTERS.chars().mapToObj("\\x{%x}"::formatted).collect(joining("", "[", "]"));
    // From the quickest test to the slowest.
    String isValue =
        """
        coalesce(case when strlen(%1$s) = length(%1$s) then not contains(%1$s, chr(0)) and (%1$s = '' or not (%2$s))
          when regexp_full_match(%1$s, '%3$s') then true
          else not regexp_matches(%1$s, '\\x{0}|^%4$s|%4$s$') and nfc_normalize(%1$s) = %1$s end, true)"""
            .formatted(cell, isPaddedAscii(), PLAIN_TEXT, padding);
    String words = listOf(Stream.concat(Stream.of(""), nulls.stream()).toList());
    return new AsStored("case when %s not in (%s) then %1$s end".formatted(cell, words), isValue);
  }
}
