package dev.starloom.init;

import static dev.starloom.engine.Query.query;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.Row;
import dev.starloom.engine.Session;
import dev.starloom.engine.Table;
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
record Trial(Path folder, Workbench workbench, Session session) {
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

  /** Sets the source's max_rejects to what a read of it had. */
  void allowRejects(DraftSource source, Batch batch) {
    Table rejects = batch.rejects();
    source.settings.remove("max_rejects");
    source.notes.removeIf(note -> note.startsWith("max_rejects"));
    if (rejects != null) {
      Row first =
          session
              .first(query("select line, reason from %s order by file, line", rejects))
              .orElseThrow();
      source.settings.put("max_rejects", Long.toString(batch.rejected()));
      source.notes.add(
          "max_rejects lets through today's "
              + batch.rejected()
              + " bad rows, such as line "
              + first.text(0)
              + ": "
              + first.text(1)
              + ". `starloom rejects` lists them.");
    }
  }
}
