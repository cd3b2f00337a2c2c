package dev.starloom.pgwire.session;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.starloom.access.User;
import dev.starloom.cube.Cubes;
import dev.starloom.cube.query.CubeReader;
import dev.starloom.cubesql.CubeTable;
import dev.starloom.engine.CommittedRun;
import dev.starloom.engine.WarehouseSession;
import dev.starloom.engine.sql.PostgresEmulation;
import dev.starloom.engine.sql.Query;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.Table;
import dev.starloom.engine.sql.TableDescription;
import dev.starloom.pgwire.catalog.PgCatalog;
import dev.starloom.pgwire.catalog.SystemTable;
import dev.starloom.pgwire.parse.PgCommand;
import dev.starloom.pgwire.parse.PgQuery.NamedTable;
import dev.starloom.pgwire.translate.PgEnvironment;
import dev.starloom.pgwire.translate.PgTranslator;
import dev.starloom.pgwire.value.PgColumn;
import dev.starloom.pgwire.value.PgError;
import dev.starloom.pgwire.value.PgScalar;
import dev.starloom.pgwire.value.PgText;
import dev.starloom.pgwire.value.PgType;
import dev.starloom.pgwire.value.SqlState;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Role;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends one query to the catalog, the warehouse or the cubes, by the tables that it names. */
final class QueryRouter implements PgEnvironment {
  private final PgBackend backend;
  private final PgTransaction transaction;
  private final PgSettings settings;
  private final User user;
  private final String database;
  private final int processId;
  private final Set<Table> modelTables = new LinkedHashSet<>();
  private Home home = Home.CATALOG;
  private @Nullable PgCatalog catalog;

  private enum Home {
    CATALOG,
    WAREHOUSE,
    CUBES
  }

  /**
   * @param rows starts it, if it was planned with its parameters' values
   */
  record PlannedQuery(
      List<PgColumn> columns, List<PgType> parameterTypes, Supplier<RowPipe> rows) {}

  QueryRouter(
      PgBackend backend,
      PgTransaction transaction,
      PgSettings settings,
      User user,
      String database,
      int processId) {
    this.backend = backend;
    this.transaction = transaction;
    this.settings = settings;
    this.user = user;
    this.database = database;
    this.processId = processId;
  }

  /**
   * @param values null to learn only the types
   */
  PlannedQuery plan(
      PgCommand.Read read, List<PgType> types, @Nullable List<@Nullable Object> values) {
    Set<Home> homes = read.tables().stream().map(this::homeOf).collect(Collectors.toSet());
    if (homes.size() > 1) {
      throw mixed();
    }
    home = homes.stream().findFirst().orElse(Home.CATALOG);
    if (home == Home.CUBES) {
      return onCubes(read, types, requireNonNullElse(values, List.of()));
    }
    PostgresEmulation emulation =
        home == Home.CATALOG ? backend.catalogs().emulation() : transaction.snapshot().emulation();
    PgTranslator.Translation query =
        new PgTranslator(emulation, this, types, values).translate(read.query());
    return new PlannedQuery(
        query.columns(),
        query.parameterTypes(),
        () ->
            home == Home.CATALOG
                ? transaction.queryCatalog(query.sql())
                : transaction.queryWarehouse(
                    (session, sink) -> {
                      backend.confinement().pin(session, modelTables);
                      backend.confinement().stream(session, query.sql(), sink);
                    }));
  }

  private static PgError mixed() {
    return SqlState.FEATURE_NOT_SUPPORTED.error(
        "A query may read the model's tables, or cubes, or the catalog, and not two of these.");
  }

  private Home homeOf(NamedTable name) {
    if (systemTable(name).isPresent()) {
      return Home.CATALOG;
    }
    return CubeTable.SCHEMA.equals(name.schema()) || listed(name).schema().equals(CubeTable.SCHEMA)
        ? Home.CUBES
        : Home.WAREHOUSE;
  }

  private Optional<SystemTable> systemTable(NamedTable name) {
    return SystemTable.find(name.schema(), name.name())
        .or(
            () ->
                schemasOf(name).stream()
                    .flatMap(schema -> SystemTable.find(schema, name.name()).stream())
                    .findFirst());
  }

  private List<String> schemasOf(NamedTable name) {
    return name.schema() == null ? schemas() : List.of(name.schema());
  }

  /** A table that a role may not see gets the very words of one that does not exist. */
  private PgCatalog.ListedTable listed(NamedTable name) {
    return catalog()
        .find(schemasOf(name), name.name())
        .orElseThrow(
            () ->
                SqlState.UNDEFINED_TABLE.errorAt(
                    name.offset(),
                    "relation \""
                        + (name.schema() == null ? "" : name.schema() + ".")
                        + name.name()
                        + "\" does not exist"
                        + hintFor(name)));
  }

  private String hintFor(NamedTable name) {
    if (transaction.snapshot().run().isEmpty()) {
      return ". Nothing has been loaded yet.";
    }
    if (catalog().find(List.of(CubeTable.SCHEMA), name.name()).isPresent()) {
      return ". Did you mean cube." + name.name() + "?";
    }
    return user.role().isLimited() ? ". Your role reads only the tables of schema cube." : "";
  }

