package dev.starloom.engine.spark;

import dev.starloom.engine.Confinement;
import dev.starloom.engine.Engine;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.WorkContext;
import dev.starloom.engine.WriteLocks;
import dev.starloom.engine.duckdb.DuckEngine;
import dev.starloom.project.Project;
import java.util.Optional;

/** Iceberg tables on a Spark cluster as a warehouse. */
public final class SparkEngine implements Engine {
  private final DuckEngine duckDb;
  private final ThriftServer server = new ThriftServer();
  private final WriteLocks locks = new WriteLocks();

  /**
   * @param duckDb stages its sources, and reads the footers of its work files
   */
  public SparkEngine(DuckEngine duckDb) {
    this.duckDb = duckDb;
  }

  @Override
  public String urlPrefix() {
    return "jdbc:hive2:";
  }

  @Override
  public Confinement confinement() {
    return session -> {
      session.execute("set spark.sql.runSQLOnFiles=false");
      session.execute("set spark.sql.thriftServer.incrementalCollect=true");
    };
  }

  @Override
  public Optional<String> faultIn(String url) {
    return SparkUrl.parse(url).isPresent()
        ? Optional.empty()
        : Optional.of(
            "A url for Spark names an Iceberg catalog and a namespace in lower case, other than starloom, stage and archive: jdbc:hive2://HOST:PORT/CATALOG.NAMESPACE.");
  }

  @Override
  public Warehouse open(Project project, Warehouse.Access access, WorkContext context) {
    return new SparkWarehouse(project, ThriftConnections.unpooled(server), locks, duckDb, context)
        .openFor(access);
  }

  @Override
  public HeldWarehouse hold(Project held, WorkContext holder) {
    ThriftConnections pool = ThriftConnections.pooled(server);
    return new HeldWarehouse() {
      @Override
      public Warehouse open(Project project, Warehouse.Access access, WorkContext context) {
        return new SparkWarehouse(project, pool, locks, duckDb, context).openFor(access);
      }

      @Override
      public void close() {
        pool.stopPooling();
      }
    };
  }
}
