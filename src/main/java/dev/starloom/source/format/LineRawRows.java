package dev.starloom.source.format;

import dev.starloom.engine.sql.Relation;
import dev.starloom.source.cluster.ClusterParser;
import dev.starloom.source.cluster.ClusterParser.SharedText;
import dev.starloom.source.cluster.ClusterReadable;
import dev.starloom.source.cluster.LineDecoder;
import dev.starloom.source.feed.FileColumns;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.text.CsvLayout;
import dev.starloom.source.text.CsvTokenizer;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.source.typing.RowSpool;
import dev.starloom.source.typing.SpooledRawRows;
import dev.starloom.source.value.CellKind;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Files that are not CSV, but have one row on each line. */
public class LineRawRows extends SpooledRawRows implements ClusterReadable {
  private final List<TextFile> files = new ArrayList<>();
  private final List<Decoding> decodings = new ArrayList<>();
  private final FileColumns columns;
  private final Function<ColumnType, CellKind> kinds;

  /**
   * How one file is read.
   *
   * @param finish records the file's headings once all its lines are decoded, or fails
   */
  public record Decoding(LineDecoder decoder, Consumer<FileColumns> finish) {}

  /** Works out how to read a file, by a look at its first lines. */
  public interface Detector {
    Decoding detect(TextFile file) throws IOException;
  }

  public LineRawRows(
      ReadContext context,
      List<SourceFile> found,
      FileColumns columns,
      Function<ColumnType, CellKind> kinds,
      Detector detector) {
    super(context);
    this.columns = columns;
    this.kinds = kinds;
    for (SourceFile file : found) {
      TextFile text = new TextFile(context, file);
      files.add(text);
      try {
        decodings.add(detector.detect(text));
      } catch (IOException e) {
        throw file.unreadable(e);
      }
    }
  }

  @Override
  public List<String> files() {
    return files.stream().map(each -> each.file().name()).toList();
  }

  @Override
  public List<Map<Integer, String>> folderValues() {
    return files.stream().map(each -> columns.folderValuesOf(each.file())).toList();
  }

  @Override
  public CellKind cellKindOf(String column) {
    return kinds.apply(Column.find(context.columns(), column).orElseThrow().type());
  }

  @Override
  protected void copyTo(RowSpool rows) {
    for (int i = 0; i < files.size(); i++) {
      try (CsvTokenizer lines = files.get(i).openLines()) {
        decodings.get(i).decoder().copy(files.get(i).file(), i, lines, rows);
        decodings.get(i).finish().accept(columns);
      } catch (IOException e) {
        throw files.get(i).file().unreadable(e);
      }
    }
  }

  @Override
  public Optional<String> whyNotOnCluster() {
    return TextFile.whyNotOnCluster(files);
  }

  @Override
  public Relation parseOn(ClusterParser parser) {
    CsvLayout lines = CsvLayout.headless(TextFile.WHOLE_LINES, 0, List.of(0), 1);
    Relation rows =
        parser.parse(
            IntStream.range(0, files.size())
                .mapToObj(
                    i ->
                        new SharedText(
                            files.get(i).file().handle().localPath(),
                            lines,
                            decodings.get(i).decoder()))
                .toList());
    decodings.forEach(each -> each.finish().accept(columns));
    return rows;
  }

  @Override
  public Optional<Relation> rawText(Relation rows) {
    return Optional.of(RejectedLineText.of(context, rows, fileNo -> files.get(fileNo).openLines()));
  }
}
