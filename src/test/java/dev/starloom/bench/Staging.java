package dev.starloom.bench;

import dev.starloom.engine.Workbench;
import dev.starloom.engine.duckdb.DuckInstance;
import dev.starloom.project.Project;
import dev.starloom.project.ProjectFiles;
import dev.starloom.project.Source;
import dev.starloom.source.Batch;
import dev.starloom.source.ReadRequest;
import dev.starloom.source.SourceMemory;
import dev.starloom.source.Sources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Map;

/** Times the reading and typing of a project's one source into a workbench. */
final class Staging {
  static final int ROUNDS = 3;

  private Staging() {}

  /** The best of a few rounds, in seconds; fails unless it staged all the rows. */
  static double seconds(Path folder, String yaml, long rows) throws IOException {
    Files.writeString(folder.resolve(Project.FILE), "name: bench\n" + yaml);
    Project project = ProjectFiles.read(folder, Map.of());
    Source source = project.definition().sources().values().iterator().next();
    double best = Double.MAX_VALUE;
    try (DuckInstance duckDb = DuckInstance.temporary(project.zone())) {
      for (int round = 0; round < ROUNDS; round++) {
        long start = System.nanoTime();
        try (Workbench workbench = duckDb.newWorkbench();
            Sources sources = new Sources(project, workbench)) {
          Batch batch =
              sources.read(
                  new ReadRequest(
                      source,
                      sources.columnsOf(source),
                      SourceMemory.EMPTY,
                      ReadRequest.Extent.FULL,
                      LocalDateTime.MAX));
          best = Math.min(best, (System.nanoTime() - start) / 1e9);
          if (batch.rowCount() != rows) {
            throw new IllegalStateException(batch.rowCount() + " rows were staged, not " + rows);
          }
        }
      }
    }
    return best;
  }
}
