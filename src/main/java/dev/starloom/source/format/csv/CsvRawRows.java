package dev.starloom.source.format.csv;

import dev.starloom.engine.sql.Relation;
import dev.starloom.source.cluster.ClusterParser;
import dev.starloom.source.cluster.ClusterParser.SharedText;
import dev.starloom.source.cluster.ClusterReadable;
import dev.starloom.source.feed.FileColumns;
import dev.starloom.source.format.RejectedLineText;
import dev.starloom.source.format.TextFile;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.text.CsvLayout;
import dev.starloom.source.text.DelimitedText;
import dev.starloom.source.typing.RawRows;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.source.value.FormatChoice;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** CSV files, each of which is parsed as it is. */
final class CsvRawRows implements RawRows, ClusterReadable {
  private final ReadContext context;
  private final List<DelimitedText> texts = new ArrayList<>();
  private final List<TextFile> textFiles = new ArrayList<>();
  private final List<Map<Integer, String>> folderValues = new ArrayList<>();
  private @Nullable Set<FormatChoice> otherColumnsMarks;

  CsvRawRows(ReadContext context, List<SourceFile> files, FileColumns columns) {
    this.context = context;

    CsvOptions options = CsvOptions.of(context.source());
    CsvLayoutDetector detector = new CsvLayoutDetector(context, options);
    for (SourceFile file : files) {
      try {
        TextFile csv = new TextFile(context, file);
        CsvLayout layout =
            detector.detect(
                csv,
                columns.headerMatcher(file),
                (missed, failure) -> columns.withoutMissing(file, missed, failure));
        textFiles.add(csv);
        columns.recordHeadings(
            file,
            options.hasHeader()
                ? layout.header()
                : columns.headerMatcher().columnsAt(layout.positions()));
        folderValues.add(columns.folderValuesOf(file));

        texts.add(new DelimitedText(file, csv::openText, layout));

      } catch (IOException e) {
        throw file.unreadable(e);
      }
    }
  }

  @Override
  public List<Map<Integer, String>> folderValues() {
    return folderValues;
  }

  @Override
  public List<DelimitedText> texts() {
    return texts;
  }

  @Override
  public Optional<String> whyNotOnCluster() {
    return TextFile.whyNotOnCluster(textFiles);
  }

  @Override
  public Relation parseOn(ClusterParser parser) {
    return parser.parse(
        texts.stream()
            .map(each -> new SharedText(each.file().handle().localPath(), each.layout(), null))
            .toList());
  }

  @Override
  public boolean mayHaveFootnotes() {
    return true;
  }

  @Override
  public List<String> files() {
    return texts.stream().map(each -> each.file().name()).toList();
  }

  @Override
  public boolean prefersDecimalPoint() {
    return texts.stream().allMatch(each -> each.layout().dialect().delimiter().equals(","));
  }

  @Override
  public Set<FormatChoice> decimalMarksOfOtherColumns() {
    if (otherColumnsMarks == null) {
      otherColumnsMarks = UnlistedColumns.decimalMarksIn(texts);
    }
    return otherColumnsMarks;
  }

  @Override
  public Optional<Relation> rawText(Relation rows) {
    return Optional.of(RejectedLineText.of(context, rows, fileNo -> texts.get(fileNo).records()));
  }
}
