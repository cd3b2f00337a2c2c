package dev.starloom.engine.postgres;

import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Confinement;
import dev.starloom.engine.WarehouseSession;
import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.Failure;
import java.sql.SQLException;
import java.util.Collection;

/** PostgreSQL's read-only transactions, roles and limits. */
final class PostgresConfinement implements Confinement {
  /** A superuser's query could reach files. */
  static final String READ_ONLY =
      """
      set transaction read only;
      select set_config('role', 'pg_read_all_data', true) from pg_roles
      where rolname = 'pg_read_all_data' and current_setting('is_superuser') = 'on'
      """;

  private static final String LOCK_NOT_AVAILABLE = "55P03";

  /**
   * A reader gives up a lock's queue before the server could end a deadlock by failing the load.
   */
  @Override
  public void enter(WarehouseSession session) {
    session.execute(
        """
        set local lock_timeout = '200ms'; set local work_mem = '32MB';
        select set_config('temp_file_limit', '8GB', true)
        where current_setting('is_superuser') = 'on' and current_setting('temp_file_limit') = '-1';
        """
            + READ_ONLY);
  }

  /** A table that was replaced or rewritten after a snapshot began would read as empty in it. */
  @Override
  public void pin(WarehouseSession session, Collection<Table> tables) {
    String names =
        tables.stream().map(table -> Sql.literal(table.toString())).collect(joining(", "));
    session.execute(
        "do "
            + Sql.literal(
                """
                declare wanted text;
                begin
                  foreach wanted in array array[%s]::text[] loop
                    if to_regclass(wanted) is not null then
                      execute 'select from ' || wanted || ' limit 0';
                    end if;
                    if not exists (select from pg_class where oid = to_regclass(wanted)
                        and relfilenode = coalesce(pg_relation_filenode(oid), 0)) then
                      raise lock_not_available using message = wanted || ' was replaced or dropped';
                    end if;
                  end loop;
                end
                """
                    .formatted(names)));
  }

  @Override
  public boolean isTransient(Failure failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLException error && LOCK_NOT_AVAILABLE.equals(error.getSQLState())) {
        return true;
      }
    }
    return false;
  }
}
