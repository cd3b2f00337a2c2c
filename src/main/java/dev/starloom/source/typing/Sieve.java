package dev.starloom.source.typing;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.Markers;
import dev.starloom.engine.Relation;
import dev.starloom.project.Column;
import dev.starloom.source.parquet.Chunk;
import dev.starloom.source.parquet.ParquetFile;
import dev.starloom.source.parquet.RowGroup;
import dev.starloom.source.parquet.Storage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Parts a large input's rows. Those whose every cell a {@link CellParser} knows are typed at once,
 * into a scratch Parquet file. The others stay text, and SQL judges them as it does a small input.
 */
public final class Sieve {
  /**
   * Bounds the heap that a block's other rows take: each cell some 50 bytes, a row as much as four.
   */
  private static final int MOST_CELLS_ASIDE = 1 << 20;

  private static final int CELLS_PER_ROW_ASIDE = 4;

  private final Job job;
  private final List<Supplier<CellParser>> parsers;
  private final ParquetFile usual;
  private final SpooledRows others;
  private boolean hasOthers;
  private long count;
  private boolean keysRise;
  private long lastKey = Long.MIN_VALUE;

  /**
   * An input in two parts.
   *
   * @param usual typed values, with {@link Input#FILE_NO}, {@link Input#LINE} and {@link
   *     Markers#NUMBER}
   * @param others the rest, as {@link Input#located} gives rows
   * @param count the usual rows
   * @param keysRise whether the first column of their key does, so that no key can repeat
   */
  record Parts(Relation usual, Relation others, boolean hasOthers, long count, boolean keysRise) {}

  private Sieve(
      Job job, List<Supplier<CellParser>> parsers, ParquetFile usual, SpooledRows others) {
    this.job = job;
    this.parsers = parsers;
    this.usual = usual;
    this.others = others;
    this.keysRise = !job.source().key().isEmpty();
  }

  /** Empty if the input is small, or so unusual that SQL had better do it all. */
  static Optional<Parts> apply(Job job, Input input, Spellings spellings) {
    if (!input.isWorthSifting()) {
      return Optional.empty();
    }
    List<Supplier<CellParser>> parsers =
        job.columns().stream()
            .flatMap(column -> new Conversion(job, input, column, spellings).parsers().stream())
            .toList();
    if (parsers.size() < job.columns().size()) {
      return Optional.empty();
    }
    List<Storage> columns = new ArrayList<>();
    parsers.forEach(parser -> columns.add(parser.get().storage()));
    columns.addAll(List.of(Storage.WHOLE, Storage.WHOLE));
    Path path = job.scratchFile(".parquet");
    try {
      SpooledRows others = new SpooledRows(job);
      Sieve sieve;
      boolean isSifted;
      try (others;
          ParquetFile usual = new ParquetFile(path, columns)) {
        sieve = new Sieve(job, parsers, usual, others);
        isSifted = input.siftInto(sieve);
      }
      if (isSifted) {
        return Optional.of(
            new Parts(
                rowsIn(job, path), others.located(), sieve.hasOthers, sieve.count, sieve.keysRise));
      }
      Files.delete(path);
      return Optional.empty();
    } catch (IOException e) {
      throw JdbcSession.failure(e);
    }
  }

  private static Relation rowsIn(Job job, Path file) {
    List<Column> columns = job.columns();
    return query(
        "select %s, %s::int as %s, %s as %s, file_row_number + 1 as %s"
            + " from read_parquet(%s, hive_partitioning = false)",
        IntStream.range(0, columns.size())
            .mapToObj(
                i ->
                    ParquetFile.nameOf(i)
                        + "::"
                        + columns.get(i).type()
                        + " as "
                        + quote(columns.get(i).name()))
            .collect(joining(", ")),
        ParquetFile.nameOf(columns.size()),
        Input.FILE_NO,
        ParquetFile.nameOf(columns.size() + 1),
        Input.LINE,
        Markers.NUMBER,
        Spool.paths(List.of(file)));
  }

  public Tray newTray() {
    return new Tray();
  }

  private record OtherRow(
      int fileNo, long line, @Nullable String fault, List<@Nullable String> cells) {}

