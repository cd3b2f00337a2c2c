package dev.starloom.source.value;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Works on eight bytes at a time. A word's lowest byte is the first. */
public final class ByteWords {
  /** Times a byte, this is a word full of it. */
  public static final long ONES = 0x0101010101010101L;

  public static final long TOP_BITS = ONES << 7;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private ByteWords() {}

  public static long get(byte[] bytes, int at) {
    return (long) WORDS.get(bytes, at);
  }

  public static void set(byte[] bytes, int at, long word) {
    WORDS.set(bytes, at, word);
  }

  /** The top bit of a word's first byte that is below a bound; later ones may be set in error. */
  public static long below(long word, int bound) {
    return (word - ONES * bound) & ~word & TOP_BITS;
  }

  /** Whether a text has neither a NUL nor a byte from {@code bound} on, which is over 127. */
  static boolean isBelowWithoutNul(int bound, byte[] text, int from, int to) {
    if (to + Long.BYTES > text.length) {
      return isBelowWithoutNul(
          bound, Arrays.copyOfRange(text, from, to + Long.BYTES), 0, to - from);
    }
    long seen = 0;
    int at = from;
    for (; to - at > Long.BYTES; at += Long.BYTES) {
      seen |= outside(get(text, at), bound);
    }
    return (seen | (outside(get(text, at), bound) << (Byte.SIZE * (at - to)))) == 0 || from == to;
  }

  private static long outside(long word, int bound) {
    return below(word, 1) | (word & ((word & ~TOP_BITS) + ONES * (256 - bound)) & TOP_BITS);
  }

  /** Where the first byte that is not ASCII is, or {@code to}. */
  public static int afterAscii(byte[] text, int from, int to) {
    int at = from;
    while (at + Long.BYTES <= to && (get(text, at) & TOP_BITS) == 0) {
      at += Long.BYTES;
    }
    while (at < to && text[at] >= 0) {
      at++;
    }
    return at;
  }

  /** A hash of all that went into another, and then a word. */
  public static long mix(long hash, long word) {
    long mixed = (hash ^ word) * 0x9E3779B97F4A7C15L;
    mixed = (mixed ^ (mixed >>> Integer.SIZE)) * 0xD6E8FEB86659FD93L;
    return mixed ^ (mixed >>> Integer.SIZE);
  }

  /** The same for a text, after which the array has room for a word. */
  public static long mix(long hash, byte[] text, int from, int to) {
    long mixed = mix(hash, to - from);
    int at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      mixed = mix(mixed, get(text, at));
    }
    return mix(mixed, get(text, at) & ((1L << (Byte.SIZE * (to - at))) - 1));
  }

  /** How many digits a word starts with. */
  static int leadingDigits(long word) {
    long values = word ^ (ONES * '0');
    return before((values | (values + ONES * (128 - 10))) & TOP_BITS);
  }

  /** The number that a word's first digits spell. It joins them into pairs, fours and then one. */
  static long numberOf(long word, int count) {
    long digits = count == 0 ? 0 : (word ^ (ONES * '0')) << (Long.SIZE - Byte.SIZE * count);
    long pairs = (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
    return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
  }

  /** The number of bytes before the first whose top bit is set. */
  public static int before(long topBits) {
    return Long.numberOfTrailingZeros(topBits) >> 3;
  }
}