  private PgCatalog catalog() {
    if (catalog == null) {
      Project project = backend.project();
      Role role = user.role();
      CommittedRun run = transaction.snapshot().run().orElse(null);
      ModelCache models = backend.models();
      Function<WarehouseSession, PgCatalog> reading =
          session ->
              run == null
                  ? new PgCatalog(database, user.name(), List.of(), List.of())
                  : new PgCatalog(
                      database,
                      user.name(),
                      models.tables(session, run, project, role),
                      models.cubes(session, run, project, role));
      catalog =
          transaction.catalog(
              List.of(project.definition(), role, Optional.ofNullable(run)), reading);
    }
    return catalog;
  }

  private PlannedQuery onCubes(
      PgCommand.Read read, List<PgType> types, List<@Nullable Object> values) {
    CommittedRun run = transaction.snapshot().run().orElseThrow(Cubes::notLoaded);
    Function<WarehouseSession, CubeReader> readers = session -> pinnedReader(session, run);
    List<ColumnType> declared = types.stream().map(QueryRouter::columnTypeOf).toList();
    List<Column> columns =
        transaction.call(
            session -> backend.cubeSql().describe(readers.apply(session), read.text(), declared));
    List<@Nullable Object> plain = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      plain.add(plainValueOf(types.get(i), values.get(i)));
    }
    return new PlannedQuery(
        columns.stream().map(PgColumn::of).toList(),
        types.stream()
            .map(type -> type.is(PgScalar.UNKNOWN) ? PgScalar.TEXT.type() : type)
            .toList(),
        () ->
            transaction.queryWarehouse(
                (session, sink) ->
                    backend.cubeSql().run(readers.apply(session), read.text(), plain, sink)));
  }

  /** Which of its tables a cube's query reads is not known beforehand. */
  private CubeReader pinnedReader(WarehouseSession session, CommittedRun run) {
    Project project = backend.project();
    Definition definition = project.definition();
    Set<String> inCubes = new HashSet<>(definition.dimensions().keySet());
    inCubes.addAll(definition.bridges().keySet());
    definition.cubes().values().forEach(cube -> inCubes.addAll(cube.allFacts()));
    backend
        .confinement()
        .pin(
            session,
            Stream.concat(
                    backend.models().tables(session, run, project, Role.VIEWER).stream()
                        .filter(table -> inCubes.contains(table.name()))
                        .map(TableDescription::table),
                    backend.models().aggregates(session, run).stream())
                .toList());
    return backend.cubes().readerIn(session, run, user.role());
  }

  private static ColumnType columnTypeOf(PgType type) {
    return switch (type.isArray() ? PgScalar.TEXT : type.scalar()) {
      case BOOL -> ColumnType.BOOLEAN;
      case INT2, INT4 -> ColumnType.INT;
      case INT8 -> ColumnType.BIGINT;
      case NUMERIC -> ColumnType.Native.NUMERIC;
      case FLOAT4, FLOAT8 -> ColumnType.DOUBLE;
      case DATE -> ColumnType.DATE;
      case TIMESTAMP, TIMESTAMPTZ -> ColumnType.TIMESTAMP;
      default -> ColumnType.TEXT;
    };
  }

  private @Nullable Object plainValueOf(PgType type, @Nullable Object value) {
    if (value instanceof LocalDateTime utc && type.is(PgScalar.TIMESTAMPTZ)) {
      return PgText.fromUtc(utc, zone()).toLocalDateTime();
    }
    if (value instanceof Long number && columnTypeOf(type).equals(ColumnType.INT)) {
      return number.intValue();
    }
    return value != null && columnTypeOf(type).equals(ColumnType.TEXT)
        ? PgText.format(type, value, zone())
        : value;
  }

  @Override
  public ReadableTable table(NamedTable name) {
    if (homeOf(name) != home) {
      throw mixed();
    }
    SystemTable system = systemTable(name).orElse(null);
    if (system != null) {
      Relation rows =
          system.name().equals("pg_settings")
              ? system.queryOf(
                  settings.all().entrySet().stream()
                      .map(
                          each ->
                              Map.of(
                                  "name",
                                  PgSettings.spellingOf(each.getKey()),
                                  "setting",
                                  each.getValue()))
                      .toList())
              : backend.viewOf(catalog()).tableOf(system);
      return new ReadableTable(system.columns(), rows.toString());
    }
    TableDescription table = listed(name).description();
    modelTables.add(table.table());
    Predicate<Column> needsCast =
        column -> PgType.of(column.type()).isText() && !column.type().equals(ColumnType.TEXT);
    String items =
        table.columns().stream()
            .map(
                column ->
                    (needsCast.test(column) ? "cast(%1$s as text) as %1$s" : "%s")
                        .formatted(Sql.quote(column.name())))
            .collect(joining(", "));
    Relation rows =
        table.columns().stream().anyMatch(needsCast)
            ? Query.query("select %s from %s", items, table.table())
            : table.table();
    return new ReadableTable(table.columns().stream().map(PgColumn::of).toList(), rows.toString());
  }

  @Override
  public Optional<Long> oidOf(PgScalar kind, String name) {
    return catalog().oidOf(kind, name, schemas());
  }

  @Override
  public ZoneId zone() {
    return settings.zone();
  }

  @Override
  public Instant now() {
    return transaction.start();
  }

  @Override
  public Optional<String> setting(String name) {
    return settings.find(name);
  }

  @Override
  public String user() {
    return user.name();
  }

  @Override
  public String database() {
    return database;
  }

  @Override
  public int processId() {
    return processId;
  }

  @Override
  public List<String> schemas() {
    return settings.searchPath();
  }
}
