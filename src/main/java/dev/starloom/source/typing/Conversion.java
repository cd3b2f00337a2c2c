package dev.starloom.source.typing;

import static dev.starloom.engine.Sql.literal;
import static dev.starloom.engine.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.project.Column;
import dev.starloom.project.ColumnType;
import dev.starloom.source.parquet.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The SQL that gives a column's value from its cell, exactly or not at all. */
final class Conversion {
  static final String UNFIT = "error('unfit')";

  /** No number or time is longer, and Java's regular expressions recurse. */
  static final int LONGEST_VALUE = 400;

  static final String TRUE_WORDS = "true|t|yes|y|1|on|wahr|ja|vrai|oui|verdadero";
  static final String FALSE_WORDS = "false|f|no|n|0|off|falsch|nein|faux|non|falso";

  private final Job job;
  private final Input input;
  private final Column column;
  private final String cell;
  private final Input.Form form;
  private final @Nullable Spelling spelling;
  private final UnaryOperator<String> storedTime;

  Conversion(Job job, Input input, Column column, Spellings spellings) {
    this(
        job,
        input,
        column,
        spellings.of(column).orElse(null),
        column.type().equals(ColumnType.TIMESTAMP)
            ? instant -> job.instants().storedTimeSql(column, instant)
            : Conversion::wallTime);
  }

  private Conversion(
      Job job,
      Input input,
      Column column,
      @Nullable Spelling spelling,
      UnaryOperator<String> storedTime) {
    this.job = job;
    this.input = input;
    this.column = column;
    this.cell = quote(column.name());
    this.form = input.formOf(column.name());
    this.spelling = spelling;
    this.storedTime = storedTime;
  }

  /** The same, but an instant gives what the clock on the wall showed, with all its digits. */
  Conversion uncompressed() {
    return new Conversion(job, input, column, spelling, Conversion::wallTime);
  }

  private static String wallTime(String instant) {
    return instant + "::timestamp";
  }

  /** The value of a raw cell in any spelling that the column allows, or NULL if unfit. */
  String ofRawCell() {
    return form == Input.Form.TYPED ? cell : ofAnyCell(cleaned(cell));
  }

  /** A raw cell without its padding, and NULL if it says nothing. */
  String cleaned(String text) {
    return Cells.withoutNulls(
        form == Input.Form.WRITTEN ? Cells.cleaned(text) : text, job.source().nulls());
  }

  /** False of a raw cell that is plainly NULL. */
  String hasText(String text) {
    return form == Input.Form.TYPED
        ? "false"
        : Cells.withoutNulls(text, job.source().nulls())
            + (form == Input.Form.EXACT ? " is not null" : " <> ''");
  }

  /** The value of a cleaned cell in any spelling that the column allows, or NULL if unfit. */
  String ofAnyCell(String text) {
    return ofAnyCell(text, way -> true);
  }

  /** The same for cells that are all known: planning a way that none of them takes is slow. */
  String ofOneOf(List<String> cells, String text) {
    return ofAnyCell(
        text,
        way ->
            cells.stream()
                .filter(each -> each.length() <= LONGEST_VALUE)
                .anyMatch(Pattern.compile(way.shape()).asMatchPredicate()));
  }

  private String ofAnyCell(String text, Predicate<Way> isTaken) {
    if (column.type().equals(ColumnType.TEXT)) {
      return "case when not " + isBadText(text) + " then " + text + " end";
    }
    Spelling usual = ColumnType.isTime(column.type()) ? Spelling.DAY_FIRST : Spelling.POINT;
    List<Way> ways = ways(spelling == null ? usual : spelling).stream().filter(isTaken).toList();
    return ways.isEmpty() ? "null" : choose(ways, text);
  }

  /** The value of a raw cell that is written like the sample's; any other stops the statement. */
  String ofUsualCell() {
    boolean isText = column.type().equals(ColumnType.TEXT);
    String value = isText ? usualText(UNFIT) : ofUsualCellOrNull();
    if (job.source().key().contains(column.name())) {
      return "coalesce(" + value + ", " + UNFIT + ")";
    }
    return isText || form == Input.Form.TYPED
        ? value
        : "coalesce(" + value + ", case when " + hasText(unpadded()) + " then " + UNFIT + " end)";
  }

  String ofUsualCellOrNull() {
    if (form == Input.Form.TYPED) {
      return cell;
    }
    return column.type().equals(ColumnType.TEXT)
        ? usualText("null")
        : choose(
            waysSeenIn(input.sample(column.name())),
            Cells.withoutNulls(unpadded(), job.source().nulls()));
  }

