package dev.starloom.load.collation;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.names;

import dev.starloom.engine.CountedRows;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.FeedFiles;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.RowPrecedence;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.load.AbsentRows;
import dev.starloom.load.DataChecks;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Relations;
import dev.starloom.load.StagedBatch;
import dev.starloom.load.StepMetrics;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.type.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives the rows that a source has just sent the stored spellings of one key. */
record BatchRespelling(
    LoadContext context, SourceTarget source, CollatedKey key, Variants variants) {
  private static final String PLACE = "__place";

  /** The keys that a batch names without having their rows. */
  static @Nullable Relation otherKeysOf(StagedBatch batch) {
    if (batch.absentRows() instanceof AbsentRows.UnchangedRows skipped) {
      return skipped.changedKeys();
    }
    if (batch.absentRows() instanceof AbsentRows.GoneFromRange gone) {
      return gone.exceptKeys();
    }
    return batch.absentRows() instanceof AbsentRows.Deleted deleted ? deleted.exceptKeys() : null;
  }

  StagedBatch apply(StagedBatch batch) {
    List<String> columns = key.columnsOf(source.name());
    List<String> inKey = columns.stream().filter(source.source().key()::contains).toList();
    CountedRows rows = batch.rows();
    if (!rows.isEmpty() && hasVariants(rows.rows(), columns)) {
      boolean mayRepeat = !inKey.isEmpty() && hasVariants(rows.rows(), inKey);
      rows = new CountedRows(respelt(rows.rows(), columns), rows.count());
      rows = mayRepeat ? onePerKey(rows, batch.feed()) : rows;
    }
    AbsentRows absent = batch.absentRows();
    Relation otherKeys = otherKeysOf(batch);
    if (otherKeys != null && !inKey.isEmpty()) {
      Relation keys = Relations.distinct(respelt(otherKeys, inKey), source.source().key());
      if (absent instanceof AbsentRows.UnchangedRows skipped) {
        absent = new AbsentRows.UnchangedRows(skipped.baseline(), skipped.count(), keys);
      } else if (absent instanceof AbsentRows.GoneFromRange gone) {
        absent = new AbsentRows.GoneFromRange(gone.range(), keys, gone.hasUnreadableKey());
      } else {
        absent = new AbsentRows.Deleted(keys);
      }
    }
    return new StagedBatch(
        rows,
        absent,
        batch.holdsHistory(),
        batch.rejected(),
        batch.feed(),
        batch.corrected() == null ? null : respelt(batch.corrected(), columns),
        batch.previousRead(),
        batch.scratch());
  }

  private boolean hasVariants(Relation rows, List<String> columns) {
    return context
        .session()
        .hasRows(Relations.whereOuter(rows, variants.areIn(Relations.OUTER, columns)));
  }

  private Relation respelt(Relation rows, List<String> columns) {
    return variants.appliedTo(rows, Column.namesOf(context.session().describe(rows)), columns);
  }

  /**
   * Rows that now share a key are treated as the read treats any such rows, except that a row
   * outweighs the delete of its former spelling.
   */
  private CountedRows onePerKey(CountedRows rows, FeedFiles feed) {
    Session session = context.session();
    List<String> rowKey = source.rowKey();
    CountedRows repeated =
        session.materialize("repeated", DataChecks.repeatedKeys(rows.rows(), rowKey));
    if (repeated.isEmpty()) {
      return rows;
    }
    Relation rivals = Relations.matching(rows.rows(), repeated.rows(), rowKey);
    List<String> columns = Column.namesOf(session.describe(rivals));
    RowPrecedence precedence = source.precedenceIn(context.dialect());
    if (source.source().tracksFiles()) {
      rivals =
          Relations.where(feed.withLatestMarked(rivals, rowKey, precedence), FeedFiles.IS_LATEST);
    } else if (!precedence.columns().isEmpty()) {
      rivals =
          query(
              "select %s from (select *, %s as %s from %s as r) as r where %3$s = 1",
              names(columns), precedence.placeAmong(rowKey), PLACE, rivals);
    }
    String isDeleted = source.source().hasDeleteEvents() ? Markers.DELETED : "false";
    requireAgreement(Relations.where(rivals, "not " + isDeleted));
    Relation chosen =
        query(
            "select %s from (select *, row_number() over (partition by %s order by case when %s then 1 else 0 end) as %s from %s as r) as r where %4$s = 1",
            names(columns), names(rowKey), isDeleted, PLACE, rivals);
    CountedRows kept =
        session.materialize(
            "rows",
            Relations.union(
                List.of(Relations.notMatching(rows.rows(), repeated.rows(), rowKey), chosen)));
    context
        .table(source.name())
        .metrics()
        .add(
            StepMetrics.RowOutcome.MERGED,
            rows.count() - kept.count(),
            "row merged with another spelling of its key");
    return kept;
  }

  private void requireAgreement(Relation rivals) {
    List<String> rowKey = source.rowKey();
    Relation distinct = Relations.distinct(rivals, Relations.plus(rowKey, source.columnNames()));
    context
        .session()
        .first(DataChecks.repeatedKeys(distinct, rowKey))
        .ifPresent(
            row -> {
              throw Failure.of(
                  ErrorCode.CONFLICTING_KEY,
                  "%s has %d different rows for %s, spelt in ways that the database of %s takes for one key. Mend the rows."
                      .formatted(
                          source.name(),
                          row.number(rowKey.size()),
                          row.describe(source.source().key()),
                          key.owner()));
            });
  }
}
