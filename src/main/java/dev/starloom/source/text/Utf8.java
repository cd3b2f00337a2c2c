package dev.starloom.source.text;

import dev.starloom.source.value.ByteWords;

/** Checks bytes where they lie. The JDK can only decode them, which takes several times as long. */
final class Utf8 {
  /** By a character's number of bytes, the lowest that needs so many. */
  private static final int[] LOWEST = {0, 0, 0x80, 0x800, 0x10000};

  private Utf8() {}

  static boolean isValid(byte[] text, int from, int to) {
    for (int at = from; (at = ByteWords.afterAscii(text, at, to)) < to; ) {
      int length = Integer.numberOfLeadingZeros(~(text[at] << 24));
      if (length < 2 || length > 4 || at + length > to) {
        return false;
      }
      int point = text[at] & (0x7F >> length);
      for (int end = at++ + length; at < end; at++) {
        if ((text[at] & 0xC0) != 0x80) {
          return false;
        }
        point = (point << 6) | (text[at] & 0x3F);
      }
      if (point < LOWEST[length]
          || point > Character.MAX_CODE_POINT
          || (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE)) {
        return false;
      }
    }
    return true;
  }
}
