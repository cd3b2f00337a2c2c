package dev.starloom.source;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.Session;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.sql.FeedFiles;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Query;
import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.WallClock;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.project.Project;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.spec.Api;
import dev.starloom.project.spec.Source;
import dev.starloom.project.spec.SourceKind;
import dev.starloom.source.database.CollationProbe;
import dev.starloom.source.database.SourceDatabase;
import dev.starloom.source.feed.FeedOrder;
import dev.starloom.source.feed.FileLedger;
import dev.starloom.source.feed.FileListing;
import dev.starloom.source.log.ChangeLog;
import dev.starloom.source.mend.MendedRejects;
import dev.starloom.source.remote.Remotes;
import dev.starloom.source.state.SourceGap;
import dev.starloom.source.state.SourceState;
import dev.starloom.source.state.Watermark;
import dev.starloom.source.store.FetchedFile;
import dev.starloom.source.store.FilePattern;
import dev.starloom.source.store.FileStore;
import dev.starloom.source.store.ZipStore;
import dev.starloom.source.typing.InexactTimes;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.type.Collation;
import dev.starloom.type.Column;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Reads a project's sources, for one command. Safe for several threads. */
public final class SourceReader implements AutoCloseable {
  private final Project project;
  private final ScratchDatabase scratch;
  private final Remotes remotes;
  private final Map<String, DatabaseSourceReader> databases = new ConcurrentHashMap<>();

  private final Map<String, Path> mendedFiles = new ConcurrentHashMap<>();
  private final Map<String, Failure> leftOut = new ConcurrentHashMap<>();

  /** What {@link #gapOf} has listed, so that the read takes the very files that the plan judged. */
  private final Map<String, FileListing> listings = new ConcurrentHashMap<>();

  private @Nullable Map<String, List<Map<String, String>>> givenRows;
  private FileStore fileStore;
  private ChangeLog.Use logUse = ChangeLog.Use.FOLLOW;

  public SourceReader(Project project, ScratchDatabase scratch) {
    this.remotes =
        new Remotes(
            project.folder(),
            project.definition()::remoteOf,
            scratch,
            FetchedFile.Storage.of(project.definition().sources().values()));
    this.fileStore = remotes;
    this.project = project;
    this.scratch = scratch;
  }

  /** The source's columns: as declared, or as its database reports them. */
  public List<Column> columnsOf(Source source) {
    throwIfLeftOut(source);
    try {
      List<Column> columns =
          source.columns().isEmpty() && source.kind() instanceof SourceKind.FromDatabase from
              ? databaseOf(from).database().queryOf(source).columns()
              : source.declaredColumns();
      SourceSettingChecks.check(project, source, columns, scratch);
      return columns;
    } catch (Failure e) {
      throw e.reworded(project.secrets()::hide);
    }
  }

  /** Asks a source's database how it compares a text column. */
  public Collation probe(
      Source source, String column, JdbcSession.JdbcCall<CollationProbe, Collation> question) {
    if (givenRows != null) {
      return Collation.EXACT;
    }
    SourceDatabase database = databaseOf((SourceKind.FromDatabase) source.kind()).database();
    return database.retrying(
        connection -> {
          CollationProbe probe = database.describe(source, connection).probeOf(column, connection);
          return probe == null ? Collation.EXACT : question.on(probe);
        });
  }

  /** What reading everything would not bring back of the rows that earlier runs loaded. */
  public Optional<SourceGap> gapOf(Source source, SourceState state) {
    if (!source.isUntrackedDelta() || givenRows != null) {
      return Optional.empty();
    }
    if (source.kind() instanceof SourceKind.FromFiles files) {
      FileListing listing =
          FileListing.of(
              source,
              state,
              storeOf(source, state).list(files.pattern()),
              new WallClock(project.zone()));
      listings.put(source.name(), listing);
      return listing.gap();
    }
    return Optional.of(
        new SourceGap(
            "its " + (source.api() == null ? "database" : "API") + " gives only the latest changes",
            Set.of()));
  }

