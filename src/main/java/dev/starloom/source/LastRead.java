package dev.starloom.source;

import static dev.starloom.engine.Query.query;

import dev.starloom.engine.Row;
import dev.starloom.engine.Table;
import dev.starloom.source.typing.Job;
import dev.starloom.source.typing.Typed;
import java.util.List;
import java.util.Map;

/** Notes what a read was like, for the next one to be judged by. */
final class LastRead {
  /** Rejects beyond this many are not told apart, and so are all new each time. */
  private static final int MOST_REJECTS = 20_000;

  private LastRead() {}

  static void note(Job job, Typed typed) {
    Map<String, String> memory = job.memory();
    if (typed.rejected() > 0) {
      memory.put(SourceMemory.HAD_REJECTS, "true");
    }
    memory.remove(SourceMemory.REJECTS);
    if (job.source().isDelta()) {
      memory.remove(SourceMemory.ROWS);
      return;
    }
    if (typed.rowCount() > 0 || typed.read() == 0) {
      memory.put(SourceMemory.ROWS, String.valueOf(typed.rowCount()));
    }
    Table rejects = typed.rejects();
    if (rejects != null && job.source().key().isEmpty() && typed.rejected() <= MOST_REJECTS) {
      List<Row> digests =
          job.session()
              .rows(
                  query(
                      "select left(md5(coalesce(raw, cells, '')), 12) from %s order by 1",
                      rejects));
      memory.put(
          SourceMemory.REJECTS,
          SourceMemory.join(digests.stream().map(row -> row.text(0)).toList()));
    }
  }
}
