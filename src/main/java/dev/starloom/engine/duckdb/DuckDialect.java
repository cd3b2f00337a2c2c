package dev.starloom.engine.duckdb;

import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.PostgresEmulation;
import dev.starloom.engine.sql.Query;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.type.ColumnType;
import java.util.List;
import java.util.Optional;

/** DuckDB's SQL. Zone maps and its own statistics make indexes and ANALYZE needless. */
public final class DuckDialect implements Dialect {
  private static final PostgresEmulation EMULATION = PostgresEmulation.beside(DuckDialect.class);

  @Override
  public ColumnType typeOf(String name, int precision, int scale) {
    return switch (name) {
      case "VARCHAR" -> ColumnType.TEXT;
      case "TINYINT", "SMALLINT", "INTEGER", "UTINYINT", "USMALLINT" -> ColumnType.INT;
      case "UINTEGER" -> ColumnType.BIGINT;
      case "UBIGINT", "HUGEINT" -> new ColumnType.Decimal(ColumnType.Decimal.MAX_PRECISION, 0);
      case "FLOAT" -> ColumnType.DOUBLE;
      case "TIMESTAMP_S", "TIMESTAMP_MS" -> ColumnType.TIMESTAMP;
      case "TIMESTAMP WITH TIME ZONE" -> ColumnType.Native.ZONED;
      case "\"NULL\"", "NULL" -> ColumnType.TEXT;
      case "UUID" -> new ColumnType.Native("uuid");
      default -> ColumnType.named(name);
    };
  }

  /** Numbering by a window runs on one thread; a batch's rows have numbers already. */
  @Override
  public Optional<Relation> withExistingRowNumbers(Relation rows, List<String> columns) {
    if (rows instanceof Table table && table.schema().startsWith(DuckInstance.STAGING_CATALOG)) {
      if (ScratchDatabase.isView(table)) {
        return Optional.of(ScratchDatabase.numbered(table));
      }
      if (!columns.contains("rowid")) {
        return Optional.of(Query.query("select *, rowid + 1 as %s from %s", Markers.NUMBER, table));
      }
    }
    return Optional.empty();
  }

  /** Hashed twice, since the first only folds its values' hashes together. */
  @Override
  public String hash(List<String> values) {
    return "cast(hash(hash(" + String.join(", ", values) + ")) >> 32 as bigint)";
  }

  /** With many small groups, sorting lists is twice as fast as an ordered aggregate. */
  @Override
  public String concatenatedInOrder(String text) {
    return "array_to_string(list_sort(list(" + text + ")), '')";
  }

  /** DuckDB casts deleted rows too, which need not fit. So the others are tried first. */
  @Override
  public Optional<String> print(Statement statement) {
    if (statement instanceof Statement.RetypeColumn retype) {
      return Optional.of(
          "select count(cast(%s as %s)) from %s; alter table %3$s alter column %1$s type %2$s using try_cast(%1$s as %2$s)"
              .formatted(
                  Sql.quote(retype.column().name()), name(retype.column().type()), retype.table()));
    }
    return Dialect.super.print(statement);
  }

  @Override
  public String eachNumber(String first, String last) {
    return "unnest(" + Dialect.super.eachNumber(first, last) + ")";
  }

  @Override
  public String microsOf(String instant) {
    return "epoch_us(" + instant + ")";
  }

  @Override
  public String timestampOf(String micros) {
    return "make_timestamp(" + micros + ")";
  }

  @Override
  public PostgresEmulation emulation() {
    return EMULATION;
  }

  @Override
  public boolean hasCheapSelfJoins() {
    return true;
  }

  @Override
  public String nullSafeEquals(String left, String right) {
    return left + " is not distinct from " + right;
  }
}
