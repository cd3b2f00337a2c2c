package dev.starloom.source.format.workbook;

import dev.starloom.engine.ScratchDatabase;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.source.store.SourceFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A workbook whose sheets are streamed. */
interface Workbook extends AutoCloseable {
  /** Takes rows in order. */
  interface RowHandler {
    /** Whether to go on; {@code cells} are by column, and valid only during the call. */
    boolean take(int rowNumber, List<@Nullable SheetCell> cells) throws IOException;

    /** Takes each area of merged cells. They are stored after the rows, so to stop misses them. */
    default void takeMerged(CellRange area) throws IOException {}
  }

  /** By content, since a name's ending often lies. */
  static Workbook open(ScratchDatabase scratch, SourceFile file) throws IOException {
    Path path = file.unpackedPath(scratch);
    String start;
    try (InputStream in = Files.newInputStream(path)) {
      start = HexFormat.of().formatHex(in.readNBytes(2));
    }
    return switch (start) {
      case "504b" -> new XlsxWorkbook(file, path, scratch.newScratchFile(".strings"));
      case "d0cf" -> new XlsWorkbook(path);
      case "" ->
          throw Failure.of(ErrorCode.EMPTY_FILE, file.name() + " is empty. Nothing was loaded.");
      default ->
          throw new IOException(
              "it is no Excel workbook. If it is text or a web page, save it as xlsx or name it"
                  + " .csv.");
    };
  }

  /** The sheets' names, those on view first. */
  List<String> sheets();

  /** Has it write no cell's text to a scratch file. */
  default void keepTextOffDisk() {}

  /** Known once rows are being taken. */
  boolean countsFrom1904();

  /** Reads a sheet from its start, each time. */
  void read(String sheet, RowHandler taker) throws IOException;

  @Override
  void close() throws IOException;

  /** Places a cell in a row that may have gaps. */
  static void put(List<@Nullable SheetCell> row, int column, @Nullable SheetCell cell) {
    if (cell == null && column >= row.size()) {
      // Formatting alone can reach the sheet's last column.
      return;
    }
    while (row.size() <= column) {
      row.add(null);
    }
    row.set(column, cell);
  }
}
