package dev.starloom.pgwire.translate;

import dev.starloom.pgwire.parse.PgQuery;
import dev.starloom.pgwire.value.PgColumn;
import dev.starloom.pgwire.value.PgScalar;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** What a statement's names and functions may see. */
public interface PgEnvironment {
  /** A table, and the SQL by which the engine reads it. */
  record ReadableTable(List<PgColumn> columns, String sql) {}

  /** Fails if there is none, or if the statement's engine does not hold it. */
  ReadableTable table(PgQuery.NamedTable name);

  /** The number of a table, type, function or schema, by the kind of {@code regclass} and so on. */
  Optional<Long> oidOf(PgScalar kind, String name);

  ZoneId zone();

  /** When the transaction began. */
  Instant now();

  Optional<String> setting(String name);

  String user();

  String database();

  int processId();

  /** Those of the search path that exist. */
  List<String> schemas();
}
