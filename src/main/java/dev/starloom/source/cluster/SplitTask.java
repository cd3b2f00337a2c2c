package dev.starloom.source.cluster;

import dev.starloom.engine.ClusterTask;
import dev.starloom.engine.ClusterTask.WorkerFiles;
import dev.starloom.source.scratch.ScratchParquetWriter;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.text.BlockParser;
import dev.starloom.source.text.CsvBlocks.Piece;
import dev.starloom.source.text.CsvLayout;
import dev.starloom.source.text.CsvTokenizer;
import dev.starloom.source.text.DelimitedText;
import dev.starloom.source.text.ParseRules;
import dev.starloom.source.text.ParseSummary;
import dev.starloom.source.typing.RowSpool;
import dev.starloom.source.value.CellTally;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Parses a split into a Parquet file, on a worker. Unless the text says where its rows came from,
 * their file number is the task's, and their lines count from its start.
 *
 * @param start null to take a line's start for a record's
 */
record SplitTask(
    int number, FileSplit split, @Nullable Boundary start, ParseRules rules, String folderUrl)
    implements ClusterTask<SplitTask.SplitResult> {
  private static final int BLOCK = 8 << 20;

  /** A place between records, and how many lines of titles and header are yet to come. */
  record Boundary(long offset, long linesAbove) implements Serializable {}

  /** What a task gives back. */
  sealed interface SplitResult extends Serializable {
    Boundary start();
  }

  record ParsedSplit(
      Boundary start,
      Boundary end,
      long lines,
      String part,
      List<CellTally> tallies,
      @Nullable LineDecoder decoder)
      implements SplitResult {}

  /** It may only seem at fault, since it started within a record. */
  record FailedSplit(Boundary start, String why) implements SplitResult {}

  @Override
  public SplitResult run(WorkerFiles files) throws IOException {
    Boundary from =
        start == null ? new Boundary(split.lineStartBefore(files, split.from()), 0) : start;
    SourceFile file = split.fileOn(files, from.offset());
    LineDecoder decoder = split.decoder();
    try {
      return decoder == null
          ? parseDelimited(files, file, from)
          : parseLines(files, file, from, decoder);
    } catch (RuntimeException e) {
      return new FailedSplit(from, e.toString());
    }
  }

  private ParsedSplit parseDelimited(WorkerFiles files, SourceFile file, Boundary from)
      throws IOException {
    CsvLayout layout = split.layout().withLinesAbove(from.linesAbove());
    long length = split.isLast() ? Long.MAX_VALUE : split.to() - from.offset();
    return parse(files, new DelimitedText(file, file::open, layout), from, length);
  }

  private ParsedSplit parseLines(
      WorkerFiles files, SourceFile file, Boundary from, LineDecoder decoder) throws IOException {
    long end = split.isLast() ? split.size() : split.lineStartBefore(files, split.to());
    Path spool = Files.createTempFile("starloom", ".csv");
    try (InputStream rest = file.open()) {
      InputStream in =
          split.isLast()
              ? rest
              : new ByteArrayInputStream(rest.readNBytes((int) (end - from.offset())));
      CsvTokenizer lines = new CsvTokenizer(file, in, split.layout().dialect());
      RowSpool rows = new RowSpool(spool, rules.names().size());
      try (rows) {
        decoder.copy(file, number, lines, rows);
      }
      ParsedSplit cells = parse(files, rows.texts().get(0), from, Long.MAX_VALUE);
      return new ParsedSplit(
          from, new Boundary(end, 0), lines.nextLine() - 1, cells.part(), cells.tallies(), decoder);
    } finally {
      Files.delete(spool);
    }
  }

  /** Parses the records that end within a text's first bytes. */
  private ParsedSplit parse(WorkerFiles files, DelimitedText text, Boundary from, long length)
      throws IOException {
    // Spark may run a task twice at once.
    String part = "part-" + UUID.randomUUID().toString().substring(24);
    BlockParser parser = new BlockParser(rules);
    ParseSummary summary = new ParseSummary(rules.names().size(), List.of());
    BlockParser.Position at = BlockParser.Position.START;
    long read = 0;
    try (InputStream in = text.opener().open();
        ScratchParquetWriter out =
            new ScratchParquetWriter(files.create(folderUrl + "/" + part), rules.parquetTypes())) {
      for (boolean endsText = false; !endsText && read < length; ) {
        int wanted = (int) Math.min(BLOCK, length - read);
        int carried = at.unfinished().length;
        byte[] block = Arrays.copyOf(at.unfinished(), carried + wanted);
        int count = in.readNBytes(block, carried, wanted);
        boolean isAtTop = from.offset() + read == carried || at.lines() < from.linesAbove();
        endsText = count < wanted;
        read += count;
        Piece piece = new Piece(number, 0, carried + count, isAtTop, endsText);
        at = parser.parse(Collections.nCopies(number + 1, text), block, List.of(piece), at);
        parser.writeTo(out, summary, 0);
      }
    }
    Boundary end =
        new Boundary(
            from.offset() + read - at.unfinished().length,
            Math.max(0, from.linesAbove() - at.lines()));
    return new ParsedSplit(from, end, at.lines(), part, summary.tallies(), null);
  }
}
