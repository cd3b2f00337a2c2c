package dev.starloom.pgwire.session;

import dev.starloom.cube.Cubes;
import dev.starloom.cube.aggregate.AggregateCatalog;
import dev.starloom.cubesql.CubeColumn;
import dev.starloom.cubesql.CubeTable;
import dev.starloom.engine.CommittedRun;
import dev.starloom.engine.WarehouseSession;
import dev.starloom.engine.sql.Table;
import dev.starloom.engine.sql.TableDescription;
import dev.starloom.error.Blame;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.plan.ModelTables;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.plan.catalog.StoredFormat;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Role;
import dev.starloom.type.Column;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * The tables that each role sees after a run, kept for the runs that transactions may still be on.
 */
final class ModelCache {
  private static final int MOST_KEPT = 64;

  private final Cubes cubes;
  private final Map<CacheKey, List<TableDescription>> modelTables = new ConcurrentHashMap<>();
  private final Map<CacheKey, List<TableDescription>> cubeTables = new ConcurrentHashMap<>();
  private final Map<CommittedRun, List<Table>> aggregateTables = new ConcurrentHashMap<>();
  private volatile boolean isSetUp;

  private record CacheKey(CommittedRun run, Definition definition, Role role) {}

  ModelCache(Cubes cubes) {
    this.cubes = cubes;
  }

  Optional<CommittedRun> lastRun(WarehouseSession session) {
    isSetUp = isSetUp || StoredFormat.isPresent(session);
    return isSetUp ? CommittedRun.last(session) : Optional.empty();
  }

  List<TableDescription> tables(
      WarehouseSession session, CommittedRun run, Project project, Role role) {
    return role.isLimited()
        ? List.of()
        : kept(
            modelTables,
            new CacheKey(run, project.definition(), Role.VIEWER),
            () -> ModelTables.describeStored(cubes.warehouses(), project, Catalog.read(session)));
  }

  List<Table> aggregates(WarehouseSession session, CommittedRun run) {
    return kept(
        aggregateTables,
        run,
        () -> AggregateCatalog.read(session).stream().map(each -> each.table().table()).toList());
  }

  /** Cubes that cannot be read yet are not listed. A query of one says why. */
  List<TableDescription> cubes(
      WarehouseSession session, CommittedRun run, Project project, Role role) {
    try {
      return kept(
          cubeTables,
          new CacheKey(run, project.definition(), role),
          () ->
              CubeTable.allOf(cubes.readerIn(session, run, role)).stream()
                  .map(ModelCache::describe)
                  .toList());
    } catch (Failure e) {
      if (e.blame() != Blame.PROJECT && !e.is(ErrorCode.NOT_LOADED)) {
        throw e;
      }
      return List.of();
    }
  }

  private static <K, T> List<T> kept(Map<K, List<T>> cache, K key, Supplier<List<T>> tables) {
    if (cache.size() > MOST_KEPT) {
      cache.clear();
    }
    return cache.computeIfAbsent(key, unused -> tables.get());
  }

  private static TableDescription describe(CubeTable cube) {
    return new TableDescription(
        cube.name(),
        cube.columns().stream().map(column -> new Column(column.name(), column.type())).toList(),
        List.of(),
        List.of(),
        List.of(),
        cube.comment(),
        cube.columns().stream().collect(Collectors.toMap(CubeColumn::name, CubeColumn::comment)));
  }
}
