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
  private static final int NO_FIELD = Integer.MAX_VALUE;

  private final ParseRules rules;
  private final RowGroup group;
  private final CellParser[] parsers;
  private final ColumnChunk[] chunks;

  /** Each column's chunk, behind its mask if it has one. */
  private final ValueSink[] sinks;

  private final List<Optional<Masking.ColumnMask>> masks;
  private final RowBatch batch;

  /** By row of the batch, what the times in its key have lost; empty if the key has none. */
  private final long[] lostDigits;

  private final ColumnChunk fileNos;
  private final ColumnChunk lines;
  private final BitSet unread = new BitSet();

  private RepeatedHeader header = RepeatedHeader.NONE;

  /** Whether no unfit cell need give the header away: its headings may be values, or two rows. */
  private boolean headerWouldFit;

  /** A field in which most rows have a digit first and no header has, or {@link #NO_FIELD}. */
  private int digitField;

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
   * @param undecided the last row, if the next may show that it starts a repeated header
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Position(long lines, byte[] unfinished, List<String> undecided) {
    public static final Position START = new Position(0, new byte[0], List.of());

    /** Whether the next block can be parsed without knowing this one. */
    boolean leavesNothingOpen() {
      return unfinished.length == 0 && undecided.isEmpty();
    }

    Position after(long moreLines) {
      return new Position(lines + moreLines, unfinished, undecided);
    }
  }

  public BlockParser(ParseRules rules) {
    this.rules = rules;
    this.group = new RowGroup(rules.parquetTypes());
    int width = rules.names().size();
    parsers = new CellParser[width];
    chunks = new ColumnChunk[width];
    sinks = new ValueSink[width];
    masks = rules.names().stream().map(rules.masking()::of).toList();
    boolean[] isEssential = new boolean[width];
    batch = new RowBatch(isEssential);
    long[] lost = {};
    folderCells = new byte[width][];
    for (int column = 0; column < width; column++) {
      String name = rules.names().get(column);
      parsers[column] = rules.formats().get(column).newParser(rules.clock());
      ColumnChunk chunk = group.chunk(column);
      chunks[column] = chunk;
      sinks[column] = masks.get(column).map(mask -> mask.before(chunk)).orElse(chunk);
      isEssential[column] = rules.essential().contains(name);
      if (rules.grain().contains(name) && ColumnType.isTime(rules.formats().get(column).type())) {
        lost = lost.length == 0 ? new long[batch.capacity()] : lost;
        chunk.keepLostDigitsIn(lost);
      }
    }
    lostDigits = lost;
    fileNos = chunkOf(ParsedColumn.FILE_NO);
    lines = chunkOf(ParsedColumn.LINE);
  }

  private ColumnChunk chunkOf(ParsedColumn column) {
    return group.chunk(rules.numberOf(column));
  }

  /** Parses a block, whose first piece goes on from a position, and has its unfinished bytes. */
  public Position parse(
      List<DelimitedText> texts, byte[] block, List<Piece> pieces, Position start) {
    group.clear();
    unread.clear();
    Arrays.stream(parsers).forEach(CellParser::takeTally);
    batch.clear();
    Arrays.fill(lostDigits, 0);
    rows = 0;
    Position end = Position.START;
    for (int i = 0; i < pieces.size(); i++) {
      Piece piece = pieces.get(i);
      DelimitedText text = texts.get(piece.textNo());
      CsvDialect dialect = text.layout().dialect();
      Position from = i == 0 ? start : Position.START;
      CsvTokenizer records = new CsvTokenizer(text.file(), block, piece, dialect, from.lines());
      parseRows(
          text, piece, from, records, new CsvTokenizer(text.file(), block, piece, dialect, 0));
      rowsToShift = i > 0 ? rowsToShift : text.layout().isLocated() ? 0 : rows;
      end =
          piece.endsText()
              ? Position.START
              : new Position(records.nextLine() - 1, records.unfinished(), header.undecided());
    }
    for (int column = 0; column < chunks.length; column++) {
      group.encode(column, rows);
    }
    return end;
  }

  /** {@code again} walks the same piece, and goes back to rows that need a second look. */
  private void parseRows(
      DelimitedText text, Piece piece, Position from, CsvTokenizer records, CsvTokenizer again) {
    CsvLayout layout = text.layout();
    int[] positions = layout.positions().stream().mapToInt(Integer::intValue).toArray();
    header = new RepeatedHeader(layout.header(), layout.twoRows(), positions);
    header.resumeAfter(from.undecided(), from.lines());
    headerWouldFit =
        !layout.twoRows().isEmpty()
            || (!layout.dialect().isScratch()
                && IntStream.range(0, positions.length)
                    .allMatch(
                        column ->
                            positions[column] >= layout.width()
                                || rules.formats().get(column).type().equals(ColumnType.TEXT)
                                || header.mayBeNumberAt(positions[column])));
    digitField =
        IntStream.range(0, headerWouldFit ? positions.length : 0)
            .filter(column -> !rules.formats().get(column).type().equals(ColumnType.TEXT))
            .map(column -> positions[column])
            .filter(header::excludesDigitAt)
            .findFirst()
            .orElse(NO_FIELD);
    for (boolean hasRow = nextRow(layout, piece, records); hasRow; ) {
      int fileNo = fileNoOf(layout, piece, records);
      hasRow = fillBatch(text, piece, records, positions, fileNo);
      readBatch(again, positions, fileNo);
    }
  }

  private static boolean nextRow(CsvLayout layout, Piece piece, CsvTokenizer records) {
    while (records.nextInBlock()) {
      if (!piece.startsText() || layout.hasRowAt(records.line())) {
        return true;
      }
    }
    return false;
  }

  private static int fileNoOf(CsvLayout layout, Piece piece, CsvTokenizer record) {
    if (!layout.dialect().isScratch()) {
      return piece.textNo();
    }
    return layout.isLocated() ? (int) record.number(0) : 0;
  }

  /** Takes one file's rows from the one at hand on, and tells whether another is at hand then. */
  private boolean fillBatch(
      DelimitedText text, Piece piece, CsvTokenizer records, int[] positions, int fileNo) {
    CsvLayout layout = text.layout();
    boolean isLocated = layout.isLocated();
    boolean isScratch = layout.dialect().isScratch();
    do {
      batch.add(records, positions);
      if (fileNo > 0) {
        fileNos.add(rows, fileNo);
      }
      lines.add(rows++, isLocated ? records.number(1) : records.line());
      String fault = null;
      if (!isScratch) {
        requireWhole(text, records);
        fault = layout.faultOf(records);
      } else if (isLocated && !CsvTokenizer.isNull(records.spanOf(2))) {
        fault = records.field(2);
      }
      if (fault == null && headerWouldFit) {
        fault = asHeader(records, fileNo, rows - 1);
      }
      if (fault != null) {
        batch.faultLast(fault);
      }
      if (!nextRow(layout, piece, records)) {
        return false;
      }
    } while (batch.size() < batch.capacity() && (!isLocated || records.number(0) == fileNo));
    return true;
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

  private void readBatch(CsvTokenizer records, int[] positions, int fileNo) {
    if (fileNo != folderCellsFileNo) {
      takeFolderCellsOf(fileNo);
    }
    int firstRow = rows - batch.size();
    for (int column = 0; column < positions.length; column++) {
      byte[] given = folderCells[column];
      if (given == null) {
        batch.read(column, records, parsers[column], sinks[column], firstRow);
      } else {
        batch.read(column, given, parsers[column], sinks[column], firstRow);
      }
    }
    for (int at = batch.nextUnread(0); at >= 0; at = batch.nextUnread(at + 1)) {
      records.moveTo(batch.offsetOf(at));
      addUnread(records, positions, fileNo, at, firstRow + at);
    }
    if (lostDigits.length > 0) {
      addLostDigits(firstRow);
    }
    batch.clear();
  }

  private void addUnread(CsvTokenizer record, int[] positions, int fileNo, int index, int row) {
    String fault = batch.faultOf(index);
    String reason = batch.reasonOf(index);
    String noRow = fault == null && !headerWouldFit ? asHeader(record, fileNo, row) : fault;
    if (noRow != null) {
      addText(ParsedColumn.FAULT, row, noRow);
      // In such a row, any field may be the one to mask.
      addCells(record, rules.masking().isNone() ? positions : new int[0], row);
    } else if (reason != null) {
      addCells(record, positions, row);
      chunkOf(ParsedColumn.UNFIT).add(row, batch.blamedIn(index) + 1);
      addText(ParsedColumn.REASON, row, reason);
    }
  }

  /** Why a row is no data, if it is the header again. */
  private @Nullable String asHeader(CsvTokenizer record, int fileNo, int row) {
    if (record.startsWithDigit(digitField)) {
      header.passRow();
      return null;
    }
    return header.mayBe(record::field)
        ? header.faultOf(record.fields(), rules.files().get(fileNo), lines.valueAt(row))
        : null;
  }

  private void addLostDigits(int firstRow) {
    ColumnChunk chunk = chunkOf(ParsedColumn.LOST_DIGITS);
    for (int row = firstRow; row < rows; row++) {
      long lost = lostDigits[row % lostDigits.length];
      if (lost != 0) {
        chunk.add(row, lost);
      }
    }
    Arrays.fill(lostDigits, 0);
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
