package dev.starloom.source.format.csv;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.project.spec.Source;
import dev.starloom.source.feed.FileColumns;
import dev.starloom.source.feed.FileMatch;
import dev.starloom.source.format.FileFormat;
import dev.starloom.source.format.FileSurvey;
import dev.starloom.source.format.FinalLineEndCheck;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.text.CsvDialect;
import dev.starloom.source.text.CsvTokenizer;
import dev.starloom.source.typing.RawRows;
import dev.starloom.source.typing.ReadContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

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
    try (JdbcSession session = scratch.newSession()) {
      return survey(file, CsvLayoutDetector.sniffedDelimiter(scratch, session, file.open()))
          .stream()
          .toList();
    }
  }

  private static Optional<FileSurvey> survey(SourceFile file, String delimiter) throws IOException {
    List<List<String>> rows = new ArrayList<>();
    try (CsvTokenizer records =
        new CsvTokenizer(file, file.open(), CsvOptions.NONE.dialect(delimiter, "\""))) {
      while (rows.size() < FileSurvey.ROWS_SEEN && records.next()) {
        records.requireUtf8();
        rows.add(records.fields());
      }
    }
    Map<Integer, Long> widths =
        rows.stream()
            .collect(Collectors.groupingBy(List::size, TreeMap::new, Collectors.counting()));
    int usual =
        widths.keySet().stream()
            .max(
                Comparator.<Integer>comparingLong(widths::get)
                    .thenComparing(Comparator.naturalOrder()))
            .orElse(0);
    rows.removeIf(row -> row.size() != usual);
    return FileSurvey.ofRows(
        file,
        rows,
        CsvDialect.USUAL_DELIMITERS.contains(delimiter)
            ? Map.of()
            : Map.of("delimiter", delimiter));
  }
}
