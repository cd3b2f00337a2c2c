package dev.starloom.source;

import dev.starloom.engine.Workbench;
import dev.starloom.project.Column;
import dev.starloom.project.Project;
import dev.starloom.project.Source;
import java.util.List;
import java.util.Optional;

/** The way in to a project's sources, for one command. Safe for several threads. */
public final class Sources implements AutoCloseable {
  private final Project project;
  private final Workbench workbench;

  public Sources(Project project, Workbench workbench) {
    this.project = project;
    this.workbench = workbench;
  }

  /** The source's columns: as declared, or as its database reports them. */
  public List<Column> columnsOf(Source source) {
    return source.columns().entrySet().stream()
        .map(each -> new Column(each.getKey(), each.getValue()))
        .toList();
  }

  /**
   * Why reading everything would not bring back all the rows that earlier runs loaded, such as a
   * feed's file that has since been overwritten; empty if it would.
   */
  public Optional<String> whyIncomplete(Source source, SourceMemory memory) {
    throw new UnsupportedOperationException();
  }

  /** Reads and types one source. The caller compares the rejects with {@code max_rejects}. */
  public Batch read(ReadRequest request) {
    throw new UnsupportedOperationException(project + " " + workbench);
  }

  @Override
  public void close() {}
}
