package dev.starloom.source.file;

import static dev.starloom.engine.Query.query;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.Relation;
import dev.starloom.source.typing.Input;
import dev.starloom.source.typing.Job;
import dev.starloom.source.typing.Spool;
import java.io.IOException;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** Fetches the text of rejected rows from their files, so that no other row's is ever stored. */
final class RawText {
  private RawText() {}

  /** Opens a file, by its number, as it was read. */
  interface Opener {
    CsvRecords open(int fileNo) throws IOException;
  }

  static Relation of(Job job, Relation rows, Opener opener) {
    Map<Integer, BitSet> lines = new TreeMap<>();
    job.session().stream(
        query("select %s, %s from %s", Input.FILE_NO, Input.LINE, rows),
        row ->
            lines
                .computeIfAbsent((int) row.number(0), file -> new BitSet())
                .set(Math.toIntExact(row.number(1))));
    try (Spool spool = new Spool(job.scratchFile(".csv"))) {
      for (Map.Entry<Integer, BitSet> file : lines.entrySet()) {
        try (CsvRecords records = opener.open(file.getKey())) {
          BitSet wanted = file.getValue();
          for (int line = wanted.nextSetBit(0); line >= 0; line = wanted.nextSetBit(line + 1)) {
            records.skipToLine(line);
            if (records.next()) {
              add(spool, file.getKey(), line, records);
            }
          }
        }
      }
      return rowsOf(spool);
    } catch (IOException e) {
      throw JdbcSession.failure(e);
    }
  }

  static void add(Spool spool, int fileNo, long line, CsvRecords record) throws IOException {
    spool.number(fileNo);
    spool.number(line);
    spool.text(record.raw());
    spool.endRow();
  }

  static Relation rowsOf(Spool spool) {
    Map<String, String> columns = new LinkedHashMap<>();
    columns.put(Input.FILE_NO, "int");
    columns.put(Input.LINE, "bigint");
    columns.put("__raw", "varchar");
    return spool.rows(columns);
  }
}
