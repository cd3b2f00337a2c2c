package dev.starloom.source;

import static java.util.Objects.requireNonNull;

import dev.starloom.project.Failure;
import dev.starloom.project.Project;
import dev.starloom.source.database.SourceDatabase;
import dev.starloom.source.log.ChangeLog;
import dev.starloom.source.log.ChangedKeys;
import dev.starloom.source.typing.Input;
import dev.starloom.source.typing.Job;
import dev.starloom.source.typing.Typed;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Reads all the expected sources of one connection in one snapshot, when the first is asked for.
 */
final class DatabaseReading {
  private final Project project;
  private final SourceDatabase database;
  private final Map<String, ReadRequest> expected = new TreeMap<>();
  private final Map<String, Fetched> fetched = new HashMap<>();
  private final Map<String, Failure> failures = new HashMap<>();

  /** Rows in scratch files, and how to type them. */
  private record Fetched(ReadRequest request, Function<Job, Read> typing) {}

  /** A source whose log has been read to its end. */
  private record Drained(Job job, ChangeLog log, ChangedKeys keys) {}

  DatabaseReading(Project project, String connection) {
    this.project = project;
    this.database =
        new SourceDatabase(
            connection,
            requireNonNull(project.definition().connections().get(connection)),
            project.folder(),
            project.zone());
  }

  SourceDatabase database() {
    return database;
  }

  synchronized void expect(ReadRequest request) {
    expected.put(request.source().name(), request);
  }

  Read read(Job job, ReadRequest request) {
    return fetch(job, request).typing().apply(job);
  }

  private synchronized Fetched fetch(Job job, ReadRequest request) {
    String name = request.source().name();
    Fetched ready = fetched.get(name);
    if (!failures.containsKey(name) && (ready == null || !ready.request().equals(request))) {
      expect(request);
      fetchExpected(job);
    }
    Failure failure = failures.remove(name);
    if (failure != null) {
      throw failure;
    }
    return requireNonNull(fetched.remove(name));
  }

  /** A source that fails is left out, and the others are read again in a new snapshot. */
  private void fetchExpected(Job first) {
    while (!expected.isEmpty()) {
      try (database) {
        fetched.putAll(database.retrying(connection -> fetchAll(connection, first)));
        expected.clear();
      } catch (Failure e) {
        Set<String> failed =
            database
                .blamed()
                .filter(expected::containsKey)
                .map(Set::of)
                .orElseGet(() -> Set.copyOf(expected.keySet()));
        failed.forEach(name -> failures.put(name, e));
        expected.keySet().removeAll(failed);
      }
    }
  }

  private Map<String, Fetched> fetchAll(Connection connection, Job first)
      throws SQLException, IOException {
    Map<String, Drained> logs = new HashMap<>();
    for (ReadRequest request : expected.values()) {
      database.describe(request.source(), connection);
      if (request.source().log()) {
        Job job = Sources.jobOf(project, request, first.workbench(), first.session());
        ChangeLog log = ChangeLog.of(job, database, connection, project);
        logs.put(
            job.source().name(),
            new Drained(job, log, log.drain(request.extent() == ReadRequest.Extent.FULL)));
      }
    }
    database.beginSnapshot(connection);
    Map<String, Fetched> all = new HashMap<>();
    for (ReadRequest request : expected.values()) {
      String name = request.source().name();
      Drained drained = logs.get(name);
      Job job = Sources.jobOf(project, request, first.workbench(), first.session());
      all.put(
          name,
          drained == null
              ? fetchRows(connection, request, job)
              : fetchChanges(connection, request, drained));
    }
    return all;
  }

  private Fetched fetchRows(Connection connection, ReadRequest request, Job job)
      throws SQLException, IOException {
    Input input =
        database.fetch(connection, job, List.of(database.selectionOf(job.source()).since(job)));
    return new Fetched(request, typing -> new Read(Typed.of(typing, input), request.isWhole()));
  }

  private Fetched fetchChanges(Connection connection, ReadRequest request, Drained drained)
      throws SQLException, IOException {
    Job job = drained.job();
    drained.log().requireVisible();
    boolean isWhole =
        drained.keys().needsWholeTable() || request.extent() != ReadRequest.Extent.CHANGES;
    List<String> statements =
        isWhole
            ? List.of(database.selectionOf(job.source()).since(job))
            : drained.keys().statements(database.vendor());
    Input input = database.fetch(connection, job, statements);
    return new Fetched(
        request,
        typing -> {
          typing.memory().putAll(job.memory());
          Typed typed = drained.keys().withDeletes(typing, Typed.of(typing, input));
          return new Read(typed, isWhole, drained.log().acknowledgement());
        });
  }
}
