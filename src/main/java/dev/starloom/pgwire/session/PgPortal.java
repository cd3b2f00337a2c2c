package dev.starloom.pgwire.session;

import static java.util.Objects.requireNonNullElse;

import dev.starloom.pgwire.parse.PgCommand;
import dev.starloom.pgwire.protocol.ValueFormats;
import dev.starloom.pgwire.value.PgColumn;
import dev.starloom.pgwire.value.PgType;
import dev.starloom.pgwire.value.SqlState;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A statement with its parameters' values, and the rows of it that have not been fetched. */
public final class PgPortal implements AutoCloseable {
  private final PgCommand command;
  private final List<PgType> types;
  private final List<@Nullable Object> values;
  private final ValueFormats formats;
  private @Nullable List<PgColumn> columns;
  private @Nullable RowPipe rows;
  private boolean isHeld;
  private long fetched;

  /**
   * @param columns those that the client has been told of, if any
   */
  public PgPortal(
      PgCommand command,
      List<PgType> types,
      List<@Nullable Object> values,
      ValueFormats formats,
      @Nullable List<PgColumn> columns) {
    this.command = command;
    this.types = types;
    this.values = values;
    this.formats = formats;
    this.columns = columns;
  }

  /** The cursor that this portal's DECLARE opens. */
  PgPortal cursor(PgCommand.DeclareCursor declare) {
    PgPortal cursor =
        new PgPortal(
            declare.read(),
            types,
            values,
            declare.isBinary() ? ValueFormats.BINARY : ValueFormats.TEXT,
            null);
    cursor.isHeld = declare.isHeld();
    return cursor;
  }

  public PgCommand command() {
    return command;
  }

  public ValueFormats formats() {
    return formats;
  }

  /** Empty for a statement that gives no rows. */
  public List<PgColumn> columns() {
    return requireNonNullElse(columns, List.of());
  }

  /** How many rows its FETCH has given, where the client takes those in parts. */
  public long fetched() {
    return fetched;
  }

  public void addFetched(long count) {
    fetched += count;
  }

  /** Whether its query is still running, or never began to. */
  boolean isUnfinished() {
    return rows == null || rows.isFlowing();
  }

  /** Whether it outlasts its transaction. */
  boolean isHeld() {
    return isHeld;
  }

  /** Starts its query, unless that has been done. */
  RowPipe open(PgTransaction transaction, Supplier<QueryRouter> routers) {
    if (rows == null) {
      if (!(command instanceof PgCommand.Read read)) {
        throw SqlState.NOT_READY.error("That portal has no rows to fetch.");
      }
      rows =
          transaction.patiently(
              () -> {
                QueryRouter.PlannedQuery query = routers.get().plan(read, types, values);
                if (columns != null && !oidsOf(columns).equals(oidsOf(query.columns()))) {
                  throw SqlState.FEATURE_NOT_SUPPORTED.error(
                      "cached plan must not change result type");
                }
                RowPipe started = query.rows().get();
                columns = query.columns();
                return started;
              });
    }
    return rows;
  }

  private static List<String> oidsOf(List<PgColumn> columns) {
    return columns.stream().map(column -> column.name() + " " + column.type().oid()).toList();
  }

  @Override
  public void close() {
    Optional.ofNullable(rows).ifPresent(RowPipe::close);
  }
}