  /** One thread's rows, from one block of text at a time. */
  public final class Tray {
    private final RowGroup group = usual.newGroup();
    private final CellParser[] own = parsers.stream().map(Supplier::get).toArray(CellParser[]::new);
    private final boolean[] isKey = new boolean[own.length];
    private final byte[][] nulls =
        job.source().nulls().stream()
            .map(word -> word.getBytes(StandardCharsets.UTF_8))
            .toArray(byte[][]::new);
    private final List<OtherRow> otherRows = new ArrayList<>();
    private final int fileColumn = own.length;
    private final int lineColumn = own.length + 1;
    private int rows;
    private int firstFileNo;
    private int rowsOfFirstFile;

    private Tray() {
      job.source().key().forEach(column -> isKey[job.names().indexOf(column)] = true);
    }

    /** Starts a block, whose first file may have begun in an earlier one. */
    public void start(int fileNo) {
      firstFileNo = fileNo;
      rows = 0;
      rowsOfFirstFile = 0;
      otherRows.clear();
    }

    /**
     * Takes a cell of the next row, unless it is unusual.
     *
     * @param text valid UTF-8 without tabs, line ends or NULs
     */
    public boolean offer(int column, byte[] text, int start, int end, boolean isAscii) {
      int from = start;
      int to = end;
      while (from < to && text[from] == ' ') {
        from++;
      }
      while (from < to && text[to - 1] == ' ') {
        to--;
      }
      if (!isAscii && !TextParser.isClean(text, from, to)) {
        return false;
      }
      long value =
          from == to || isNull(text, from, to)
              ? (isKey[column] ? CellParser.UNKNOWN : Chunk.NULL)
              : parse(own[column], text, from, to);
      group.chunk(column).set(rows, value);
      return value != CellParser.UNKNOWN;
    }

    /** Naming the commonest parsers lets the compiler inline them. */
    private static long parse(CellParser parser, byte[] text, int from, int to) {
      return parser instanceof TextParser plain
          ? plain.parse(text, from, to)
          : parser instanceof NumberParser number
              ? number.parse(text, from, to)
              : parser.parse(text, from, to);
    }

    private boolean isNull(byte[] text, int from, int to) {
      for (byte[] word : nulls) {
        if (Arrays.equals(text, from, to, word, 0, word.length)) {
          return true;
        }
      }
      return false;
    }

    /** Ends a row whose every cell was taken. */
    public void keep(int fileNo, long line) {
      group.chunk(fileColumn).set(rows, fileNo);
      group.chunk(lineColumn).set(rows++, line);
      if (fileNo == firstFileNo) {
        rowsOfFirstFile = rows;
      }
    }

    /** Ends any other row. */
    public void setAside(int fileNo, long line, @Nullable String fault, @Nullable String[] cells) {
      otherRows.add(new OtherRow(fileNo, line, fault, Arrays.asList(cells)));
    }

    /** Whether so many rows were set aside that sifting does not pay. */
    public boolean isMostlyUnusual() {
      return otherRows.size() > rows;
    }

    /** Whether the rows set aside take all the memory that they may. */
    public boolean isFull() {
      return otherRows.size() > MOST_CELLS_ASIDE / (own.length + CELLS_PER_ROW_ASIDE);
    }

    /** Does what can be done before the block's turn comes. */
    public void encode(byte[] text) {
      for (int column = 0; column < lineColumn; column++) {
        group.encode(column, rows, text);
      }
    }

    /** Hands the rows in, one thread at a time; the first file had so many lines before them. */
    public void empty(long linesBefore) throws IOException {
      if (rows > 0) {
        group.chunk(lineColumn).shift(rowsOfFirstFile, linesBefore);
        group.encode(lineColumn, rows, new byte[0]);
        usual.write(group, rows);
        count += rows;
        if (keysRise) {
          Chunk key = group.chunk(job.names().indexOf(job.source().key().get(0)));
          keysRise = key.risesFrom(lastKey);
          lastKey = key.most();
        }
      }
      for (OtherRow row : otherRows) {
        long line = row.line() + (row.fileNo() == firstFileNo ? linesBefore : 0);
        others.add(row.fileNo(), line, row.fault(), row.cells().toArray(String[]::new));
        hasOthers = true;
      }
    }
  }
}
