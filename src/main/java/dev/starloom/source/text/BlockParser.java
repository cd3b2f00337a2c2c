package dev.starloom.source.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.starloom.source.scratch.ColumnChunk;
import dev.starloom.source.scratch.RowGroup;
import dev.starloom.source.scratch.ScratchParquetWriter;
import dev.starloom.source.text.CsvBlocks.Piece;
import dev.starloom.source.value.CellParser;
import dev.starloom.source.value.CellTally;
import dev.starloom.source.value.FormatChoice;
import dev.starloom.source.value.Masking;
import dev.starloom.source.value.ValueSink;
import dev.starloom.type.ColumnType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a block of delimited text into a row group of values, on one thread. Each cell goes to its
 * column's {@link CellParser}.
 */
public final class BlockParser {
  private final ParseRules rules;
  private final RowGroup group;
  private final CellParser[] parsers;
  private final ColumnChunk[] chunks;

  /** Each column's chunk, behind its mask if it has one. */
  private final ValueSink[] sinks;

  private final List<Optional<Masking.ColumnMask>> masks;
  private final boolean[] isEssential;

  private final ColumnChunk fileNos;
  private final ColumnChunk lines;
  private final BitSet unread = new BitSet();

  private RepeatedHeader header = RepeatedHeader.NONE;

  /** Whether no unfit cell need give the header away: all columns are text, or it has two rows. */
  private boolean headerWouldFit;

  /** By column, the cells that the folders of the file at hand give. */
  private final byte[] @Nullable [] folderCells;

  private int folderCellsFileNo = -1;
  private int rows;
  private int rowsToShift;

  /**
   * Where a block left its last text.
   *
   * @param lines the whole lines so far
   * @param unfinished the start of a record that goes on in the next block
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Position(long lines, byte[] unfinished) {
    public static final Position START = new Position(0, new byte[0]);
  }

  public BlockParser(ParseRules rules) {
    this.rules = rules;
    this.group = new RowGroup(rules.parquetTypes());
    int width = rules.names().size();
    parsers = new CellParser[width];
    chunks = new ColumnChunk[width];
    sinks = new ValueSink[width];
    masks = rules.names().stream().map(rules.masking()::of).toList();
    isEssential = new boolean[width];
    folderCells = new byte[width][];
    for (int column = 0; column < width; column++) {
      String name = rules.names().get(column);
      parsers[column] = rules.formats().get(column).newParser(rules.clock());
      ColumnChunk chunk = group.chunk(column);
      chunks[column] = chunk;
      sinks[column] = masks.get(column).map(mask -> mask.before(chunk)).orElse(chunk);
      isEssential[column] = rules.essential().contains(name);
      if (rules.grain().contains(name)) {
        chunks[column].keepLostDigitsIn(chunkOf(ParsedColumn.LOST_DIGITS));
      }
    }

    fileNos = chunkOf(ParsedColumn.FILE_NO);
    lines = chunkOf(ParsedColumn.LINE);
  }

  private ColumnChunk chunkOf(ParsedColumn column) {
    return group.chunk(rules.numberOf(column));
  }

  /** Parses a block, whose first piece comes after so many lines of its text. */
  public Position parse(
      List<DelimitedText> texts, byte[] block, List<Piece> pieces, long linesBefore) {
    group.clear();
    unread.clear();
    Arrays.stream(parsers).forEach(CellParser::takeTally);
    rows = 0;
    Position end = Position.START;
    for (int i = 0; i < pieces.size(); i++) {
      Piece piece = pieces.get(i);
      DelimitedText text = texts.get(piece.textNo());
      CsvTokenizer records =
          new CsvTokenizer(
              text.file(), block, piece, text.layout().dialect(), i == 0 ? linesBefore : 0);
      parseRows(text, piece, records);
      rowsToShift = i > 0 ? rowsToShift : text.layout().isLocated() ? 0 : rows;
      end =
          piece.endsText()
              ? Position.START
              : new Position(records.nextLine() - 1, records.unfinished());
    }
    for (int column = 0; column < chunks.length; column++) {
      group.encode(column, rows);
    }
    return end;
  }

  private void parseRows(DelimitedText text, Piece piece, CsvTokenizer records) {
    CsvLayout layout = text.layout();
    int[] positions = layout.positions().stream().mapToInt(Integer::intValue).toArray();
    boolean isScratch = layout.dialect().isScratch();
    boolean isLocated = layout.isLocated();
    header = new RepeatedHeader(layout.header(), layout.twoRows(), positions);
    headerWouldFit =
        !layout.twoRows().isEmpty()
            || (!isScratch
                && IntStream.range(0, positions.length)
                    .allMatch(
                        column ->
                            positions[column] >= layout.width()
                                || rules.formats().get(column).type().equals(ColumnType.TEXT)));
    while (records.nextInBlock()) {
      if (isLocated) {
        addRow(
            records,
            positions,
            (int) records.number(0),
            records.number(1),
            records.isNull(2) ? null : records.field(2));
      } else if (isScratch) {
        addRow(records, positions, 0, records.line(), null);
      } else if (!piece.startsText() || layout.hasRowAt(records.line())) {
        requireWhole(text, records);
        addRow(records, positions, piece.textNo(), records.line(), layout.faultOf(records));
      }
    }
  }

