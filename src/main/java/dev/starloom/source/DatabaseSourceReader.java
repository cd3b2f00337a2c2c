package dev.starloom.source;

import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Cancellation;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.project.Project;
import dev.starloom.source.database.SourceDatabase;
import dev.starloom.source.database.SourceQuery;
import dev.starloom.source.log.ChangeLog;
import dev.starloom.source.log.ChangedKeys;
import dev.starloom.source.state.CursorLimit;
import dev.starloom.source.state.Watermark;
import dev.starloom.source.typing.RawRows;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.source.typing.RowTyping;
import dev.starloom.source.typing.TypedRows;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Reads all the expected sources of one connection in one snapshot, when the first is asked for.
 */
final class DatabaseSourceReader {
  private final Project project;
  private final SourceDatabase database;
  private final ChangeLog.Use logUse;
  private final Map<String, ReadRequest> expected = new TreeMap<>();
  private final Map<String, FetchedSource> fetched = new HashMap<>();
  private final Map<String, Failure> failures = new HashMap<>();

  /** Rows in scratch files, and how to type them. */
  private record FetchedSource(ReadRequest request, Function<ReadContext, SourceBatch> typing) {}

  /** A source whose log has been read to its end. */
  private record DrainedLog(ReadContext context, ChangeLog log, ChangedKeys keys) {}

  DatabaseSourceReader(
      Project project, String connection, Cancellation cancellation, ChangeLog.Use logUse) {
    this.logUse = logUse;
    this.project = project;
    this.database =
        new SourceDatabase(
            connection,
            requireNonNull(project.definition().connections().get(connection)),
            project.folder(),
            project.zone(),
            cancellation);
  }

  SourceDatabase database() {
    return database;
  }

  synchronized void expect(ReadRequest request) {
    expected.put(request.source().name(), request);
  }

  SourceBatch read(ReadContext context, ReadRequest request) {
    return fetch(context, request).typing().apply(context);
  }

  private synchronized FetchedSource fetch(ReadContext context, ReadRequest request) {
    String name = request.source().name();
    FetchedSource ready = fetched.get(name);
    if (!failures.containsKey(name) && (ready == null || !ready.request().equals(request))) {
      expect(request);
      fetchExpected(context);
    }
    Failure failure = failures.remove(name);
    if (failure != null) {
      throw failure;
    }
    return requireNonNull(fetched.remove(name));
  }

  /** A source that fails is left out, and the others are read again in a new snapshot. */
  private void fetchExpected(ReadContext first) {
    while (!expected.isEmpty()) {
      try (database) {
        fetched.putAll(database.retrying(connection -> fetchAll(connection, first)));
        expected.clear();
      } catch (Failure e) {
        Set<String> failed =
            database
                .failedSource()
                .filter(expected::containsKey)
                .map(Set::of)
                .orElseGet(() -> Set.copyOf(expected.keySet()));
        failed.forEach(name -> failures.put(name, e));
        expected.keySet().removeAll(failed);
      }
    }
  }

  private Map<String, FetchedSource> fetchAll(Connection connection, ReadContext first)
      throws SQLException, IOException {
    Map<String, DrainedLog> logs = new HashMap<>();
    Map<String, CursorLimit> limits = new HashMap<>();
    for (ReadRequest request : expected.values()) {
      database
          .describe(request.source(), connection)
          .cursorLimit(connection)
          .ifPresent(limit -> limits.put(request.source().name(), limit));
      if (request.followsLog()) {
        ReadContext context =
            SourceReader.contextOf(project, request, first.scratch(), first.session());
        ChangeLog log = ChangeLog.of(context, database, connection, project);
        logs.put(
            context.source().name(),
            new DrainedLog(
                context, log, log.drain(request.extent() == ReadRequest.Extent.FULL, logUse)));
      }
    }
    database.beginSnapshot(connection);
    Map<String, FetchedSource> all = new HashMap<>();
    for (ReadRequest request : expected.values()) {
      String name = request.source().name();
      DrainedLog drained = logs.get(name);
      ReadContext context =
          SourceReader.contextOf(project, request, first.scratch(), first.session());
      all.put(
          name,
          drained == null
              ? fetchRows(connection, request, context, Optional.ofNullable(limits.get(name)))
              : fetchChanges(connection, request, drained));
    }
    return all;
  }

  private FetchedSource fetchRows(
      Connection connection, ReadRequest request, ReadContext context, Optional<CursorLimit> limit)
      throws SQLException, IOException {
    if (request.extent() != ReadRequest.Extent.FULL
        && limit.filter(now -> Watermark.isUndoneBy(now, context.state())).isPresent()) {
      database.describe(request.source(), connection);
      throw Failure.of(
          ErrorCode.CURSOR_WENT_BACK,
          request.source().name()
              + " has lost its place: its database has been restored or replaced. Run with --full"
              + " to read it whole. Nothing was changed.");
    }
    SourceQuery query = database.queryOf(context.source());
    RangeFilter range = request.range();
    List<String> statements =
        range == null
            ? query.sinceWatermark(context)
            : query.within(context, range.column(), range.from(), range.until(), range.otherKeys());
    RawRows rawRows = database.fetch(connection, context, statements);
    boolean isWhole = range != null && !query.canFilter(context, range.column());
    SourceBatch.Absence absence =
        range == null
            ? request.absence()
            : isWhole ? SourceBatch.Absence.MEANS_DELETED : SourceBatch.Absence.MEANS_NOTHING;
    return new FetchedSource(
        request,
        typing -> {
          Watermark.limitTo(limit, typing.state());
          return SourceBatch.of(typing, RowTyping.type(typing, rawRows), absence);
        });
  }

  private FetchedSource fetchChanges(Connection connection, ReadRequest request, DrainedLog drained)
      throws SQLException, IOException {
    ReadContext context = drained.context();
    drained.log().requireVisible();
    boolean isWhole =
        drained.keys().needsWholeTable() || request.extent() != ReadRequest.Extent.CHANGES;
    List<String> statements =
        isWhole
            ? database.queryOf(context.source()).sinceWatermark(context)
            : drained.log().statements();
    RawRows rawRows = database.fetch(connection, context, statements);
    return new FetchedSource(
        request,
        typing -> {
          typing.state().putAll(context.state());
          TypedRows typed = drained.keys().withDeletes(typing, RowTyping.type(typing, rawRows));
          return SourceBatch.of(
                  typing,
                  typed,
                  isWhole ? SourceBatch.Absence.MEANS_DELETED : SourceBatch.Absence.MEANS_NOTHING)
              .withNotes(drained.keys().notes())
              .withAfterCommit(drained.log().acknowledgement());
        });
  }
}
