package dev.starloom.source.typing;

import dev.starloom.engine.FeedFiles;
import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.Markers;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Statement;
import dev.starloom.engine.Table;
import dev.starloom.engine.Workbench;
import dev.starloom.project.Column;
import dev.starloom.project.Source;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One read of one source.
 *
 * @param memory the source's memory, which the read brings up to date
 * @param since rows whose cursor is below this date, timestamp or number are skipped
 * @param keepsCorrected whether rows that a feed's later file corrects are wanted too
 * @param labels what each file's rows are marked with, by the file's name
 */
public record Job(
    Source source,
    List<Column> columns,
    Map<String, String> memory,
    @Nullable Object since,
    boolean keepsCorrected,
    Workbench workbench,
    JdbcSession session,
    Instants instants,
    Map<String, String> labels,
    FeedFiles feed) {

  public List<String> names() {
    return Column.namesOf(columns);
  }

  public Job withColumns(List<Column> others) {
    return new Job(
        source, others, memory, since, keepsCorrected, workbench, session, instants, labels, feed);
  }

  public Job withFiles(Map<String, String> otherLabels, FeedFiles files) {
    return new Job(
        source,
        columns,
        memory,
        since,
        keepsCorrected,
        workbench,
        session,
        instants,
        otherLabels,
        files);
  }

  /** The same read, of all rows, for what must leave the source's memory alone. */
  public Job withMemory(Map<String, String> other) {
    return new Job(
        source, columns, other, null, keepsCorrected, workbench, session, instants, labels, feed);
  }

  public String labelOf(String file) {
    return labels.getOrDefault(file, file);
  }

  List<String> labelsOf(List<String> files) {
    return files.stream().map(this::labelOf).toList();
  }

  public Table store(String label, Relation rows) {
    return workbench.store(session, label, rows);
  }

  /** Names rows that are cheap to read again. They have {@link Markers#NUMBER}, which it hides. */
  Table view(Relation rows) {
    Table view = workbench.newTable(Workbench.VIEW);
    Table numbered = Workbench.numbered(view);
    session.execute(
        "create view %s as %s; create view %s as select * exclude (%s) from %1$s"
            .formatted(numbered, rows.select(), view, Markers.NUMBER));
    return view;
  }

  public void drop(Table table) {
    if (!Workbench.isView(table)) {
      session.execute(new Statement.DropTable(table));
    }
  }

  public Path scratchFile(String ending) {
    return scratchFile(workbench, ending);
  }

  public static Path scratchFile(Workbench workbench, String ending) {
    return workbench.scratch().resolve(workbench.newTable("read").name() + ending);
  }
}
