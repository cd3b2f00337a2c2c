package dev.starloom.run.erase;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Row;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.plan.catalog.StoredFormat;
import dev.starloom.plan.personal.PersonalColumns;
import dev.starloom.run.log.LoggedProblems;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Rewrites the texts in the log that quote an erased person. */
public record LogErasure(Session session, UnaryOperator<String> removal) {
  private static final String PROBLEMS = "problems";

  /** An engine's error quotes the value that it stumbled over, and not whose it is. */
  public static String withoutQuotedValues(String message, Set<String> tables) {
    return Stream.of(message.split("\n", -1))
        .map(
            line ->
                tables.stream().anyMatch(table -> line.contains("Loading " + table + " failed: "))
                    ? line.replaceAll("'.*'|\".*\"", Mentions.ERASED)
                    : line)
        .collect(joining("\n"));
  }

  /** Gives the tables that it changed. */
  public List<ErasureReport.ErasedPlace> apply() {
    List<ErasureReport.ErasedPlace> places = new ArrayList<>();
    for (Table table : List.of(StoredFormat.RUNS, StoredFormat.STEPS, StoredFormat.ALERTS)) {
      Map<String, Long> rows = new LinkedHashMap<>();
      requireNonNull(PersonalColumns.QUOTING.get(table))
          .forEach(column -> rows.put(column, rewrite(table, column)));
      rows.values().removeIf(count -> count == 0);
      if (!rows.isEmpty()) {
        places.add(
            ErasureReport.ErasedPlace.of(
                table, List.copyOf(rows.keySet()), Collections.max(rows.values())));
      }
    }
    return places;
  }

  private long rewrite(Table table, String column) {
    String digest = "md5(" + quote(column) + ")";
    long rows = 0;
    for (Row row :
        session.rows(
            query(
                "select distinct %s, %s from %s where %1$s is not null",
                quote(column), digest, table))) {
      String text = row.text(0);
      String kept =
          column.equals(PROBLEMS) ? LoggedProblems.reworded(text, removal) : removal.apply(text);
      if (!kept.equals(text)) {
        // By digest, or the value would be in the engine's own log of statements.
        rows +=
            session.write(
                new Statement.Update(
                    table,
                    Map.of(column, literal(kept)),
                    null,
                    digest + " = " + literal(row.text(1))));
      }
    }
    return rows;
  }
}
