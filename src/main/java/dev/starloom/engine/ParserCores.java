package dev.starloom.engine;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

/** Shares a machine's cores among the threads that parse blocks of files. */
public final class ParserCores {
  /**
   * A JVM's first blocks are parsed one at a time. Until the code is compiled, more threads only
   * slow each other and the compiler.
   */
  private static final long COLD_BYTES = 16 << 20;

  private final AtomicLong parsedBytes = new AtomicLong();
  private final Semaphore cores = new Semaphore(1);

  /** Waits for a core, to parse one block on. */
  public void acquire() {
    cores.acquireUninterruptibly();
  }

  /** Gives the core back, after a block of so many bytes. */
  public void release(int bytes) {
    long before = parsedBytes.getAndAdd(bytes);
    boolean isWarmNow = before < COLD_BYTES && before + bytes >= COLD_BYTES;
    cores.release(isWarmNow ? Runtime.getRuntime().availableProcessors() : 1);
  }
}
