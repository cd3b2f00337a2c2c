package dev.starloom.source;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.Workbench;
import dev.starloom.project.Column;
import dev.starloom.project.Failure;
import dev.starloom.project.Project;
import dev.starloom.project.Source;
import dev.starloom.source.file.FileFinder;
import dev.starloom.source.file.FileLedger;
import dev.starloom.source.typing.Job;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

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
    List<Column> columns =
        source.columns().entrySet().stream()
            .map(each -> new Column(each.getKey(), each.getValue()))
            .toList();
    SourceChecks.check(project, source, columns, workbench);
    return columns;
  }

  /**
   * Why reading everything would not bring back all the rows that earlier runs loaded, such as a
   * feed's file that has since been overwritten; empty if it would.
   */
  public Optional<String> whyIncomplete(Source source, SourceMemory memory) {
    String pattern = source.file();
    return pattern != null && source.isFeed()
        ? new FileLedger(source, memory.entries())
            .whyIncomplete(FileFinder.find(project.folder(), pattern))
        : Optional.empty();
  }

  /** Reads and types one source. The caller compares the rejects with {@code max_rejects}. */
  public Batch read(ReadRequest request) {
    Source source = request.source();
    Map<String, String> memory = new TreeMap<>(request.memory().entries());
    Optional<Watermark> watermark = Watermark.of(source, request.columns(), memory);
    Object since =
        request.extent() == ReadRequest.Extent.CHANGES
            ? watermark.flatMap(Watermark::bound).orElse(null)
            : null;
    try (JdbcSession session = workbench.newSession()) {
      Job job = new Job(source, request.columns(), memory, since, workbench, session);
      Read read = FileReading.read(job, project.folder(), request);
      watermark.ifPresent(mark -> mark.advance(session, read.typed().rows(), request.asOf()));
      return read.asBatch(memory);
    } catch (Failure e) {
      throw e.reworded(project.secrets()::hide);
    }
  }

  @Override
  public void close() {}
}
