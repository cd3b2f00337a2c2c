package dev.starloom.warehouse;

import dev.starloom.engine.Calculator;
import dev.starloom.engine.Cancellation;
import dev.starloom.engine.Confinement;
import dev.starloom.engine.Engine;
import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.SqlTrace;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.WorkContext;
import dev.starloom.engine.WriteLocks;
import dev.starloom.engine.duckdb.DuckEngine;
import dev.starloom.engine.duckdb.DuckInstance;
import dev.starloom.project.Project;
import dev.starloom.project.yaml.Secrets;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Opens warehouses. An entry point makes one for its process and hands it down. It holds all that
 * the process's work shares: the engines, the leases, and a {@link WorkContext}. A command, load or
 * query that can be cancelled gets its own view of it, from {@link #cancelledBy}.
 */
public final class Warehouses {
  private final Shared shared;
  private final WorkContext context;

  /**
   * @param leased by {@link Engine#identityOf}
   * @param logWriting held while log tables are written, or two threads would conflict over a row
   */
  private record Shared(
      Engines engines,
      Map<String, Engine.HeldWarehouse> leased,
      Object logWriting,
      boolean isStandIn) {}

  private Warehouses(Shared shared, WorkContext context) {
    this.shared = shared;
    this.context = context;
  }

  /** Once for a process: two would not see each other's locks on a file. */
  public static Warehouses create(SqlTrace trace) {
    return new Warehouses(
        new Shared(new Engines(), new ConcurrentHashMap<>(), new Object(), /* isStandIn= */ false),
        WorkContext.create(trace));
  }

  public Cancellation cancellation() {
    return context.cancellation();
  }

  /** The same, but all that it opens is stopped by this cancellation. */
  public Warehouses cancelledBy(Cancellation cancellation) {
    return new Warehouses(shared, context.cancelledBy(cancellation));
  }

  /** For what outlives this work, or must go on after its cancel. */
  public Warehouses uncancellable() {
    return new Warehouses(shared, context.uncancellable());
  }

  /** Runs a command that is likely to need DuckDB, which starts on another thread meanwhile. */
  public <T> T startDuckDbEarlyFor(Supplier<T> command) {
    return duckDb().startEarlyFor(command);
  }

  /** The project's warehouse, through this process's lease on it if there is one. */
  public Warehouse open(Project project, Warehouse.Access access) {
    cancellation().check();
    Engine.HeldWarehouse held = shared.leased().get(identityOf(project));
    return held == null
        ? shared.engines().of(project).open(project, access, contextFor(project))
        : held.open(project, access, contextFor(project));
  }

  /** Opens the project's engine only to check SQL, without waiting for a load that holds it. */
  public Warehouse openForChecking(Project project) {
    return isEmbedded(project)
        ? duckDb().openEmpty(project.zone(), contextFor(project))
        : open(project, Warehouse.Access.READ);
  }

  public Confinement confinementOf(Project project) {
    return shared.engines().of(project).confinement();
  }

  /** Opens a copy of an embedded warehouse, to read it. */
  public Warehouse openBackup(Project project, Path file) {
    return duckDb().openForReading(file, project.zone(), contextFor(project));
  }

  /** Writes to {@link Warehouse#LOG_TABLES}, if possible without waiting for a load. */
  public <T> T writeLogTables(Project project, Function<Warehouse, T> work) {
    synchronized (shared.logWriting()) {
      boolean needsOwnLock = isEmbedded(project) && !isLeased(project);
      try (Warehouse warehouse =
          open(project, needsOwnLock ? Warehouse.Access.WRITE : Warehouse.Access.READ)) {
        return work.apply(warehouse);
      }
    }
  }

  /** Does work during which this process writes to no log table. */
  public void withoutLogWrites(Runnable work) {
    synchronized (shared.logWriting()) {
      work.run();
    }
  }

  /** Does work in a scratch database that belongs to no warehouse. */
  public <T> T withScratchDatabase(
      ZoneId zone, Secrets secrets, Function<ScratchDatabase, T> work) {
    WorkContext hiding = context.hiding(secrets);
    try (DuckInstance instance = duckDb().startTemporary(zone, hiding);
        ScratchDatabase scratch = instance.newScratchDatabase(hiding)) {
      return work.apply(scratch);
    }
  }

  /** Does work for which an empty warehouse in memory stands in for the project's own. */
  public void withEmptyWarehouse(Project project, Consumer<Warehouses> work) {
    try (Engine.HeldWarehouse empty = duckDb().holdEmpty(project.zone(), contextFor(project))) {
      work.accept(
          new Warehouses(
              new Shared(
                  shared.engines(),
                  Map.of(identityOf(project), empty),
                  new Object(),
                  /* isStandIn= */ true),
              context));
    }
  }

  /** A new calculator; its caller closes it. */
  public Calculator startCalculator(ZoneId zone) {
    return duckDb().startCalculator(zone, context);
  }

  /** A session of a calculator, which this work's cancellation stops. */
  public JdbcSession newSession(Calculator calculator) {
    return calculator.newSession(context);
  }

  /** Whether it opens such a warehouse, which the files beside the project say nothing of. */
  public boolean isStandIn() {
    return shared.isStandIn();
  }

  /** Takes the project's warehouse for this process, until the lease is closed. */
  public WarehouseLease lease(Project project) {
    String identity = identityOf(project);
    if (isLeased(project)) {
      throw WriteLocks.busy(WriteLocks.describeThisProcess());
    }
    Engine.HeldWarehouse held =
        shared.engines().of(project).hold(project, contextFor(project).uncancellable());
    shared.leased().put(identity, held);
    return () -> {
      shared.leased().remove(identity, held);
      held.close();
    };
  }

  /** Whether this process serves the project's warehouse. */
  public boolean isLeased(Project project) {
    return shared.leased().containsKey(identityOf(project));
  }

  public boolean haveSameWarehouse(Project one, Project other) {
    return identityOf(one).equals(identityOf(other));
  }

  /** Whether the warehouse is a file that this process opens itself. */
  public boolean isEmbedded(Project project) {
    return shared.engines().isEmbedded(project);
  }

  /** The file of an embedded warehouse, which need not exist. */
  public Path fileOf(Project project) {
    return duckDb().fileOf(project);
  }

  WorkContext contextFor(Project project) {
    return context.hiding(project.secrets());
  }

  private String identityOf(Project project) {
    return shared.engines().of(project).identityOf(project);
  }

  private DuckEngine duckDb() {
    return shared.engines().duckDb();
  }
}
