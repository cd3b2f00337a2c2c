package dev.starloom.source.database;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.sql.Sql;
import dev.starloom.project.spec.Source;
import dev.starloom.source.state.CursorLimit;
import dev.starloom.source.typing.HeaderMatcher;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.sql.SqlSyntax;
import dev.starloom.sql.UserSql;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The SQL that reads one source from its database, and the columns that it gives. */
public final class SourceQuery {
  /** Past this, reading the table whole is quicker than asking for each key, and needs no heap. */
  public static final int MOST_KEYS = 200_000;

  private static final int KEYS_PER_STATEMENT = 1_000;

  /** The JDBC types of keys whose stored values, as literals, find their rows in any database. */
  private static final Set<Integer> PLAIN_TYPES =
      Set.of(
          Types.SMALLINT,
          Types.INTEGER,
          Types.BIGINT,
          Types.NUMERIC,
          Types.DECIMAL,
          Types.DATE,
          Types.CHAR,
          Types.VARCHAR,
          Types.NCHAR,
          Types.NVARCHAR);

  /** The first day that every database can hold. */
  private static final LocalDate EARLIEST = LocalDate.of(1753, 1, 1);

  private final Source source;
  private final DatabaseVendor vendor;
  private final SqlSyntax syntax;
  private final ZoneId zone;
  private final String quote;
  private final Map<String, RemoteColumn> remoteColumn = new LinkedHashMap<>();
  private String describedStatement = "";

  SourceQuery(
      Source source, DatabaseVendor vendor, SqlSyntax syntax, Connection connection, ZoneId zone)
      throws SQLException {
    this.source = source;
    this.vendor = vendor;
    this.syntax = syntax;
    this.zone = zone;
    this.quote = connection.getMetaData().getIdentifierQuoteString().strip();
    if (source.procedure() != null && !vendor.proceduresAreQueries()) {
      return;
    }
    List<RemoteColumn> all = describe(connection);
    List<String> names =
        source.columns().isEmpty()
            ? all.stream().map(RemoteColumn::name).toList()
            : List.copyOf(source.columns().keySet());
    if (names.contains("") || Set.copyOf(names).size() < names.size()) {
      throw new SQLException(
          "Its columns need names of their own, but are: " + String.join(", ", names) + ".");
    }
    int[] positions =
        source.columns().isEmpty() ? IntStream.range(0, all.size()).toArray() : find(all, names);
    IntStream.range(0, positions.length)
        .forEach(i -> remoteColumn.put(names.get(i), all.get(positions[i])));
  }

  /** The cursor's type is not known yet, but arithmetic on {@code :watermark} needs one. */
  private List<RemoteColumn> describe(Connection connection) throws SQLException {
    List<SQLException> refusals = new ArrayList<>();
    for (String sample :
        Stream.of(vendor.anyWatermark(), vendor.literal(EARLIEST.atStartOfDay()), "0")
            .map(watermark -> statement(watermark, "full"))
            .distinct()
            .toList()) {
      try {
        describedStatement = sample;
        return vendor.describe(connection, sample);
      } catch (SQLException e) {
        refusals.add(e);
      }
    }
    throw refusals.get(0);
  }

  /** As declared, or as the database has them. */
  public List<Column> columns() {
    if (!source.columns().isEmpty()) {
      return source.declaredColumns();
    }
    return remoteColumn.entrySet().stream()
        .map(
            each ->
                new Column(
                    each.getKey(),
                    source.types().getOrDefault(each.getKey(), typeOf(each.getKey()))))
        .toList();
  }

  private ColumnType typeOf(String name) {
    return name.equals(source.cursor()) && hasRowVersionCursor()
        ? ColumnType.BIGINT
        : vendor.typeOf(remoteColumn(name));
  }

  private Optional<RemoteColumn> remoteCursor() {
    return Optional.ofNullable(source.cursor()).map(remoteColumn::get);
  }

  private boolean hasRowVersionCursor() {
    return remoteCursor().filter(vendor::isRowVersion).isPresent();
  }

  /** To be asked before the snapshot begins, so that it has every row below the limit. */
  public Optional<CursorLimit> cursorLimit(Connection connection) throws SQLException {
    return hasRowVersionCursor()
        ? vendor.limitOf(connection, statement("null", "full"), remoteCursor().orElseThrow())
        : Optional.empty();
  }

  /** A cell of one of the source's columns, as exact text. */
  public @Nullable String read(Column column, ResultSet row, int index) throws SQLException {
    return vendor.readerOf(remoteColumn(column.name()), column.type()).read(row, index);
  }

  /** Null if the column cannot be selected from, as a procedure's cannot, or is no text there. */
  public @Nullable CollationProbe probeOf(String name, Connection connection) {
    if (!isWrapped() || !vendor.typeOf(remoteColumn(name)).equals(ColumnType.TEXT)) {
      return null;
    }
    NestedQuery all = vendor.nest(describedStatement).orElseThrow();
    String noRows = new NestedQuery("", all.body(), "").select(quoted(name) + " as v", "1 = 0");
    return new CollationProbe(
        connection, vendor, remoteColumn(name), new NestedQuery(all.before(), noRows, all.after()));
  }

