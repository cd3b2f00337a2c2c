package dev.starloom.source.file;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.literal;
import static dev.starloom.engine.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.FileScanner;
import dev.starloom.engine.Relation;
import dev.starloom.source.typing.Job;
import dev.starloom.source.typing.SharedInput;
import dev.starloom.source.typing.Sieve;
import dev.starloom.source.typing.Spool;
import dev.starloom.source.typing.SpooledInput;
import dev.starloom.source.typing.SpooledRows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * CSV files. Java sifts large ones. Of the rest, DuckDB reads {@link Soundness sound} ones
 * directly, and Java numbers the rows of the others first.
 */
final class CsvInput extends SpooledInput {
  /** Past this many files, opening each costs DuckDB more than copying small ones costs Java. */
  private static final int MANY_FILES = 16;

  private static final long SMALL_FILE = 256 << 10;

  /** Below this, DuckDB has typed the cells before the JVM has compiled its own way. */
  private static final long WORTH_SIFTING = 2 << 20;

  private final List<CsvFile> files = new ArrayList<>();
  private final List<CsvLayout> layouts = new ArrayList<>();
  private final LayoutSearch search;

  private boolean isPlainText;

  CsvInput(Job job, List<SourceFile> found, FileColumns columns) {
    super(job);
    search = new LayoutSearch(job, CsvOptions.of(job.source()));
    for (SourceFile file : found) {
      try {
        CsvFile csv = new CsvFile(job, file);
        LayoutSearch.Found start =
            search.in(
                csv,
                columns.header(),
                (missed, failure) -> columns.withoutMissing(file, missed, failure));
        columns.note(file, start.header());
        files.add(csv);
        layouts.add(start.layout());
        noteHeadings(start.headings());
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
  public List<String> sample(String column) {
    return search.sample(column);
  }

  @Override
  public boolean prefersDecimalPoint() {
    return layouts.stream().allMatch(layout -> layout.dialect().delimiter().equals(","));
  }

  @Override
  public boolean isPlainText() {
    return isPlainText;
  }

  @Override
  public boolean mayHoldEmptyRows() {
    return !isSpooled();
  }

  @Override
  public boolean isWorthSifting() {
    return size() > WORTH_SIFTING;
  }

  @Override
  public boolean siftInto(Sieve sieve) throws IOException {
    return new CsvSifting(files, layouts, sieve).run();
  }

  @Override
  public SharedInput sharedWith(FileScanner scanner) {
    return new SharedCsv(job, files, layouts, scanner);
  }

  private long size() {
    return files.stream().mapToLong(each -> each.file().size()).sum();
  }

  @Override
  public Optional<Relation> ifFaultless() {
    CsvLayout layout = layouts.get(0);

    if (!layout.isPlain()
        || layout.lacksColumns()
        || !layouts.stream().allMatch(layout::equals)
        || (files.size() > MANY_FILES && size() / files.size() < SMALL_FILE)) {
      return super.ifFaultless();
    }
    List<Path> paths = new ArrayList<>();
    boolean isAllPlainText = true;
    for (CsvFile file : files) {
      try {
        Path path = file.plain();
        Soundness found = Soundness.of(file.file(), path, layout);
        if (found == Soundness.UNSOUND) {
          return super.ifFaultless();
        }
        isAllPlainText &= found == Soundness.PLAIN_TEXT;
        paths.add(path);
      } catch (IOException e) {
        throw file.file().unreadable(e);
      }
    }
    isPlainText = isAllPlainText;
    // No text means NULL, or DuckDB would let a row have one empty field too many.
    return Optional.of(
        query(
            """
            select %s, file_index as %s
            from read_csv(%s, auto_detect = false, header = false, skip = %s, delim = %s, quote = %s,
              escape = %s, nullstr = chr(10), compression = 'none', hive_partitioning = false,
              columns = {%s})
            """,
            IntStream.range(0, job.columns().size())
                .mapToObj(i -> "c" + layout.positions().get(i) + " as " + quote(job.names().get(i)))
                .collect(joining(", ")),
            FILE_NO,
            Spool.paths(paths),
            layout.linesAbove(),
            literal(layout.dialect().delimiter()),
            literal(layout.dialect().quote()),
            literal(layout.dialect().escape()),
            IntStream.range(0, layout.width())
                .mapToObj(i -> "c" + i + ": 'varchar'")
                .collect(joining(", "))));
  }

  @Override
  protected void copyTo(SpooledRows rows) {
    for (int i = 0; i < files.size(); i++) {
      copy(i, rows);
    }
  }

  private void copy(int fileNo, SpooledRows rows) {
    CsvLayout layout = layouts.get(fileNo);
    SourceFile file = files.get(fileNo).file();
    try (CsvRecords records = files.get(fileNo).open(layout.dialect())) {
      while (records.next()) {
        if (records.line() <= layout.linesAbove()) {
          continue;
        }
        records.requireUtf8();
        if (records.isUnclosed()) {
          throw file.cutOff("a quote in the row at line " + records.line() + " is never closed");
        }
        if (records.lacksLineEnd() && records.fieldCount() < layout.width()) {
          throw file.cutOff(
              "it ends within line "
                  + records.line()
                  + ", after "
                  + records.fieldCount()
                  + " of "
                  + layout.width()
                  + " fields");
        }
        layout.copy(records, rows.start(fileNo, records.line(), layout.faultOf(records)));
      }
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }

  @Override
  public Optional<Relation> rawText(Relation rows) {
    return Optional.of(
        RawText.of(job, rows, fileNo -> files.get(fileNo).open(layouts.get(fileNo).dialect())));
  }
}
