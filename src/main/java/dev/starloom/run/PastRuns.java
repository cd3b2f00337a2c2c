package dev.starloom.run;

import static dev.starloom.engine.Query.query;

import dev.starloom.engine.Row;
import dev.starloom.engine.Session;
import dev.starloom.plan.StoredFormat;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;

/**
 * What a new run must know of the log.
 *
 * @param isLastOpen whether the last never ended; each run closes any such entry before its own
 * @param lastCommitted the time of the last run that committed anything
 */
record PastRuns(long lastId, boolean isLastOpen, Optional<RunTime> lastCommitted) {
  static final PastRuns NONE = new PastRuns(0, false, Optional.empty());
  private static final String IS_COMMITTED = "status in ('succeeded', 'partial')";

  static PastRuns read(Session session) {
    return last(session, "true")
        .map(
            last ->
                new PastRuns(
                    last.number(0),
                    last.text(1).equals(RunLog.RUNNING),
                    (last.isTrue(2) ? Optional.of(last) : last(session, IS_COMMITTED))
                        .map(PastRuns::timeOf)))
        .orElse(NONE);
  }

  private static Optional<Row> last(Session session, String condition) {
    return session.first(
        query(
            "select run_id, status, %s as is_committed, as_of_utc, as_of, timezone from %s where %s order by run_id desc",
            IS_COMMITTED, StoredFormat.RUNS, condition));
  }

  private static RunTime timeOf(Row run) {
    return new RunTime(
        run.time(3).orElseThrow().toInstant(ZoneOffset.UTC),
        run.time(4).orElseThrow(),
        ZoneId.of(run.text(5)),
        false);
  }
}