  private static void requireWhole(DelimitedText text, CsvTokenizer record) {
    record.requireUtf8();
    int width = text.layout().width();
    if (record.isUnclosed()) {
      throw text.file().cutOff("a quote in the row at line " + record.line() + " is never closed");
    }
    if (record.lacksLineEnd() && record.fieldCount() < width) {
      throw text.file()
          .cutOff(
              "it ends within line %d, after %d of %d fields"
                  .formatted(record.line(), record.fieldCount(), width));
    }
  }

  private void addRow(
      CsvTokenizer record, int[] positions, int fileNo, long line, @Nullable String fault) {
    int row = rows++;
    if (fileNo > 0) {
      fileNos.add(row, fileNo);
    }
    lines.add(row, line);
    if (fileNo != folderCellsFileNo) {
      takeFolderCellsOf(fileNo);
    }
    int blamed = -1;
    String reason = null;
    for (int column = 0; fault == null && column < positions.length; column++) {
      byte[] given = folderCells[column];
      String unfit =
          given == null
              ? record.read(positions[column], parsers[column], sinks[column], row)
              : parsers[column].read(given, 0, given.length, sinks[column], row);
      if (unfit != null && (blamed < 0 || (isEssential[column] && !isEssential[blamed]))) {
        blamed = column;
        reason = unfit;
      }
    }
    String noRow =
        fault == null && (reason != null || headerWouldFit) && header.mayBe(record::field)
            ? header.faultOf(record.fields(), rules.files().get(fileNo), line)
            : fault;
    if (noRow != null) {
      addText(ParsedColumn.FAULT, row, noRow);
      // In such a row, any field may be the one to mask.
      addCells(record, rules.masking().isNone() ? positions : new int[0], row);
    } else if (reason != null) {
      addCells(record, positions, row);
      chunkOf(ParsedColumn.UNFIT).add(row, blamed + 1);
      addText(ParsedColumn.REASON, row, reason);
    }
  }

  private void takeFolderCellsOf(int fileNo) {
    folderCellsFileNo = fileNo;
    Arrays.fill(folderCells, null);
    if (fileNo < rules.folderValues().size()) {
      rules
          .folderValues()
          .get(fileNo)
          .forEach((at, cell) -> folderCells[at] = inFilesSpelling(cell, at).getBytes(UTF_8));
    }
  }

  /** A folder's number has a decimal point, whichever mark the file's own have. */
  private String inFilesSpelling(String cell, int column) {
    return rules.formats().get(column).choice() == FormatChoice.COMMA
            && cell.matches("-?\\d+\\.\\d+")
        ? cell.replace('.', ',')
        : cell;
  }

  private void addCells(CsvTokenizer record, int[] positions, int row) {
    List<String> cells = new ArrayList<>();
    int count = positions.length;
    while (count > 0
        && positions[count - 1] >= record.fieldCount()
        && folderCells[count - 1] == null) {
      count--;
    }
    for (int column = 0; column < count; column++) {
      String cell = positions[column] < record.fieldCount() ? record.field(positions[column]) : "";
      byte[] given = folderCells[column];
      Masking.ColumnMask mask = masks.get(column).orElse(null);
      String text = given == null ? cell : new String(given, UTF_8);
      if (mask == null) {
        cells.add(rules.formats().get(column).kind().shown(text));
      } else {
        cells.add("");
        mask.read(text, kept -> cells.set(cells.size() - 1, kept));
      }
    }
    addText(ParsedColumn.CELLS, row, String.join("\0", cells));
    unread.set(row);
  }

  private void addText(ParsedColumn column, int row, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    chunkOf(column).add(row, bytes, 0, bytes.length);
  }

  /**
   * Writes the parsed block after those before it, and adds it to their summary.
   *
   * @param linesToAdd the lines before the block that {@link #parse} was not told of
   */
  public void writeTo(ScratchParquetWriter out, ParseSummary summary, long linesToAdd)
      throws IOException {
    if (rows == 0) {
      return;
    }
    lines.shift(rowsToShift, linesToAdd);
    for (int column = 0; column < parsers.length; column++) {
      summary.tallies().get(column).add(parsers[column].takeTally(), this::placeOf);
    }
    long before = summary.unread();
    for (int row = 0; row < rows && (before > 0 || !unread.isEmpty()); row++) {
      chunkOf(ParsedColumn.UNREAD_BEFORE).add(row, before);
      before += unread.get(row) ? 1 : 0;
    }
    for (ParsedColumn column : ParsedColumn.values()) {
      group.encode(rules.numberOf(column), rows);
    }
    out.write(group, rows);
    summary.add(group, rows, unread.cardinality());
  }

  private CellTally.Place placeOf(int row) {
    return new CellTally.Place((int) fileNos.valueAt(row), lines.valueAt(row));
  }
}