  /** Has a source's reads take the rows of a mended export instead. */
  public void useMendedRows(Source source, Path mended) {
    mendedFiles.put(source.name(), mended);
  }

  /** Has a source fail from now on, without being asked. */
  public void failReadsOf(Source source, Failure why) {
    leftOut.put(source.name(), why);
  }

  public void resumeReadsOf(Source source) {
    leftOut.remove(source.name());
  }

  private void throwIfLeftOut(Source source) {
    Failure why = leftOut.get(source.name());
    if (why != null) {
      throw why;
    }
  }

  /**
   * Has every read take these rows, by source, or else none. No file or database is then reached,
   * provided that the sources declare their columns.
   */
  public void useGivenRows(Map<String, List<Map<String, String>>> rows) {
    givenRows = rows;
  }

  /** Has the sources' files come from this store. Call it first. */
  public void useFiles(FileStore store) {
    fileStore = store;
  }

  /** For a run that is taken back: no read may set up a replication slot. Call it first. */
  public void leaveLogsAlone() {
    logUse = ChangeLog.Use.PEEK;
  }

  /** Announces the reads to come, so that those of one connection share a snapshot. */
  public void announceReads(Collection<ReadRequest> requests) {
    for (ReadRequest request : requests) {
      if (request.source().kind() instanceof SourceKind.FromDatabase from
          && !leftOut.containsKey(request.source().name())
          && givenRows == null
          && !mendedFiles.containsKey(request.source().name())) {
        databaseOf(from).expect(request);
      }
    }
  }

  /** Reads and types one source. The caller compares the rejects with {@code max_rejects}. */
  public SourceBatch read(ReadRequest request) {
    return read(request, null);
  }

  /** The same for a load into this warehouse, whose cluster may read large files itself. */
  public SourceBatch read(ReadRequest request, @Nullable Warehouse warehouse) {
    Source source = request.source();
    throwIfLeftOut(source);
    try (JdbcSession session = scratch.newSession()) {
      ReadContext context = contextOf(project, request, scratch, session);
      Path mended = mendedFiles.get(source.name());
      if (mended != null) {
        return readMended(context, request, mended);
      }
      SourceBatch batch = readByKind(context, request, warehouse);
      if (request.range() == null && mayLackHigherRows(context, batch)) {
        return read(request.ofEverything(), warehouse);
      }
      if (request.range() != null) {
        Map<String, String> state = new TreeMap<>(request.state().entries());
        ExtractFingerprint.forget(state);
        return batch.withState(new SourceState(state));
      }
      if (warehouse != null && batch.isInWarehouse()) {
        synchronized (warehouse) {
          advanceWatermark(context, warehouse.session(), batch, request);
        }
      } else {
        advanceWatermark(context, session, batch, request);
      }
      ReadStatistics.record(context, batch.typed());
      MaskSecret.record(context);
      return batch;
    } catch (Failure e) {
      throw e.reworded(project.secrets()::hide);
    }
  }

  /**
   * Whether a row without a cursor may lose, under {@code keep_latest}, to one below the watermark,
   * for which an API, a procedure or a query that filters itself cannot be asked by key.
   */
  private boolean mayLackHigherRows(ReadContext context, SourceBatch batch) {
    Source source = context.source();
    String cursor = source.cursor();
    if (cursor == null
        || context.since() == null
        || source.keepLatest().isEmpty()
        || source.ranksApartFromCursor()
        || !filtersItself(context, cursor)) {
      return false;
    }
    String isLive = source.hasDeleteEvents() ? " and not " + Markers.DELETED : "";
    return context
        .session()
        .hasRows(
            Query.query(
                "select 1 from %s where %s is null%s",
                batch.typed().table(), Sql.quote(cursor), isLive));
  }

