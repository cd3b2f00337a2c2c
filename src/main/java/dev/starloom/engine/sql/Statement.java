package dev.starloom.engine.sql;

import static java.util.stream.Collectors.joining;

import dev.starloom.type.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A change to the warehouse, as a value. Only a {@link Dialect} turns one into text. */
public sealed interface Statement {
  /** One that changes a table's rows, columns or name. Deliveries follow these. */
  sealed interface TableChange extends Statement {
    Table table();
  }

  /** Creates a schema unless it exists. */
  record CreateSchema(String name) implements Statement {}

  /** Creates an empty table. */
  record CreateTable(Table table, List<Column> columns) implements TableChange {}

  /** Stores a query's rows in a table that only this session sees. */
  record CreateWorkTable(Table table, Relation rows) implements Statement {}

  /** Indexes a table, on engines that gain from it. */
  record CreateIndex(Table table, List<String> columns) implements Statement {}

  /** Makes columns NOT NULL, on engines that declare primary keys. */
  record ForbidNulls(Table table, List<String> columns) implements Statement {}

  /** Keeps each period's rows together, on engines that gain from it. */
  record PartitionByTime(Table table, String column) implements Statement {}

  /** Refreshes a table's statistics, on engines that need it. */
  record Analyze(Table table) implements Statement {}

  /** Drops a table if it exists. */
  record DropTable(Table table) implements TableChange {}

  /** Drops a table and creates another, which takes over its grants where the engine has any. */
  record ReplaceTable(Table former, CreateTable create) implements Statement {}

  /** Renames a table within its schema. */
  record RenameTable(Table table, String newName) implements TableChange {}

  /** Adds a column, NULL in every row. */
  record AddColumn(Table table, Column column) implements TableChange {}

  /** Drops a column. */
  record DropColumn(Table table, String column) implements TableChange {}

  /** Renames a column. */
  record RenameColumn(Table table, String column, String newName) implements TableChange {}

  /** Casts a column to the type given. */
  record RetypeColumn(Table table, Column column) implements TableChange {}

  /** Adds rows whose columns are in the order given. */
  record Insert(Table table, List<String> columns, Relation rows) implements TableChange {
    /** The same with the rows of a relation that has its columns by name. */
    public Insert from(Relation other) {
      return new Insert(
          table, columns, Query.query("select %s from %s as r", Sql.names(columns), other));
    }
  }

  /** Sets columns of the table, alias {@code t}, from the one matching row, alias {@code s}. */
  record Update(Table table, Map<String, String> values, @Nullable Relation rows, String condition)
      implements TableChange {
    /** What stands after {@code set}. */
    public String assignments() {
      return values.entrySet().stream()
          .map(each -> Sql.quote(each.getKey()) + " = " + each.getValue())
          .collect(joining(", "));
    }

    /** What stands after {@code from} in a query of the rows that it changes. */
    public String changedRows() {
      return table + " as t" + (rows == null ? "" : ", " + rows + " as s") + " where " + condition;
    }

    /** SQL over {@link #changedRows} for what a column will hold. */
    public String valueAfter(String column) {
      return values.getOrDefault(column, Sql.quote("t", column));
    }

    /** Copies columns of the same name. */
    public static Update copying(
        Table table, List<String> columns, Relation rows, String condition) {
      Map<String, String> values = new LinkedHashMap<>();
      columns.forEach(column -> values.put(column, Sql.quote("s", column)));
      return new Update(table, values, rows, condition);
    }
  }

  /** Deletes rows of the table, alias {@code t}, that match any row, alias {@code s}. */
  record Delete(Table table, @Nullable Relation rows, String condition) implements TableChange {
    public Delete(Table table, String condition) {
      this(table, null, condition);
    }

    /** True of the table's rows, alias {@code t}, that it deletes. */
    public String matches() {
      return rows == null
          ? condition
          : "exists (select 1 from " + rows + " as s where " + condition + ")";
    }

    /** What stands after {@code from} in a query of the rows that it deletes. */
    public String deletedRows() {
      return table + " as t where " + matches();
    }

    public Relation matchingRows() {
      return Query.query("select 1 as found from %s", deletedRows());
    }
  }
}
