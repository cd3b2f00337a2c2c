package dev.starloom.init;

import static dev.starloom.engine.sql.Query.query;

import dev.starloom.engine.Row;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.Words;
import dev.starloom.source.typing.TypedRows;

/** Lets a source's bad rows through, unless they more likely show a wrong guess. */
final class RejectAllowance {
  private static final int ALWAYS_FEW = 3;
  private static final int ROWS_PER_MISFIT = 20;

  private RejectAllowance() {}

  static void settle(DraftSource source, Session session, DraftLog log) {
    TypedRows read = source.read();
    Table rejects = read.rejects();
    if (rejects == null) {
      return;
    }
    // Of a row that is not split into the right fields, no one column is at fault.
    Row found =
        session.onlyRow(
            query(
                """
                select first(coalesce(file || ':' || line || ', where ', '') || reason order by file, line),
                  count_if(misfit), count_if(misfit and contains(raw, '"') and not contains(reason, 'JSON')
                    and (contains(reason, 'quote') or contains(raw, chr(10)) or contains(raw, '\\"')))
                from (select *, regexp_matches(reason, 'fields? where|closing quote') as misfit from %s)
                """,
                rejects));
    String rows = Words.count(read.rejected(), "bad row");
    String example = "such as " + found.text(0) + ".";
    long misfits = found.number(1);
    if (found.number(2) > 0 || misfits > Math.max(ALWAYS_FEW, read.rowsRead() / ROWS_PER_MISFIT)) {
      log.warn(
          source,
          "No quoting that was tried fits, so a run stops at "
              + rows
              + ", "
              + example
              + " Set quote, escape or delimiter, or mend the file.");
      return;
    }
    source.settings.put("max_rejects", read.rejected());
    source.notes.add(
        "max_rejects lets through today's " + rows + ". `starloom rejects` lists them.");
    log.leaveOut(source.origin(), rows + ", " + example);
  }
}
