package dev.starloom.source.format.workbook;

import dev.starloom.engine.ScratchDatabase;
import dev.starloom.project.spec.Source;
import dev.starloom.source.feed.FileColumns;
import dev.starloom.source.format.FileFormat;
import dev.starloom.source.format.FileSurvey;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.typing.RawRows;
import dev.starloom.source.typing.ReadContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Excel workbooks. The endings of kinds that cannot be read are claimed too, so that the error says
 * so.
 */
public final class WorkbookFormat implements FileFormat {

  @Override
  public Source.Format name() {
    return Source.Format.XLSX;
  }

  @Override
  public List<String> usualEndings() {
    return List.of("xlsx", "xlsm", "xls");
  }

  @Override
  public List<String> otherEndings() {
    return List.of("xlsb", "ods");
  }

  @Override
  public RawRows read(ReadContext context, List<SourceFile> files, FileColumns columns) {
    return new WorkbookRawRows(context, files, columns);
  }

  @Override
  public Set<String> ownSettings() {
    return Set.of("range");
  }

  @Override
  public List<FileSurvey> survey(SourceFile file, ScratchDatabase scratch) throws IOException {
    List<String> sheets;
    try (Workbook book = Workbook.open(scratch, file)) {
      sheets = book.sheets();
    }
    List<FileSurvey> tables = new ArrayList<>();
    for (String sheet : sheets) {
      List<List<String>> rows = new ArrayList<>();
      try (Workbook book = Workbook.open(scratch, file)) {
        book.read(
            sheet,
            (number, cells) ->
                SheetTable.isBlank(cells)
                    || (rows.add(SheetTable.asText(cells, book))
                        && rows.size() < FileSurvey.ROWS_SEEN));
      }
      FileSurvey.ofRows(file, rows, Map.of("sheet", sheet)).ifPresent(tables::add);
    }
    return tables;
  }
}
