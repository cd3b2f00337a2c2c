package dev.starloom.init;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.or;
import static dev.starloom.engine.sql.Sql.quote;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.source.format.FileSurvey;
import dev.starloom.source.typing.TypedRows;
import dev.starloom.type.ColumnType;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds how a delimited file is encoded and quoted, by reading all of it in each likely way. */
record DialectGuesser(TrialReader reader, DraftSource source) {
  private static final List<Map<String, String>> OTHER_QUOTINGS =
      List.of(Map.of("escape", "\\"), Map.of("quote", "none"), Map.of("quote", "'"));

  /** Sets what the source must state, and gives what a read with that brings. */
  TypedRows find() {
    TypedRows usual;
    try {
      usual = readInSomeEncoding();
    } catch (Failure e) {
      // A quote that seems never to be closed may be no quote.
      if (!e.is(ErrorCode.CUT_OFF_FILE) && !e.is(ErrorCode.PAST_LIMIT)) {
        throw e;
      }
      return withOtherQuoting(Long.MAX_VALUE, 0)
          .filter(read -> read.rejected() == 0)
          .orElseThrow(() -> e);
    }
    return usual.rejected() == 0 && !mayHaveSwallowedLines(usual)
        ? usual
        : withOtherQuoting(usual.rejected(), usual.rowCount()).orElse(usual);
  }

  private TypedRows readInSomeEncoding() {
    try {
      return reader.read(source);
    } catch (Failure e) {
      if (!e.is(ErrorCode.WRONG_ENCODING) || source.settings.containsKey("encoding")) {
        throw e;
      }
      source.settings.put("encoding", FileSurvey.LEGACY_ENCODING);
      return reader.read(source);
    }
  }

  /** Between two stray quotes, whole rows become part of one value, and nothing is rejected. */
  private boolean mayHaveSwallowedLines(TypedRows read) {
    List<String> tests =
        source.columnsOf(ColumnType.TEXT::equals).stream()
            .map(column -> "contains(" + quote(column) + ", chr(10))")
            .toList();
    return !tests.isEmpty()
        && reader.session().hasRows(query("from %s where %s", read.table(), or(tests)));
  }

  /** The best read that loads more rows than the usual one, and rejects fewer or none. */
  private Optional<TypedRows> withOtherQuoting(long rejected, long loaded) {
    Map<String, String> chosen = Map.of();
    TypedRows best = null;
    for (Map<String, String> quoting : OTHER_QUOTINGS) {
      source.settings.putAll(quoting);
      try {
        TypedRows read = reader.read(source);
        if (read.rowCount() > (best == null ? loaded : best.rowCount())
            && (read.rejected() == 0 || read.rejected() < rejected)
            && !keepsQuotes(read, quoting)) {
          chosen = quoting;
          best = read;
        }
      } catch (Failure unfit) {
        // Then the file is not quoted in this way.
      }
      source.settings.keySet().removeAll(quoting.keySet());
    }
    source.settings.putAll(chosen);
    return Optional.ofNullable(best);
  }

  /** Whether many values are still in quotes, so that the file does quote them. */
  private boolean keepsQuotes(TypedRows read, Map<String, String> quoting) {
    return quoting.containsKey("quote")
        && reader
            .session()
            .counts(
                read.table(),
                source.columns.keySet().stream()
                    .map(column -> quote(column) + " like '\"%\"'")
                    .toList())
            .stream()
            .anyMatch(quoted -> quoted > 1 && quoted * 2 > read.rowCount());
  }
}
