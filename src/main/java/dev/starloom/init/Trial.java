package dev.starloom.init;

import static java.util.Objects.requireNonNull;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.Workbench;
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

/** Reads a drafted source as a run would, to see what it holds and whether the draft fits. */
record Trial(Path folder, Workbench workbench) {
  Batch read(DraftSource draft) {
    Yaml yaml = new Yaml().line(0, "name: trial").line(0, "sources:");
    draft.writeTo(yaml);
    try {
      Files.writeString(workbench.scratch().resolve(Project.FILE), yaml.toString());
    } catch (IOException e) {
      throw JdbcSession.failure(e);
    }
    Project written = ProjectFiles.read(workbench.scratch(), Map.of());
    Project project =
        new Project(
            folder, written.definition(), written.place(), written.secrets(), written.origin());
    Source source = requireNonNull(project.definition().sources().get(draft.name));
    try (Sources sources = new Sources(project, workbench)) {
      return sources.read(
          new ReadRequest(
              source,
              source.declaredColumns(),
              SourceMemory.EMPTY,
              ReadRequest.Extent.FULL,
              LocalDateTime.MAX));
    }
  }
}
