package dev.starloom.source.format.parquet;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.sql.Relation;
import dev.starloom.project.spec.Source;
import dev.starloom.source.feed.FileColumns;
import dev.starloom.source.format.FileFormat;
import dev.starloom.source.format.FileSurvey;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.typing.RawRows;
import dev.starloom.source.typing.ReadContext;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Parquet files as input. */
public final class ParquetFormat implements FileFormat {

  @Override
  public Source.Format name() {
    return Source.Format.PARQUET;
  }

  @Override
  public List<String> usualEndings() {
    return List.of("parquet");
  }

  @Override
  public List<String> otherEndings() {
    return List.of("pq");
  }

  @Override
  public RawRows read(ReadContext context, List<SourceFile> files, FileColumns columns) {
    return new ParquetRawRows(context, files, columns);
  }

  @Override
  public List<FileSurvey> survey(SourceFile file, ScratchDatabase scratch) throws IOException {
    try (JdbcSession session = scratch.newSession()) {
      Relation rows = ParquetRawRows.rowsOf(List.of(file.unpackedPath(scratch)));
      return List.of(
          FileSurvey.ofColumns(
              file, Map.of(), ParquetRawRows.describing(file, () -> session.describe(rows))));
    }
  }
}
