package dev.starloom.init;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Problem;
import dev.starloom.init.profile.TypeGuess;
import dev.starloom.source.typing.TypedRows;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds the types of a source's columns, and confirms them by a real read. */
record ColumnTypeGuesser(TrialReader reader, DraftSource source, DraftLog log) {
  private static final List<String> NULL_WORDS = List.of("NULL", "\\N");

  /** These are NULL only if that makes numbers or dates of a column. */
  private static final List<String> BLANK_WORDS =
      List.of("NA", "N/A", "n/a", "#N/A", "null", "NaN", "?", "-");

  private static final List<String> ZERO_DATES = List.of("0000-00-00", "0000-00-00 00:00:00");

  /** For a file, whose columns are text unless it has types of its own. */
  void findInFile(TypedRows asText) {
    Table text = asText.table();
    List<String> untyped = source.columnsOf(ColumnType.TEXT::equals);
    if (!untyped.isEmpty()) {
      List<String> nulls = nullWordsIn(text, untyped);
      if (!nulls.isEmpty()) {
        source.settings.put("nulls", nulls);
      }
      for (String column : untyped) {
        source.columns.put(column, typeOf(text, column, nulls));
      }
    }
    finish(confirm());
  }

  /** For a table, whose catalog has the types, though not every value may fit them. */
  void findInTable() {
    TypedRows read = reader.read(source);
    Table rejects = read.rejects();
    if (rejects != null) {
      if (reader
          .session()
          .hasRows(query("from %s where contains(reason, '0000-00-00')", rejects))) {
        source.settings.put("nulls", ZERO_DATES);
      }
      read = confirm();
    }
    finish(read);
  }

  private void finish(TypedRows read) {
    reader.keep(source, read);
    if (SensitiveColumns.leaveOutByValue(source, log) && !source.columns.isEmpty()) {
      reader.keep(source, read);
    }
    new DisguisedDates(reader, source).retype();
  }

  private ColumnType typeOf(Table text, String column, List<String> nulls) {
    Relation rows =
        nulls.isEmpty()
            ? text
            : query("from %s where %s not in (%s)", text, quote(column), literals(nulls));
    return TypeGuess.of(reader.session(), rows, column);
  }

  private static String literals(List<String> words) {
    return String.join(", ", words.stream().map(word -> literal(word)).toList());
  }

  private List<String> nullWordsIn(Table text, List<String> columns) {
    List<String> words = new ArrayList<>(NULL_WORDS);
    words.addAll(BLANK_WORDS);
    List<Long> uses =
        reader
            .session()
            .counts(
                text,
                words.stream()
                    .map(word -> literal(word) + " in (" + names(columns) + ")")
                    .toList());
    List<String> used = words.stream().filter(word -> uses.get(words.indexOf(word)) > 0).toList();
    return used.stream()
        .filter(word -> NULL_WORDS.contains(word) || meansBlank(word, text, columns, used))
        .toList();
  }

  /** NA is also Namibia and North America, so not if a column of such codes has it. */
  private boolean meansBlank(String word, Table text, List<String> columns, List<String> nulls) {
    boolean isAmongValues = false;
    for (String column : columns) {
      if (reader
          .session()
          .hasRows(query("from %s where %s = %s", text, quote(column), literal(word)))) {
        boolean isText = typeOf(text, column, nulls).equals(ColumnType.TEXT);
        if (isText
            && word.equals("NA")
            && !reader
                .session()
                .hasRows(
                    query(
                        "from %s where not regexp_full_match(%s, '[A-Z]{2,5}')",
                        text, quote(column)))) {
          return false;
        }
        isAmongValues |= !isText;
      }
    }
    return isAmongValues;
  }

  /** A column with any value that does not fit gets a wider type, so that no row is lost to one. */
  private TypedRows confirm() {
    while (true) {
      Map<String, String> doubts = new TreeMap<>();
      try {
        TypedRows read = reader.read(source);
        if (read.rejects() != null) {
          reader.session().stream(
              query(
                  "select column_name, min(reason) from %s where column_name is not null group by"
                      + " all",
                  read.rejects()),
              row -> doubts.put(row.text(0), row.text(1) + "."));
        }
        doubts.keySet().retainAll(source.columnsOf(type -> !type.equals(ColumnType.TEXT)));
        if (doubts.isEmpty()) {
          return read;
        }
      } catch (Failure e) {
        if (!e.is(ErrorCode.AMBIGUOUS_SPELLING)) {
          throw e;
        }
        Problem.Detail doubt = requireNonNull(e.problems().get(0).detail());
        doubts.put(doubt.subject(), "it " + doubt.complaint());
      }
      doubts.forEach(this::widen);
    }
  }

  private void widen(String column, String why) {
    ColumnType guess = source.typeOf(column);
    boolean isLooseNumber =
        !source.isFile() && ColumnType.isNumber(guess) && !guess.equals(ColumnType.DOUBLE);
    ColumnType wider = isLooseNumber ? ColumnType.DOUBLE : ColumnType.TEXT;
    source.columns.put(column, wider);
    log.warn(source, column + " is " + wider + " and not " + guess + " because " + why);
  }
}