  /** What makes a thread's parser for the column, if Java knows how its cells are written. */
  Optional<Supplier<CellParser>> parsers() {
    ColumnType type = column.type();
    if (type.equals(ColumnType.TEXT)) {
      return Optional.of(TextParser::new);
    }
    if (type.equals(ColumnType.BOOLEAN)) {
      return Optional.of(BooleanParser::new);
    }
    if (ColumnType.isTime(type)) {
      return dayLayout()
          .map(layout -> () -> new TimeParser(layout, type.equals(ColumnType.TIMESTAMP)));
    }
    int mark =
        spelling == Spelling.COMMA
            ? ','
            : spelling != null || input.prefersDecimalPoint() ? '.' : NumberParser.NO_MARK;
    return NumberWays.scaleOf(type) < Storage.MOST_DECIMAL_DIGITS
        ? Optional.of(() -> new NumberParser(type, mark))
        : Optional.empty();
  }

  private Optional<String> dayLayout() {
    String format = job.source().dateFormat();
    if (format != null) {
      return Optional.of(format)
          .filter(TimeParser.FORMATS.asMatchPredicate())
          .map(all -> all.substring(0, TimeParser.ISO.length()));
    }
    String layout = spelling == Spelling.DAY_FIRST ? "dd_MM_yyyy" : "MM_dd_yyyy";
    return input.sample(column.name()).stream()
        .map(Cells::trimmed)
        .filter(each -> spelling != null && each.matches("[0-9]{2}[-/.].*"))
        .findFirst()
        .map(each -> layout.replace('_', each.charAt(2)))
        .or(() -> Optional.of(TimeParser.ISO));
  }

  private String unpadded() {
    boolean isPadded =
        input.sample(column.name()).stream().anyMatch(each -> !Cells.trimmed(each).equals(each));
    return isPadded ? "trim(" + cell + ")" : cell;
  }

  private String usualText(String ifOdd) {
    if (input.isOfOwnType(column.name())) {
      return Cells.withoutNulls(cell, job.source().nulls());
    }
    // DuckDB takes two things for text that our own reader does not: a quote after several spaces,
    // and the end-of-file mark.
    String text =
        form == Input.Form.EXACT
            ? "case when " + isBadText(cell) + " then " + ifOdd + " else " + cell + " end"
            : "case when %s then case when %s or (%s < '!' and (prefix(ltrim(%3$s), '\"') or contains(%3$s, chr(26)))) then %s else %s end else %3$s end"
                .formatted(
                    Cells.needsCleaning(cell, input),
                    isBadText(cell),
                    cell,
                    ifOdd,
                    Cells.cleaned(cell));
    return Cells.withoutNulls(text, job.source().nulls());
  }

  /** PostgreSQL stores no NUL, and a load must not depend on the engine. */
  private String isBadText(String text) {
    return "(contains("
        + text
        + ", chr(0))"
        + (form == Input.Form.EXACT ? "" : " or prefix(" + text + ", " + literal(Input.ERROR) + ")")
        + ")";
  }

  private List<Way> waysSeenIn(List<String> sample) {
    if (input.isOfOwnType(column.name())) {
      // Only NaN, infinities and years outside 1 to 9999 can be unfit.
      UnaryOperator<String> fits =
          text ->
              ColumnType.isTime(column.type())
                  ? text + " like '____-%' and not suffix(" + text + ", 'BC')"
                  : "true";
      // A plain cast drops the offset, which is the project zone's own.
      boolean mayCompress =
          input.holdsInstants(column.name()) && job.instants().clock().hasOverlaps();
      return List.of(
          new Way(
              ".*",
              fits,
              text ->
                  mayCompress
                      ? storedTime.apply("try_cast(" + text + " as timestamptz)")
                      : "try_cast(" + text + " as " + column.type() + ")"));
    }
    List<String> left = new ArrayList<>(sample.stream().map(Cells::trimmed).toList());
    left.removeIf(value -> value.isEmpty() || value.length() > LONGEST_VALUE);
    List<Way> seen = new ArrayList<>();
    for (Way way : ways(spelling)) {
      boolean isUsed =
          !left.isEmpty() && left.removeIf(Pattern.compile(way.shape()).asMatchPredicate());
      // The sample may be empty or a database's, whose fractions of a second come and go.
      if (isUsed || seen.isEmpty() || (sample.isEmpty() && form == Input.Form.EXACT)) {
        seen.add(way);
      }
    }
    return seen;
  }

  private List<Way> ways(@Nullable Spelling chosen) {
    ColumnType type = column.type();
    if (type.equals(ColumnType.BOOLEAN)) {
      return List.of(
          new Way(
              "(?i)" + TRUE_WORDS + "|" + FALSE_WORDS,
              text -> Way.matches(text, "(?i)" + TRUE_WORDS)));
    }
    return ColumnType.isTime(type) ? timeWays(chosen) : numberWays(chosen);
  }

