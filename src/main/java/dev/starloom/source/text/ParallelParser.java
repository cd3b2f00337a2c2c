package dev.starloom.source.text;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.WorkContext;
import dev.starloom.error.Failure;
import dev.starloom.source.scratch.ScratchParquetWriter;
import dev.starloom.source.text.BlockParser.Position;
import dev.starloom.source.text.CsvBlocks.Piece;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Parses texts into one Parquet file, a block to a thread.
 *
 * <p>A thread takes its block to start with a record, without waiting to know. If the block before
 * it turns out to end within quotes, it parses its own again from that record's start.
 */
public final class ParallelParser {
  /** Small blocks take less fresh memory, and large ones are quicker for DuckDB to read. */
  private static final int SMALLEST_BLOCK = 1 << 20;

  private static final int LARGEST_BLOCK = 4 << 20;
  private static final int BLOCKS_PER_READ = 128;
  private static final int BLOCK_PER_COLUMN = 64 << 10;

  /** More would only wait for the one that reads. */
  private static final int MOST_THREADS = 8;

  private static final int HEAP_BLOCKS_PER_THREAD = 48;

  /** Room for a gzipped file to unpack into; a longer text just takes more blocks. */
  private static final int SMALL_TEXT_FACTOR = 8;

  private final List<DelimitedText> texts;
  private final ParseRules rules;
  private final WorkContext work;
  private final ParseSummary summary;
  private final Predicate<ParseSummary> isPointless;
  private final long size;
  private final int blockSize;

  /** Gives where the block last taken left its text, once it is written. */
  private CompletableFuture<Position> lastTurn = CompletableFuture.completedFuture(Position.START);

  private volatile boolean isStopped;

  /** {@code isPointless} is asked after each block whether to stop there. */
  public ParallelParser(
      List<DelimitedText> texts,
      ParseRules rules,
      WorkContext work,
      ParseSummary summary,
      Predicate<ParseSummary> isPointless) {
    this.texts = texts;
    this.rules = rules;
    this.work = work;
    this.summary = summary;
    this.isPointless = isPointless;
    this.size = texts.stream().mapToLong(text -> text.file().size()).sum();
    int bySize = (int) Math.max(SMALLEST_BLOCK, Math.min(LARGEST_BLOCK, size / BLOCKS_PER_READ));
    int usual =
        Math.min(
            CsvTokenizer.LONGEST_RECORD, Math.max(bySize, rules.names().size() * BLOCK_PER_COLUMN));
    this.blockSize = (int) Math.min(usual, size * SMALL_TEXT_FACTOR + BLOCK_PER_COLUMN);
  }

  /** Writes the rows, and adds them to the summary; false if it stopped before the end. */
  public boolean writeTo(Path parquet) throws IOException {
    Runtime jvm = Runtime.getRuntime();
    long threads =
        LongStream.of(
                MOST_THREADS,
                // One more keeps the cores parsing while another thread unpacks or writes.
                jvm.availableProcessors() + 1,
                1 + size / blockSize,
                jvm.maxMemory() / HEAP_BLOCKS_PER_THREAD / blockSize)
            .min()
            .orElseThrow();
    try (CsvBlocks blocks = new CsvBlocks(texts, blockSize);
        ScratchParquetWriter out = new ScratchParquetWriter(parquet, rules.parquetTypes())) {
      Runnable worker = () -> parseBlocks(blocks, out);
      List<CompletableFuture<Void>> workers = new ArrayList<>();
      for (int i = 1; i < threads; i++) {
        workers.add(CompletableFuture.runAsync(worker, each -> new Thread(each, "parse").start()));
      }
      workers.add(CompletableFuture.runAsync(worker, Runnable::run));
      CompletableFuture.allOf(workers.toArray(CompletableFuture[]::new)).join();
    } catch (CompletionException e) {
      throw Failure.of(Objects.requireNonNull(e.getCause()));
    }
    return !isStopped;
  }

  private void parseBlocks(CsvBlocks blocks, ScratchParquetWriter out) {
    CompletableFuture<Position> turn = new CompletableFuture<>();
    boolean isDone = false;
    try {
      BlockParser parser = new BlockParser(rules);
      // Words are read whole, also at the end.
      byte[] block = new byte[blockSize + Long.BYTES];
      for (; !isStopped; turn = new CompletableFuture<>()) {
        work.cancellation().check();
        List<Piece> pieces;
        CompletableFuture<Position> before;
        synchronized (this) {
          pieces = blocks.fill(block);
          if (pieces.isEmpty()) {
            isDone = true;
            return;
          }
          before = lastTurn;
          lastTurn = turn;
        }
        turn.complete(parseInTurn(parser, block, pieces, before, out));
      }
    } catch (IOException e) {
      throw JdbcSession.failure(e);
    } finally {
      if (!isDone) {
        isStopped = true;
      }
      turn.complete(Position.START);
    }
  }

  private Position parseInTurn(
      BlockParser parser,
      byte[] block,
      List<Piece> pieces,
      CompletableFuture<Position> before,
      ScratchParquetWriter out)
      throws IOException {
    Position guessed = tryParse(parser, block, pieces);
    Position start = before.join();
    if (isStopped) {
      return Position.START;
    }
    Position end;
    Piece first = pieces.get(0);
    boolean isAmongTitles =
        start.lines() < texts.get(first.textNo()).layout().linesAbove() && !first.startsText();
    if (guessed != null && start.leavesNothingOpen() && !isAmongTitles) {
      parser.writeTo(out, summary, start.lines());
      boolean isSameText = pieces.size() == 1 && !first.endsText();
      end = guessed.after(isSameText ? start.lines() : 0);
    } else {
      end = parseAfter(start, parser, block, pieces);
      parser.writeTo(out, summary, 0);
    }
    if (isPointless.test(summary)) {
      isStopped = true;
    }
    return end;
  }

  /** Null if the block is at fault, which may only seem so since it starts within a record. */
  private @Nullable Position tryParse(BlockParser parser, byte[] block, List<Piece> pieces) {
    work.parserCores().acquire();
    try {
      return parser.parse(texts, block, pieces, Position.START);
    } catch (Failure metAgainWithItsLine) {
      return null;
    } finally {
      work.parserCores().release(pieces.get(pieces.size() - 1).to());
    }
  }

  private Position parseAfter(
      Position start, BlockParser parser, byte[] block, List<Piece> pieces) {
    int shift = start.unfinished().length;
    int length = pieces.get(pieces.size() - 1).to();
    byte[] joined = Arrays.copyOf(start.unfinished(), shift + length);
    System.arraycopy(block, 0, joined, shift, length);
    List<Piece> shifted =
        pieces.stream()
            .map(
                each ->
                    new Piece(
                        each.textNo(),
                        each.equals(pieces.get(0)) ? 0 : each.from() + shift,
                        each.to() + shift,
                        each.startsText()
                            || start.lines() < texts.get(each.textNo()).layout().linesAbove(),
                        each.endsText()))
            .toList();
    return parser.parse(texts, joined, shifted, start);
  }
}
