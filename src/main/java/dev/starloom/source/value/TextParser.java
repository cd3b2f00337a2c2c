package dev.starloom.source.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.Normalizer;
import org.jspecify.annotations.Nullable;

/** Text. What people wrote is composed (Unicode NFC), so that equal names are equal keys. */
final class TextParser extends CellParser {
  /** UTF-8 from U+0300 on has such a byte. Below that, composing changes nothing. */
  private static final int FIRST_COMPOSING = 0xCC;

  TextParser(ColumnFormat format) {
    super(format);
  }

  @Override
  @Nullable String parse(byte[] text, int from, int to, ValueSink out, int row) {
    tally.mayHaveTotalLabel |= TotalLabel.mayBe(text, from, to);
    if (ByteWords.isBelowWithoutNul(FIRST_COMPOSING, text, from, to)) {
      out.add(row, text, from, to);
      return null;
    }
    return compose(text, from, to, out, row);
  }

  private @Nullable String compose(byte[] text, int from, int to, ValueSink out, int row) {
    for (int at = from; at < to; at++) {
      if (text[at] == 0) {
        // PostgreSQL stores no NUL, and a load must not depend on the engine.
        return "holds a NUL character";
      }
    }
    if (format.kind().isWritten()) {
      String cell = Normalizer.normalize(textOf(text, from, to), Normalizer.Form.NFC);
      if (!format.nulls().contains(cell)) {
        byte[] composed = cell.getBytes(UTF_8);
        out.add(row, composed, 0, composed.length);
      }
    } else {
      out.add(row, text, from, to);
    }
    return null;
  }
}