  private List<Way> numberWays(@Nullable Spelling chosen) {
    ColumnType type = column.type();
    if (form == Input.Form.EXACT && type.equals(ColumnType.DOUBLE)) {
      return List.of(
          new Way(
              "(?i)[-+]?(?:[0-9]*[.]?[0-9]+(?:e[-+]?[0-9]+)?|nan|inf|infinity)",
              text -> "try_cast(" + text + " as double)"));
    }
    List<Way> ways =
        new ArrayList<>(
            chosen == null
                ? List.of(
                    input.prefersDecimalPoint()
                        ? NumberWays.of(type, '.').get(0)
                        : NumberWays.unmarked(type))
                : NumberWays.of(type, chosen == Spelling.POINT ? '.' : ','));
    if (input.marksStoredNumbers()) {
      ways.add(0, NumberWays.stored(type));
    }
    return ways;
  }

  private List<Way> timeWays(@Nullable Spelling chosen) {
    ColumnType type = column.type();
    String format = job.source().dateFormat();
    List<Way> ways = new ArrayList<>();
    if (format != null) {
      ways.addAll(TimeWays.stated(new DatePattern(format), type, storedTime));
    }
    ways.addAll(TimeWays.iso(type, storedTime));
    if (form == Input.Form.WRITTEN) {
      ways.addAll(TimeWays.unambiguous(type));
      if (format == null && chosen != null) {
        ways.addAll(TimeWays.yearLast(type, chosen == Spelling.DAY_FIRST));
      }
    }
    return ways;
  }

  private String choose(List<Way> ways, String text) {
    String value =
        ways.stream()
            .map(way -> "when " + way.condition().apply(text) + " then " + way.value().apply(text))
            .collect(joining(" ", "case ", " end"));
    // Names the timestamp once, to see that it is a midnight.
    return column.type().equals(ColumnType.DATE)
        ? "list_transform([" + value + "], lambda t: case when t = t::date then t::date end)[1]"
        : value;
  }

  /** SQL that says why a cell is unfit, after the column's name and the cell's text. */
  String complaint(String text) {
    ColumnType type = column.type();
    List<String> causes = new ArrayList<>();
    causes.add("prefix(" + text + ", " + literal(Input.ERROR) + ") then 'is a spreadsheet error'");
    BiConsumer<String, String> explain =
        (shape, words) ->
            causes.add(Way.matches(Cells.shown(text), shape) + " then " + literal(words));
    String otherwise = "is not true or false";
    if (type.equals(ColumnType.TEXT)) {
      otherwise = "holds a NUL character";
    } else if (ColumnType.isTime(type)) {
      otherwise = explainTime(explain);
    } else if (ColumnType.isNumber(type)) {
      otherwise = explainNumber(explain);
    }
    return "case when " + String.join(" when ", causes) + " else " + literal(otherwise) + " end";
  }

  private String explainNumber(BiConsumer<String, String> explain) {
    ColumnType type = column.type();
    char mark = spelling == Spelling.COMMA ? ',' : '.';
    if (NumberWays.isWhole(type)) {
      explain.accept(
          ".*[0-9][eE][+]?[1-9][0-9]", "may have lost digits to a spreadsheet's exponent");
    }
    explain.accept(NumberWays.anyShape(mark, -1), "does not fit " + type + " exactly");
    explain.accept(
        NumberWays.anyShape(mark == '.' ? ',' : '.', -1),
        "is not a number with the column's decimal mark \""
            + mark
            + "\"; the decimal setting changes that");
    return "is not a number";
  }

  private String explainTime(BiConsumer<String, String> explain) {
    explain.accept(
        "[0-9]{1,5}([.,][0-9]+)?",
        "is a number, perhaps a spreadsheet's serial date; format it as a date");
    explain.accept(".*:[0-9]{2}[.][0-9]{7,}.*", "is finer than a microsecond");
    if (column.type().equals(ColumnType.DATE)) {
      explain.accept(
          ".*[ T][0-9:]*[1-9][0-9:]*:.*|.*:[0-9]*[1-9].*",
          "has a time of day, which a date cannot hold");
    }
    String format = job.source().dateFormat();
    if (format != null) {
      return "is not a " + column.type() + " as date_format " + format + " writes it";
    }
    explain.accept("[0-9]{4}-.*", "is not a valid " + column.type());
    return "is not a valid "
        + column.type()
        + (spelling == null
            ? " in a known spelling; date_format can state one"
            : " with the "
                + (spelling == Spelling.DAY_FIRST ? "day" : "month")
                + " first, as the column's others; date_format changes that");
  }
}
