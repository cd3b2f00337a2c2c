package dev.starloom.engine.duckdb;

import dev.starloom.engine.Calculator;
import dev.starloom.engine.Confinement;
import dev.starloom.engine.Engine;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.WorkContext;
import dev.starloom.engine.WriteLocks;
import dev.starloom.project.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.UUID;
import java.util.function.Supplier;

/** DuckDB: the embedded warehouse, and every engine's scratch database. */
public final class DuckEngine implements Engine {
  private static final String URL_PREFIX = "jdbc:duckdb:";

  private final DuckStarter starter = new DuckStarter();
  private final WriteLocks locks = new WriteLocks();

  @Override
  public String urlPrefix() {
    return URL_PREFIX;
  }

  public Path fileOf(Project project) {
    return project
        .folder()
        .resolve(project.warehouse().url().substring(URL_PREFIX.length()))
        .normalize();
  }

  @Override
  public String identityOf(Project project) {
    return fileOf(project).toString();
  }

  /** Runs a command that is likely to need DuckDB, which starts on another thread meanwhile. */
  public <T> T startEarlyFor(Supplier<T> command) {
    return starter.startEarlyFor(command);
  }

  @Override
  public Warehouse open(Project project, Warehouse.Access access, WorkContext context) {
    return access == Warehouse.Access.WRITE
        ? openForWriting(project, context)
        : openForReading(fileOf(project), project.zone(), context);
  }

  private DuckWarehouse openForWriting(Project project, WorkContext context) {
    Path file = fileOf(project);
    // A load may spill more than the system's temporary folder holds.
    Path scratch = DuckWarehouse.scratchBeside(file).resolve(UUID.randomUUID().toString());
    return new DuckWarehouse(
            new DuckInstance(starter, project.zone(), scratch, context), file, locks, context)
        .attach(Warehouse.Access.WRITE);
  }

  /** Opens any warehouse file, such as a backup. One that does not exist reads as empty. */
  public Warehouse openForReading(Path file, ZoneId zone, WorkContext context) {
    return Files.exists(file)
        ? new DuckWarehouse(startTemporary(zone, context), file, locks, context)
            .attach(Warehouse.Access.READ)
        : openEmpty(zone, context);
  }

  /** A warehouse without a file or tables. */
  public Warehouse openEmpty(ZoneId zone, WorkContext context) {
    return inMemory(zone, context);
  }

  /** The same for several openers. */
  public HeldWarehouse holdEmpty(ZoneId zone, WorkContext context) {
    return new SharedDuckWarehouse(inMemory(zone, context));
  }

  private DuckWarehouse inMemory(ZoneId zone, WorkContext context) {
    return new DuckWarehouse(startTemporary(zone, context), null, locks, context).attachMemory();
  }

  @Override
  public Confinement confinement() {
    return new DuckConfinement();
  }

  @Override
  public HeldWarehouse hold(Project project, WorkContext context) {
    return new SharedDuckWarehouse(openForWriting(project, context));
  }

  public Calculator startCalculator(ZoneId zone, WorkContext context) {
    return new DuckCalculator(starter, zone, context);
  }

  /** An instance whose scratch folder is a private one in the system's. */
  public DuckInstance startTemporary(ZoneId zone, WorkContext context) {
    return DuckInstance.temporary(starter, zone, context);
  }
}
