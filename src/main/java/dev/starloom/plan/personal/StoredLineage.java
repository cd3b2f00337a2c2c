package dev.starloom.plan.personal;

import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.Session;
import dev.starloom.load.Target;
import dev.starloom.load.lineage.ColumnGraph;
import dev.starloom.load.schema.Field;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.plan.resolve.ProjectResolver;
import dev.starloom.project.Project;
import dev.starloom.source.SourceReader;
import java.util.List;

/** Lineage by column, for those who have no plan. */
public final class StoredLineage {
  private StoredLineage() {}

  public static ColumnGraph of(
      Project project, Session session, ScratchDatabase scratch, Catalog catalog) {
    return ColumnGraph.of(targetsOf(project, session, scratch, catalog), scratch);
  }

  /** It asks a source's database for its columns only if the warehouse has never loaded it. */
  public static List<Target> targetsOf(
      Project project, Session session, ScratchDatabase scratch, Catalog catalog) {
    try (SourceReader reader = new SourceReader(project, scratch)) {
      ProjectResolver.KnownSchema stored =
          source ->
              source.columns().isEmpty()
                  ? catalog
                      .entry(source.name())
                      .map(entry -> Field.columnsOf(entry.sourceColumns()))
                      .orElseGet(() -> reader.columnsOf(source))
                  : source.declaredColumns();
      return ProjectResolver.resolve(project, session, scratch, stored);
    }
  }
}
