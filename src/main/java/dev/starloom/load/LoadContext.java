package dev.starloom.load;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.names;

import dev.starloom.engine.CountedRows;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.Failure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What a {@link Target} loads with: the run's transaction, each table's and source's part in the
 * run, and what earlier steps changed.
 */
public final class LoadContext {
  private final Session session;
  private final RunInfo runInfo;
  private final Map<String, TableLoad> tables;
  private final Map<String, SourceDeltas> sources = new HashMap<>();
  private final StepOutputLog outputs;
  private Consumer<Failure> onRefusal =
      refusal -> {
        throw refusal;
      };

  /** The context of a run's first pass over its steps. Both maps go by name. */
  public LoadContext(
      Session session,
      RunInfo runInfo,
      Map<String, TableLoad> tables,
      Map<String, StagedBatch> stagedBatches) {
    this(session, runInfo, new HashMap<>(tables), new StepOutputLog());
    stagedBatches.forEach((name, batch) -> sources.put(name, new SourceDeltas(batch)));
  }

  private LoadContext(
      Session session, RunInfo runInfo, Map<String, TableLoad> tables, StepOutputLog outputs) {
    this.session = session;
    this.runInfo = runInfo;
    this.tables = tables;
    this.outputs = outputs;
  }

  /**
   * The context in which to load a target once more, if steps published something that affects it
   * after a {@link StepOutputLog#position}. It shows only that: no source's rows and no backfill.
   */
  public Optional<LoadContext> missedBy(Target target, int position) {
    StepOutputLog missed = outputs.since(position);
    if (missed.stream().noneMatch(target::isAffectedBy)) {
      return Optional.empty();
    }
    return Optional.of(showingOnly(missed));
  }

  /** A context like that, for work that is done before the steps. Its log starts empty. */
  public LoadContext apart() {
    return showingOnly(new StepOutputLog());
  }

  private LoadContext showingOnly(StepOutputLog shown) {
    Map<String, TableLoad> backfilled = new HashMap<>();
    tables.forEach((name, table) -> backfilled.put(name, table.afterBackfill()));
    return new LoadContext(session, runInfo.asRerun(), backfilled, shown).refusingBy(onRefusal);
  }

  /** This context, for queries in another database. */
  public LoadContext on(Session other) {
    return new LoadContext(other, runInfo, tables, outputs).refusingBy(onRefusal);
  }

  /** Has refusals go to this, as in a run that is taken back anyway, and gives this context. */
  public LoadContext refusingBy(Consumer<Failure> handler) {
    onRefusal = handler;
    return this;
  }

  /** Stops the load for a loss that the user could allow. If it returns, go on as if they had. */
  public void refuse(Failure refusal) {
    onRefusal.accept(refusal);
  }

  public Session session() {
    return session;
  }

  public Dialect dialect() {
    return session.dialect();
  }

  public RunInfo runInfo() {
    return runInfo;
  }

  /** A target's part in this run. One that the run leaves out has nothing to do. */
  public TableLoad table(String name) {
    return tables.computeIfAbsent(name, unused -> TableLoad.outsideRun(TableState.NONE));
  }

  /** What a source sent in this run, which is nothing if it was not read. */
  public SourceDeltas source(String name) {
    return sources.computeIfAbsent(name, unused -> new SourceDeltas(null));
  }

  /** Puts other rows in place of those that a source sent, before its step. */
  public void replaceBatch(String name, StagedBatch batch) {
    sources.put(name, new SourceDeltas(batch));
  }

  public StepOutputLog outputs() {
    return outputs;
  }

  /** Whether a target's table has no rows yet, so that they can go straight in. */
  public boolean isEmpty(String name, Relation rows) {
    return table(name).backfill().isNew() || !session.hasRows(rows);
  }

  /** Inserts rows into a target's table under new surrogate keys, which go in the column named. */
  public long insertNumbered(
      String name, Table table, String keyColumn, List<String> columns, Relation rows) {
    CountedRows numbered = session.numbered(Relations.project(rows, columns), List.of());
    if (numbered.isEmpty()) {
      return 0;
    }
    long lastKey = table(name).state().lastSurrogateKey();
    long inserted =
        session.write(
            new Statement.Insert(
                table,
                Relations.plus(List.of(keyColumn), columns),
                query(
                    "select %s + %s, %s from %s as n",
                    lastKey, Markers.NUMBER, names(columns), numbered)));
    table(name).useKeysUpTo(lastKey + inserted);
    return inserted;
  }
}
