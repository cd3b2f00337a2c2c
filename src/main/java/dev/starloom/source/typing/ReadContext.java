package dev.starloom.source.typing;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.sql.FeedFiles;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Table;
import dev.starloom.engine.sql.WallClock;
import dev.starloom.project.spec.Source;
import dev.starloom.source.value.Masking;
import dev.starloom.type.Column;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What all the steps of one read of one source share.
 *
 * @param state the source's state, which the read brings up to date
 * @param since rows whose cursor is below this date, timestamp or number are skipped
 * @param keepsCorrected whether rows that a feed's later file corrects are wanted too
 * @param labels what each file's rows are marked with, by the file's name
 */
public record ReadContext(
    Source source,
    List<Column> columns,
    Map<String, String> state,
    @Nullable Object since,
    boolean keepsCorrected,
    ScratchDatabase scratch,
    JdbcSession session,
    WallClock clock,
    InexactTimes inexactTimes,
    Map<String, String> labels,
    FeedFiles feed,
    Masking masking) {

  public List<String> columnNames() {
    return Column.namesOf(columns);
  }

  public ReadContext withColumns(List<Column> others) {
    return new ReadContext(
        source,
        others,
        state,
        since,
        keepsCorrected,
        scratch,
        session,
        clock,
        inexactTimes,
        labels,
        feed,
        masking);
  }

  public ReadContext withFiles(Map<String, String> otherLabels, FeedFiles files) {
    return new ReadContext(
        source,
        columns,
        state,
        since,
        keepsCorrected,
        scratch,
        session,
        clock,
        inexactTimes,
        otherLabels,
        files,
        masking);
  }

  /** The same read, of all rows, for what must leave the source's state alone. */
  public ReadContext withState(Map<String, String> other) {
    return new ReadContext(
        source,
        columns,
        other,
        null,
        keepsCorrected,
        scratch,
        session,
        clock,
        inexactTimes,
        labels,
        feed,
        masking);
  }

  public String labelOf(String file) {
    return labels.getOrDefault(file, file);
  }

  public List<String> labelsOf(List<String> files) {
    return files.stream().map(this::labelOf).toList();
  }

  public Table store(String label, Relation rows) {
    return scratch.store(session, label, rows);
  }

  /** Names rows that are cheap to read again. They have {@link Markers#NUMBER}, which it hides. */
  public Table view(Relation rows) {
    Table view = scratch.newTable(ScratchDatabase.VIEW);
    Table numbered = ScratchDatabase.numbered(view);
    session.execute(
        "create view %s as %s; create view %s as select * exclude (%s) from %1$s"
            .formatted(numbered, rows.select(), view, Markers.NUMBER));
    return view;
  }

  public Path scratchFile(String ending) {
    return scratch.newScratchFile(ending);
  }
}