  public RemoteColumn remoteColumn(String name) {
    return requireNonNull(remoteColumn.get(name));
  }

  public String quoted(String name) {
    return quote + remoteColumn(name).label().replace(quote, quote + quote) + quote;
  }

  /** Whether the statement is ours, with the wanted columns in order. */
  private boolean isWrapped() {
    return !remoteColumn.isEmpty()
        && (source.table() != null || vendor.nest(statement("null", "full")).isPresent());
  }

  int[] positionsIn(List<RemoteColumn> given, List<String> names) throws SQLException {
    int[] positions = isWrapped() ? IntStream.range(0, names.size()).toArray() : find(given, names);
    int cursor = source.cursor() == null ? -1 : names.indexOf(source.cursor());
    if (remoteColumn.isEmpty()
        && cursor >= 0
        && vendor.isRowVersion(given.get(positions[cursor]))) {
      // It has been called already, with a number that a binary parameter would misread.
      throw new SQLException(
          "A procedure's cursor cannot be a rowversion. Read a table or a query, or have the"
              + " procedure take and give it as a bigint.");
    }
    return positions;
  }

  private int[] find(List<RemoteColumn> given, List<String> names) {
    HeaderMatcher header = new HeaderMatcher(names);
    String place = "The database's result for " + source.name();
    return header
        .positionsIn(given.stream().map(RemoteColumn::label).toList(), place)
        .orElseThrow(() -> header.notFound(place, ""));
  }

  /** The rows from the read's lower bound on, or all if it has none. */
  public List<String> sinceWatermark(ReadContext context) {
    String cursor = source.cursor();
    Object bound = context.since();
    if (cursor == null || bound == null) {
      return List.of(whole(context, ""));
    }
    String least =
        hasRowVersionCursor()
            ? rowVersion(((Number) bound).longValue())
            : literalFor(cursor, bound);
    boolean canFilter = canFilterOn(context, cursor);
    if (canFilter && !source.keepLatest().isEmpty()) {
      return withRivals(context, atLeast(cursor, least));
    }
    return List.of(
        source.ranksApartFromCursor()
            ? whole(context, "")
            : where(context, least, "delta", canFilter ? atLeast(cursor, least) : ""));
  }

  private boolean canFilterOn(ReadContext context, String cursor) {
    return isWrapped() && (hasRowVersionCursor() || canFilter(context, cursor));
  }

  /** Whether only the user's SQL leaves out rows by this cursor, so that none is found by key. */
  public boolean filtersItself(ReadContext context, String cursor) {
    return !canFilterOn(context, cursor) && !statement("0", "delta").equals(statement("1", "full"));
  }

  /**
   * At least the rows in which a column is on or after one day, and before another if given, and
   * those with some other keys.
   */
  public List<String> within(
      ReadContext context,
      String column,
      LocalDate from,
      @Nullable LocalDate until,
      List<List<Object>> otherKeys) {
    if (!canFilter(context, column)
        || otherKeys.size() >= MOST_KEYS
        || (!otherKeys.isEmpty() && !canFindByKey(context))) {
      return List.of(whole(context, ""));
    }
    Function<LocalDate, String> start =
        day ->
            literalFor(
                column,
                vendor.typeOf(remoteColumn(column)).equals(ColumnType.DATE)
                    ? day
                    : day.atStartOfDay());
    String isInRange =
        quoted(column)
            + " >= "
            + start.apply(from)
            + (until == null ? "" : " and " + quoted(column) + " < " + start.apply(until));
    return Stream.concat(
            source.keepLatest().isEmpty()
                ? Stream.of(whole(context, isInRange))
                : withRivals(context, isInRange).stream(),
            areAmong(otherKeys).stream().map(condition -> whole(context, condition)))
        .toList();
  }

  /** Whether the warehouse has the key as the database does. */
  private boolean canFindByKey(ReadContext context) {
    return Column.pick(context.columns(), source.key()).stream()
        .allMatch(
            part -> {
              RemoteColumn remote = remoteColumn(part.name());
              return (PLAIN_TYPES.contains(remote.jdbcType()) || remote.typeName().equals("uuid"))
                  && vendor.typeOf(remote).equals(part.type())
                  && !source.mask().containsKey(part.name());
            });
  }

  /** Conditions, each short enough for one statement, that together find the rows of some keys. */
  public List<String> areAmong(List<List<Object>> keys) {
    List<String> conditions = new ArrayList<>();
    for (int start = 0; start < keys.size(); start += KEYS_PER_STATEMENT) {
      conditions.add(
          isAmong(keys.subList(start, Math.min(keys.size(), start + KEYS_PER_STATEMENT))));
    }
    return conditions;
  }

