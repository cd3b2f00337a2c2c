package dev.starloom.source;

import static java.util.Objects.requireNonNull;

import dev.starloom.project.Failure;
import dev.starloom.source.database.SourceDatabase;
import dev.starloom.source.typing.Input;
import dev.starloom.source.typing.Job;
import dev.starloom.source.typing.Typed;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads all the expected sources of one connection in one snapshot, when the first is asked for.
 */
final class DatabaseReading {
  private final SourceDatabase database;
  private final Map<String, ReadRequest> expected = new TreeMap<>();
  private final Map<String, Fetched> fetched = new HashMap<>();
  private final Set<String> unreachable = new HashSet<>();
  private @Nullable Failure failure;

  /** Rows in scratch files, yet to be typed. */
  private record Fetched(ReadRequest request, Input input) {}

  DatabaseReading(SourceDatabase database) {
    this.database = database;
  }

  SourceDatabase database() {
    return database;
  }

  synchronized void expect(ReadRequest request) {
    expected.put(request.source().name(), request);
  }

  Read read(Job job, ReadRequest request) {
    Fetched rows = fetch(job, request);
    return new Read(Typed.of(job, rows.input()), request.isWhole());
  }

  private synchronized Fetched fetch(Job job, ReadRequest request) {
    String name = request.source().name();
    if (failure != null && unreachable.remove(name)) {
      throw failure;
    }
    Fetched ready = fetched.remove(name);
    if (ready != null && ready.request().equals(request)) {
      return ready;
    }
    expect(request);
    try {
      expected.values().forEach(each -> database.selectionOf(each.source()));
      fetched.putAll(database.retrying(connection -> fetchExpected(connection, job)));
      return requireNonNull(fetched.remove(name));
    } catch (Failure e) {
      failure = e;
      expected.keySet().stream().filter(other -> !other.equals(name)).forEach(unreachable::add);
      throw e;
    } finally {
      expected.clear();
      database.close();
    }
  }

  private Map<String, Fetched> fetchExpected(Connection connection, Job first)
      throws SQLException, IOException {
    Map<String, Fetched> all = new HashMap<>();
    database.beginSnapshot(connection);
    for (ReadRequest request : expected.values()) {
      Job job = Sources.jobOf(request, first.workbench(), first.session());
      List<String> statements = List.of(database.selectionOf(job.source()).since(job));
      all.put(
          job.source().name(), new Fetched(request, database.fetch(connection, job, statements)));
    }
    return all;
  }
}
