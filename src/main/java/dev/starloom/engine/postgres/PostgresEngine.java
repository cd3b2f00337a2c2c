package dev.starloom.engine.postgres;

import dev.starloom.engine.Confinement;
import dev.starloom.engine.Engine;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.WorkContext;
import dev.starloom.engine.duckdb.DuckEngine;
import dev.starloom.project.Project;

/**
 * PostgreSQL as a warehouse.
 *
 * @param duckDb stages its sources
 */
public record PostgresEngine(DuckEngine duckDb) implements Engine {
  @Override
  public String urlPrefix() {
    return "jdbc:postgresql:";
  }

  @Override
  public Confinement confinement() {
    return new PostgresConfinement();
  }

  @Override
  public Warehouse open(Project project, Warehouse.Access access, WorkContext context) {
    return PostgresWarehouse.open(project, access, duckDb, context);
  }
}
