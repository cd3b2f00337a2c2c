package dev.starloom.engine.postgres;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.quote;

import dev.starloom.engine.TableDeclarations;
import dev.starloom.engine.WarehouseSession;
import dev.starloom.engine.sql.Table;
import dev.starloom.engine.sql.TableDescription;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Comments on model tables and their columns. A user's own stays unless a description covers it.
 */
record PostgresComments(WarehouseSession session) {
  /** The texts that Starloom has written, which it may therefore remove. */
  private static final Table WRITTEN = TableDeclarations.COMMENTS;

  private static final String COLUMN = "comment";

  void declare(List<TableDescription> tables) {
    Map<String, String> stored = new HashMap<>();
    session.stream(
        query(
            """
            select c.relname, a.attname, d.description
            from %s as c join pg_description as d on d.objoid = c.oid and d.classoid = 'pg_class'::regclass
            left join pg_attribute as a on a.attrelid = c.oid and a.attnum = d.objsubid""",
            OwnedTables.ALL),
        row ->
            stored.put(
                row.get(1) == null ? onTable(row.text(0)) : onColumn(row.text(0), row.text(1)),
                row.text(2)));
    Set<String> places = new HashSet<>();
    Map<String, String> wanted = new TreeMap<>();
    for (TableDescription table : tables) {
      places.add(onTable(table.name()));
      table.columns().forEach(column -> places.add(onColumn(table.name(), column.name())));
      Stream.ofNullable(table.comment()).forEach(text -> wanted.put(onTable(table.name()), text));
      table
          .columnComments()
          .forEach((column, text) -> wanted.put(onColumn(table.name(), column), text));
    }
    stored.keySet().retainAll(places);
    if (!stored.equals(wanted)) {
      update(stored, wanted);
    }
  }

  private void update(Map<String, String> stored, Map<String, String> wanted) {
    session.execute("create table if not exists " + WRITTEN + " (" + quote(COLUMN) + " text)");
    Set<String> written = new HashSet<>();
    session.stream(WRITTEN, row -> written.add(row.text(0)));
    List<String> statements = new ArrayList<>();
    wanted.forEach(
        (place, text) -> {
          if (!text.equals(stored.get(place))) {
            statements.add("comment on " + place + " is " + literal(text));
          }
        });
    new TreeMap<>(stored)
        .forEach(
            (place, text) -> {
              if (!wanted.containsKey(place) && written.contains(text)) {
                statements.add("comment on " + place + " is null");
              }
            });
    OwnedTables.alterUnlessInUse(session, statements);
    session.insertValues(
        WRITTEN,
        List.of(COLUMN),
        wanted.values().stream().filter(written::add).map(List::of).toList());
  }

  private static String onTable(String table) {
    return "table " + quote(table);
  }

  private static String onColumn(String table, String column) {
    return "column " + quote(table) + "." + quote(column);
  }
}
