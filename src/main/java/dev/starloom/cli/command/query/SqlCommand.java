package dev.starloom.cli.command.query;

import dev.starloom.cli.command.ProjectCommand;
import dev.starloom.cli.command.TimeoutOption;
import dev.starloom.cube.Cubes;
import dev.starloom.cubesql.CubeSql;
import dev.starloom.engine.RowSink;
import dev.starloom.run.log.WarehouseQueries;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(description = "Ask the warehouse one read-only query.")
public final class SqlCommand extends ProjectCommand {
  @Parameters(
      paramLabel = "QUERY",
      description = "SQL, in the warehouse's dialect; on schema cube, in PostgreSQL's.")
  private String query = "";

  @Mixin private final TimeoutOption timeout = new TimeoutOption();

  @Override
  public boolean onlyReads() {
    return true;
  }

  @Override
  public int perform() {
    try (CubeSql cubeSql = new CubeSql(warehouses(), project().zone())) {
      if (cubeSql.readsCubes(query)) {
        printRows(sink -> askCubes(cubeSql, sink));
      } else {
        printRows(sink -> new WarehouseQueries(warehouses(), project()).runUserSql(query, sink));
      }
    }
    return DONE;
  }

  private void askCubes(CubeSql cubeSql, RowSink sink) {
    try (Cubes cubes = new Cubes(warehouses(), this::project)) {
      cubes.read(
          timeout.duration(),
          reader -> {
            cubeSql.run(reader, query, List.of(), sink);
            return sink;
          });
    }
  }
}
