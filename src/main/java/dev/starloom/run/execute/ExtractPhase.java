package dev.starloom.run.execute;

import static dev.starloom.engine.sql.Query.query;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.CountedRows;
import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.Warehouse;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Words;
import dev.starloom.load.AbsentRows;
import dev.starloom.load.Relations;
import dev.starloom.load.ReloadedRange;
import dev.starloom.load.StagedBatch;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.plan.Plan;
import dev.starloom.project.Project;
import dev.starloom.project.spec.ReadQueue;
import dev.starloom.project.spec.Source;
import dev.starloom.project.spec.SourceKind;
import dev.starloom.run.Progress;
import dev.starloom.run.erase.ReadErasure;
import dev.starloom.source.ReadRequest;
import dev.starloom.source.SkipStrategy;
import dev.starloom.source.SourceBatch;
import dev.starloom.source.SourceReader;
import dev.starloom.source.database.SourceQuery;
import dev.starloom.source.state.SourceState;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The first phase of a run: reads the sources in parallel, and bulk-loads their rows into the
 * warehouse.
 */
public record ExtractPhase(
    Project project,
    Warehouse warehouse,
    ScratchDatabase scratch,
    SourceReader sourceReader,
    Progress progress) {
  /** Each file read uses every core anyway; more at once helps only while databases answer. */
  private static final int AT_ONCE = 4;

  private static final int REJECTS_SHOWN = 5;

  /**
   * How one read ended: with a batch, a failure, or both if it had too many rejects.
   *
   * @param rejects in the warehouse, ready to be logged
   */
  public record Outcome(
      @Nullable SourceBatch batch,
      @Nullable StagedBatch stagedBatch,
      @Nullable Table rejects,
      @Nullable Failure failure,
      long millis) {}

  /**
   * Reads every source. The rows of those that suit a direct load may be left in the scratch
   * database.
   */
  public Map<String, Outcome> readAll(
      Plan plan, LocalDateTime asOf, Predicate<Plan.SourceRead> suitsDirectLoad) {
    List<Plan.SourceRead> reads = plan.collatedKeys().adapt(plan.reads());
    sourceReader.announceReads(reads.stream().map(read -> requestOf(read, asOf)).toList());
    Map<String, ReadErasure> erasures = ReadErasure.allOf(plan, warehouse.session(), scratch);
    Map<Optional<ReadQueue>, ExecutorService> queues = new HashMap<>();
    Function<Source, ExecutorService> threadsFor =
        source ->
            queues.computeIfAbsent(
                project.queueOf(source),
                queue ->
                    Executors.newFixedThreadPool(
                        queue.map(ReadQueue::concurrency).orElse(AT_ONCE)));
    try {
      Map<String, Future<Outcome>> pending = new LinkedHashMap<>();
      reads.forEach(
          read ->
              pending.put(
                  read.source().name(),
                  threadsFor
                      .apply(read.source().source())
                      .submit(
                          () ->
                              read(
                                  read,
                                  asOf,
                                  erasures.get(read.source().name()),
                                  suitsDirectLoad))));
      Map<String, Outcome> outcomes = new LinkedHashMap<>();
      for (Map.Entry<String, Future<Outcome>> each : pending.entrySet()) {
        outcomes.put(each.getKey(), each.getValue().get());
      }
      scratch.context().cancellation().check();
      return outcomes;
    } catch (ExecutionException e) {
      throw Failure.of(requireNonNull(e.getCause()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Failure.of(ErrorCode.CANCELLED, "The run was cancelled. Nothing was changed.")
          .causedBy(e);
    } finally {
      queues.values().forEach(ExecutorService::shutdownNow);
    }
  }

  private ReadRequest requestOf(Plan.SourceRead read, LocalDateTime asOf) {
    SourceTarget target = read.source();

    return new ReadRequest(
        target.source(),
        target.columns(),
        read.state(),
        read.extent(),
        asOf,
        project.definition().dataVault().loadsKeysFrom(target.name()),
        read.skipStrategy(),
        read.filter());
  }

  private Outcome read(
      Plan.SourceRead read,
      LocalDateTime asOf,
      @Nullable ReadErasure erasure,
      Predicate<Plan.SourceRead> suitsDirectLoad) {
    Source source = read.source().source();
    String activity = "read " + source.name();
    Stopwatch watch = new Stopwatch();
    progress.started(activity);
    try {
      // A cluster would bring the erased values into the warehouse.
      SourceBatch batch =
          withMovedRows(
              read,
              asOf,
              sourceReader.read(requestOf(read, asOf), erasure == null ? warehouse : null));
      if (erasure != null) {
        erasure.apply(batch, scratch);
      }
      boolean isAccepted =
          source.rejectLimit().allows(batch.typed().rejected(), batch.typed().rowsRead());
      Outcome outcome =
          new Outcome(
              batch,
              isAccepted ? stage(batch, read, suitsDirectLoad) : null,
              bulkLoadIfAny(batch.typed().rejects()),
              isAccepted ? null : tooManyRejects(source, batch),
              watch.millis());
      progress.finished(
          activity,
          Words.count(batch.typed().rowsRead(), "row")
              + (batch.typed().rejected() > 0 ? ", " + batch.typed().rejected() + " rejected" : ""),
          outcome.millis());
      return outcome;
    } catch (Failure e) {
      progress.finished(activity, "failed", watch.millis());
      return new Outcome(null, null, null, e, watch.millis());
    }
  }

  /**
   * A stored row that a database no longer has in a backfill's range may only have another date
   * now. If there are such rows, the range is read again together with them, in one snapshot.
   */
  private SourceBatch withMovedRows(Plan.SourceRead read, LocalDateTime asOf, SourceBatch batch) {
    ReloadedRange range = read.range();
    Source source = read.source().source();
    List<String> key = source.key();
    if (range == null
        || range.stored().isEmpty()
        || key.isEmpty()
        || !(source.kind() instanceof SourceKind.FromDatabase)
        || batch.absence() == SourceBatch.Absence.MEANS_DELETED) {
      return batch;
    }
    List<List<Object>> missing;
    synchronized (warehouse) {
      Relation keys =
          Relations.notMatching(
              Relations.distinct(Relations.union(range.storedKeys(key)), key),
              bulkLoad(keysOf(batch, key)),
              key);
      missing =
          warehouse
              .session()
              .rows(query("select * from %s as k limit %s", keys, SourceQuery.MOST_KEYS))
              .stream()
              .map(
                  row ->
                      IntStream.range(0, key.size())
                          .mapToObj(i -> requireNonNull(row.get(i)))
                          .toList())
              .toList();
    }
    return missing.isEmpty()
        ? batch
        : sourceReader.read(
            requestOf(read, asOf).within(requireNonNull(read.filter()).plus(missing)));
  }

  /** The rest of the rows may yet have values that were erased. */
  private Table keysOf(SourceBatch batch, List<String> key) {
    try (JdbcSession session = scratch.newSession()) {
      return scratch.store(session, "keys", Relations.project(batch.typed().table(), key));
    }
  }

  private StagedBatch stage(
      SourceBatch batch, Plan.SourceRead read, Predicate<Plan.SourceRead> suitsDirectLoad) {
    if (read.skipStrategy() instanceof SkipStrategy.WithBaseline strategy && batch.wasSkipped()) {
      return StagedBatch.restOf(
          new AbsentRows.UnchangedFiles(strategy.baseline(), batch.typed().rowsRead()),
          new CountedRows(batch.typed().table(), 0),
          0);
    }
    Optional<StagedBatch> changed =
        read.skipStrategy() instanceof SkipStrategy.UnchangedRows strategy
            ? ChangedRows.of(strategy, read.source(), batch, warehouse, scratch)
                .map(rows -> stageChanged(batch, strategy.baseline(), rows))
            : Optional.empty();
    return changed.orElseGet(() -> stageAll(batch, read, suitsDirectLoad));
  }

  private StagedBatch stageChanged(SourceBatch batch, String baseline, ChangedRows changed) {
    return StagedBatch.restOf(
        new AbsentRows.UnchangedRows(
            baseline, batch.typed().rowCount() - changed.rowCount(), bulkLoad(changed.keys())),
        new CountedRows(bulkLoad(changed.rows()), changed.rowCount()),
        batch.typed().rejected());
  }

  private StagedBatch stageAll(
      SourceBatch batch, Plan.SourceRead read, Predicate<Plan.SourceRead> suitsDirectLoad) {
    boolean staysInScratch =
        warehouse.importer().isPresent()
            && batch.typed().rowCount() >= ChangedRows.FEWEST_ROWS
            && batch.feed().repeated().isEmpty()
            && suitsDirectLoad.test(read);
    boolean isThere = batch.isInWarehouse();
    boolean isWhole =
        read.extent() != ReadRequest.Extent.CHANGES || !read.source().source().isDelta();
    return new StagedBatch(
        new CountedRows(
            isThere || staysInScratch ? batch.typed().table() : bulkLoad(batch.typed().table()),
            batch.typed().rowCount()),
        absentRowsOf(batch, read),
        isWhole && read.holdsHistory(),
        batch.typed().rejected(),
        batch.feed(),
        isThere
            ? batch.typed().duplicates().corrected()
            : bulkLoadIfAny(batch.typed().duplicates().corrected()),
        previousReadOf(read.state(), batch.state()),
        staysInScratch
            ? () -> new ScratchTransfer(warehouse, scratch, scratch.newSession())
            : null);
  }

  private AbsentRows absentRowsOf(SourceBatch batch, Plan.SourceRead read) {
    if (read.range() != null) {
      return new AbsentRows.GoneFromRange(
          read.range(),
          bulkLoadIfAny(batch.typed().rejectedKeys()),
          batch.typed().hasUnreadableKey());
    }
    return batch.isComplete()
        ? new AbsentRows.Deleted(bulkLoadIfAny(batch.typed().rejectedKeys()))
        : AbsentRows.UNKNOWN;
  }

  private static StagedBatch.PreviousRead previousReadOf(SourceState before, SourceState after) {
    long same = after.rejectsSharedWith(before);
    return new StagedBatch.PreviousRead(
        before.lastRowCount(), same, before.rejectsSharedWith(before) - same);
  }

  private Table bulkLoad(Table table) {
    synchronized (warehouse) {
      return warehouse.bulkLoad(scratch, table);
    }
  }

  private @Nullable Table bulkLoadIfAny(@Nullable Table table) {
    return table == null ? null : bulkLoad(table);
  }

  private Failure tooManyRejects(Source source, SourceBatch batch) {
    try (JdbcSession session = scratch.newSession()) {
      String examples =
          session
              .rows(
                  query(
                      "select concat_ws(':', file, coalesce(cell, cast(line as text))), reason from"
                          + " %s order by file, line limit %s",
                      requireNonNull(batch.typed().rejects()), REJECTS_SHOWN))
              .stream()
              .map(row -> "  " + (row.text(0).isEmpty() ? "" : row.text(0) + "  ") + row.text(1))
              .collect(joining("\n"));
      return Failure.of(
          ErrorCode.TOO_MANY_REJECTS,
          source.name()
              + " has "
              + batch.typed().rejected()
              + " rejected of "
              + batch.typed().rowsRead()
              + " rows, and max_rejects is "
              + source.rejectLimit()
              + ":\n"
              + examples
              + "\n`starloom rejects` lists them all. Mend the rows, or raise max_rejects.");
    }
  }
}
