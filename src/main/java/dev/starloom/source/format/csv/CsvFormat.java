package dev.starloom.source.format.csv;

import dev.starloom.engine.ScratchDatabase;
import dev.starloom.project.spec.Source;
import dev.starloom.source.feed.FileColumns;
import dev.starloom.source.feed.FileMatch;
import dev.starloom.source.format.FileFormat;
import dev.starloom.source.format.FileSurvey;
import dev.starloom.source.format.FinalLineEndCheck;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.typing.RawRows;
import dev.starloom.source.typing.ReadContext;
import java.io.IOException;
import java.util.List;

/** Delimited text. */
public final class CsvFormat implements FileFormat {

  @Override
  public Source.Format name() {
    return Source.Format.CSV;
  }

  @Override
  public List<String> usualEndings() {
    return List.of("csv", "tsv");
  }

  @Override
  public RawRows read(ReadContext context, List<SourceFile> files, FileColumns columns) {
    return new CsvRawRows(context, files, columns);
  }

  @Override
  public void requireComplete(ReadContext context, List<FileMatch> files) {
    new FinalLineEndCheck(context.source(), context.state()).check(files);
  }

  @Override
  public List<FileSurvey> survey(SourceFile file, ScratchDatabase scratch) throws IOException {
    CsvSample sample = CsvSample.of(file, scratch);
    return FileSurvey.ofRows(file, sample.rows(), sample.settings()).stream().toList();
  }
}