  /** Not a list of rows, in which MariaDB misses text that must be converted to the column's. */
  private String isAmong(List<List<Object>> some) {
    List<String> names = source.key().stream().map(this::quoted).toList();
    if (names.size() == 1) {
      return some.stream()
          .map(key -> vendor.literal(key.get(0)))
          .collect(joining(", ", names.get(0) + " in (", ")"));
    }
    return some.stream()
        .map(
            key ->
                IntStream.range(0, names.size())
                    .mapToObj(i -> names.get(i) + " = " + vendor.literal(key.get(i)))
                    .collect(joining(" and ", "(", ")")))
        .collect(joining(" or "));
  }

  /**
   * The rows that meet a condition and all others with their keys, for {@code keep_latest} to
   * choose among. Those without a key come apart, since an {@code or} would defeat the indexes.
   */
  private List<String> withRivals(ReadContext context, String condition) {
    String body =
        source.table() == null
            ? vendor.nest(statement(fullWatermark(context), "full")).orElseThrow().body()
            : statement("null", "full");
    NestedQuery all = new NestedQuery("", body, "");
    List<String> key = source.key().stream().map(this::quoted).toList();
    return List.of(
        whole(
            context,
            key.stream()
                .map(part -> part + " in (" + all.select(part, condition) + ")")
                .collect(joining(" and "))),
        whole(
            context,
            key.stream()
                .map(part -> part + " is null")
                .collect(joining(" or ", "(" + condition + ") and (", ")"))));
  }

  /** A full load's rows that meet a condition, if there is one. */
  private String whole(ReadContext context, String condition) {
    return where(context, fullWatermark(context), "full", condition);
  }

  private String fullWatermark(ReadContext context) {
    String cursor = source.cursor();
    if (cursor == null) {
      return "null";
    }
    return hasRowVersionCursor()
        ? rowVersion(0)
        : vendor.literal(leastOf(Column.find(context.columns(), cursor).orElseThrow().type()));
  }

  private static String rowVersion(long value) {
    return "0x%016x".formatted(value);
  }

  private String literalFor(String column, Object value) {
    return vendor.literal(
        remoteColumn.containsKey(column)
                && vendor.isZoned(remoteColumn(column))
                && value instanceof LocalDateTime time
            ? time.atZone(zone).toOffsetDateTime()
            : value);
  }

  /** Whether the database compares a column's values as their declared type does. */
  public boolean canFilter(ReadContext context, String column) {
    return isWrapped()
        && remoteColumn.containsKey(column)
        && vendor.canFilterOn(remoteColumn(column))
        && ColumnType.isTime(Column.find(context.columns(), column).orElseThrow().type())
            == ColumnType.isTime(vendor.typeOf(remoteColumn(column)));
  }

  private String atLeast(String cursor, String least) {
    return quoted(cursor) + " >= " + least + " or " + quoted(cursor) + " is null";
  }

  /** A table's rows that meet a condition. */
  public String where(ReadContext context, String condition) {
    return where(context, "null", "delta", condition);
  }

  private String where(ReadContext context, String watermark, String loadType, String condition) {
    String inner = statement(watermark, loadType);
    if (!isWrapped()) {
      return inner;
    }
    String list =
        context.columns().stream()
            .map(
                column ->
                    vendor.select(
                        quoted(column.name()), remoteColumn(column.name()), column.type()))
            .collect(joining(", "));
    if (source.table() == null) {
      return vendor.nest(inner).orElseThrow().select(list, condition);
    }
    return "select "
        + list
        + " from "
        + parsed(source.table()).embeddable()
        + (condition.isEmpty() ? "" : " where " + condition);
  }

  /**
   * A full load's watermark lets every row through, so that a plain comparison with it is right.
   */
  private static Object leastOf(ColumnType type) {
    if (ColumnType.isTime(type)) {
      return type.equals(ColumnType.DATE) ? EARLIEST : EARLIEST.atStartOfDay();
    }
    return type.equals(ColumnType.INT) ? -(long) Integer.MAX_VALUE : -Long.MAX_VALUE;
  }

  private String statement(String watermark, String loadType) {
    String procedure = source.procedure();
    String text = source.query();
    if (procedure != null) {
      UserSql call = parsed(procedure);
      boolean hasArguments = call.code().stream().anyMatch(token -> token.text().equals("("));
      text = vendor.call(call.embeddable() + (hasArguments ? "" : "()"));
    } else if (text == null) {
      return "select * from " + parsed(requireNonNull(source.table())).embeddable();
    }
    // After a minus, a negative watermark would start a comment without the space.
    Map<String, String> values =
        Map.of("watermark", " " + watermark, "load_type", Sql.literal(loadType));
    return parsed(text).withParameters(name -> Optional.ofNullable(values.get(name)));
  }

  private UserSql parsed(String sql) {
    return UserSql.of(sql.strip(), syntax);
  }
}
