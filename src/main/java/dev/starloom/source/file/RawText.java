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

  /** Takes the text of the row at a line. */
  interface Sink {
    void accept(long line, String text) throws IOException;
  }

  /** Finds the rows at some lines of one file. */
  interface Finder {
    void find(int fileNo, BitSet lines, Sink sink) throws IOException;
  }

  static Relation of(Job job, Relation rows, Finder finder) {
    Map<Integer, BitSet> lines = new TreeMap<>();
    job.session().stream(
        query("select %s, %s from %s", Input.FILE_NO, Input.LINE, rows),
        row ->
            lines
                .computeIfAbsent((int) row.number(0), file -> new BitSet())
                .set(Math.toIntExact(row.number(1))));
    try (Spool spool = new Spool(job.scratchFile(".csv"))) {
      for (Map.Entry<Integer, BitSet> file : lines.entrySet()) {
        finder.find(
            file.getKey(),
            file.getValue(),
            (line, text) -> {
              spool.number(file.getKey());
              spool.number(line);
              spool.text(text);
              spool.endRow();
            });
      }
      Map<String, String> columns = new LinkedHashMap<>();
      columns.put(Input.FILE_NO, "int");
      columns.put(Input.LINE, "bigint");
      columns.put("__raw", "varchar");
      return spool.rows(columns);
    } catch (IOException e) {
      throw JdbcSession.failure(e);
    }
  }
}