  private boolean filtersItself(ReadContext context, String cursor) {
    Source source = context.source();
    if (givenRows == null && source.kind() instanceof SourceKind.FromDatabase from) {
      return databaseOf(from).database().queryOf(source).filtersItself(context, cursor);
    }
    Api api = source.api();
    return api != null && api.watermark() != null;
  }

  private SourceBatch readByKind(
      ReadContext context, ReadRequest request, @Nullable Warehouse warehouse) {
    if (givenRows != null) {
      return GivenRows.read(
          context, request, givenRows.getOrDefault(request.source().name(), List.of()));
    }
    SourceKind kind = request.source().kind();
    if (kind instanceof SourceKind.FromDatabase from) {
      return databaseOf(from).read(context, request);
    }
    if (kind instanceof SourceKind.FromApi from) {
      return new ApiSourceReader(context, request)
          .read(from.api(), remotes.clientOf(RemoteUrl.of(from.api().url())));
    }
    return new FileSourceReader(
            context,
            request,
            (SourceKind.FromFiles) kind,
            storeOf(request.source(), request.state()),
            new ClusterReader(project, warehouse))
        .read(listings.remove(request.source().name()));
  }

  private FileStore storeOf(Source source, SourceState state) {
    FileStore store =
        new ZipStore(
            fileStore, scratch, () -> new FileLedger(source, state.entries()).knownFiles());
    return project.definition().seesMaskedText(source) ? new MaskedFiles(source, store) : store;
  }

  private static void advanceWatermark(
      ReadContext context, Session session, SourceBatch batch, ReadRequest request) {
    Watermark.of(context.source(), context.columns(), context.state(), context.clock())
        .ifPresent(mark -> mark.advance(session, batch.typed().table(), request.asOf()));
  }

  private static SourceBatch readMended(ReadContext context, ReadRequest request, Path file) {
    if (request.extent() != ReadRequest.Extent.CHANGES) {
      throw Failure.of(
          ErrorCode.CANNOT_MEND,
          "Mended rows are added to loaded tables, but those of "
              + context.source().name()
              + " are yet to be filled. Run first: mend the source itself, or raise max_rejects.");
    }
    ExtractFingerprint.forget(context.state());
    Source source = context.source();
    FeedFiles feed =
        source.tracksFiles() && source.kind() instanceof SourceKind.FromFiles files
            ? new FeedFiles(
                FeedOrder.of(
                    source,
                    new FilePattern(files.pattern()),
                    new FileLedger(source, context.state()),
                    context.clock()),
                List.of(),
                List.of(),
                List.of())
            : FeedFiles.NONE;
    ReadContext withFeed = context.withFiles(Map.of(), feed);
    return SourceBatch.of(
        withFeed, MendedRejects.read(withFeed, file), SourceBatch.Absence.MEANS_NOTHING);
  }

  static ReadContext contextOf(
      Project project, ReadRequest request, ScratchDatabase scratch, JdbcSession session) {
    WallClock clock = new WallClock(project.zone());
    Map<String, String> state = new TreeMap<>(request.state().entries());
    Watermark.forgetIfStale(request.source(), project.definition(), state);
    Object since =
        request.extent() == ReadRequest.Extent.CHANGES
            ? Watermark.of(request.source(), request.columns(), state, clock)
                .flatMap(Watermark::lowerBound)
                .orElse(null)
            : null;
    return new ReadContext(
        request.source(),
        request.columns(),
        state,
        since,
        request.keepsCorrected(),
        scratch,
        session,
        clock,
        new InexactTimes(),
        Map.of(),
        FeedFiles.NONE,
        MaskSecret.maskingOf(project, request.source()));
  }

  private DatabaseSourceReader databaseOf(SourceKind.FromDatabase from) {
    return databases.computeIfAbsent(
        from.connection(),
        name -> new DatabaseSourceReader(project, name, scratch.context().cancellation(), logUse));
  }

  @Override
  public void close() {
    databases.values().forEach(each -> each.database().close());
    remotes.close();
  }
}
