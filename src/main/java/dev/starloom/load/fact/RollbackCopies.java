package dev.starloom.load.fact;

import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Table;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The names of the tables in which a rollback keeps what it would lose. */
public final class RollbackCopies {
  private static final int LONGEST_NAME_BYTES = 63;
  private static final String START = "run\\d+_";

  private RollbackCopies() {}

  /** The number stands for the table if its name would be too long. */
  public static Table of(Table table, long runId, int number) {
    String start = "run" + runId + "_";
    String name = start + endFor(table);
    boolean fits = name.getBytes(StandardCharsets.UTF_8).length <= LONGEST_NAME_BYTES;
    return new Table(FactTarget.ARCHIVE, fits ? name : start + number);
  }

  public static List<Table> in(Session session) {
    return session.tablesIn(FactTarget.ARCHIVE).stream()
        .filter(table -> table.name().matches(START + ".+"))
        .toList();
  }

  public static boolean isOf(Table copy, Table table) {
    return copy.name().replaceFirst(START, "").equals(endFor(table));
  }

  private static String endFor(Table table) {
    return (table.schema().isEmpty() ? "" : table.schema() + "_") + table.name();
  }
}
