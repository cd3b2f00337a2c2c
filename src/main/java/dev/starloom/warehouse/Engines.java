package dev.starloom.warehouse;

import dev.starloom.engine.Engine;
import dev.starloom.engine.duckdb.DuckEngine;
import dev.starloom.engine.postgres.PostgresEngine;
import dev.starloom.engine.spark.SparkEngine;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Findings;
import dev.starloom.error.Problems;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Publication;
import java.util.List;
import java.util.Optional;

/** The list of engines that can hold a warehouse. A new one is added here and nowhere else. */
public final class Engines {
  private final DuckEngine duckDb = new DuckEngine();
  private final List<Engine> all =
      List.of(duckDb, new PostgresEngine(duckDb), new SparkEngine(duckDb));

  DuckEngine duckDb() {
    return duckDb;
  }

  /** The engine of a project that has passed {@link #check}. */
  Engine of(Project project) {
    return find(project).orElseThrow();
  }

  private Optional<Engine> find(Project project) {
    return all.stream().filter(engine -> engine.accepts(project.warehouse().url())).findFirst();
  }

  boolean isEmbedded(Project project) {
    return duckDb.accepts(project.warehouse().url());
  }

  /** Reports a URL that names no engine, and settings that its engine has no use for. */
  public void check(Project project, Problems problems) {
    find(project)
        .map(engine -> engine.faultIn(project.warehouse().url()))
        .orElseGet(() -> Optional.of("A warehouse's url starts with " + prefixes() + "."))
        .ifPresent(
            fault ->
                problems.add(ErrorCode.BAD_VALUE, project.place().at("warehouse", "url"), fault));
    Publication copies = project.definition().publish();
    new Findings("publish", project.place().at("publish"), problems)
        .require(
            isEmbedded(project)
                || find(project).isEmpty()
                || copies == null
                || (copies.duckdb() == null && copies.parquet() == null),
            "publish",
            "is for an embedded warehouse; BI tools read a database server directly. In an"
                + " environment, `publish: {}` turns it off.");
  }

  private String prefixes() {
    List<String> prefixes = all.stream().map(Engine::urlPrefix).toList();
    int last = prefixes.size() - 1;
    return String.join(", ", prefixes.subList(0, last)) + " or " + prefixes.get(last);
  }
}
