package dev.starloom.init;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.names;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.sql.Relation;
import dev.starloom.init.profile.TableProfile;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Database;
import dev.starloom.project.spec.Source;
import dev.starloom.projectfile.ProjectFiles;
import dev.starloom.source.ReadRequest;
import dev.starloom.source.SourceReader;
import dev.starloom.source.state.SourceState;
import dev.starloom.source.store.FileStore;
import dev.starloom.source.typing.TypedRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a drafted source as a run would, to see what it holds and whether the draft fits.
 *
 * @param folder where a database's file is found from
 * @param files shared by all reads, so that a remote one is fetched once
 */
record TrialReader(
    Path folder,
    FileStore files,
    @Nullable Database database,
    ScratchDatabase scratch,
    JdbcSession session) {
  /** How many rows are profiled, and how many are fetched from a database's table. */
  static final int SAMPLE_ROWS = 100_000;

  TypedRows read(DraftSource draft) {
    Project project = projectOf(draft);
    Source source = requireNonNull(project.definition().sources().get(draft.name));
    try (SourceReader sourceReader = new SourceReader(project, scratch)) {
      sourceReader.useFiles(files);
      return sourceReader
          .read(
              new ReadRequest(
                  source,
                  source.declaredColumns(),
                  SourceState.EMPTY,
                  ReadRequest.Extent.FULL,
                  LocalDateTime.MAX))
          .typed();
    }
  }

  /** Makes a read the one that the draft goes by. */
  void keep(DraftSource draft, TypedRows read) {
    String columns = names(draft.columns.keySet());
    Relation sample = query("select %s from %s", columns, read.table());
    if (read.rowCount() > SAMPLE_ROWS) {
      // By hash, so that it is the same each time, and a sorted file is sampled evenly.
      sample =
          query(
              "from %s where hash(%s) %% %s = 0",
              sample, columns, read.rowCount() / SAMPLE_ROWS + 1);
    }
    draft.keep(
        read, new TableProfile(session, scratch.store(session, "sample", sample), draft.columns));
  }

  private Project projectOf(DraftSource draft) {
    Map<String, Object> settings = draft.readSettings();
    if (draft.sampleQuery != null) {
      settings.remove("table");
      settings.put("query", draft.sampleQuery);
    }
    settings.putAll(YamlWriter.settings("key", draft.key, "columns", draft.typeNames()));
    YamlWriter yaml = new YamlWriter().line(0, "name: trial");
    yaml.block(0, "sources", Map.of(draft.name, settings));

    // As variables, so that no secret is written to the scratch folder.
    Map<String, String> variables = new HashMap<>();
    if (database != null) {
      variables.put("url", database.url());
      if (database.user() != null) {
        variables.put("user", database.user());
      }
      if (database.password() != null) {
        variables.put("password", database.password());
      }
      Map<String, Object> connection = new HashMap<>();
      variables.keySet().forEach(name -> connection.put(name, new YamlWriter.Variable(name)));
      yaml.block(0, "connections", Map.of(DatabaseDraft.CONNECTION, connection));
    }
    Project written = parse(yaml, scratch.scratch(), variables);
    return new Project(
        folder, written.definition(), written.place(), written.secrets(), written.origin());
  }

  /** Reads a project as a run would, by way of a scratch folder. */
  static Project parse(YamlWriter yaml, Path scratch, Map<String, String> variables) {
    try {
      Files.writeString(scratch.resolve(Project.FILE), yaml.toString());
    } catch (IOException e) {
      throw JdbcSession.failure(e);
    }
    return ProjectFiles.read(scratch, variables);
  }
}
