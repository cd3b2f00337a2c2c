package dev.starloom.source.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;

class Utf8Test {
  /** The first and the last byte of each range that the encoding treats differently. */
  private static final byte[] EDGES =
      HexFormat.of().parseHex("007f808f909fa0bfc0c1c2dfe0e1ecedeeeff0f1f3f4f5f8ff");

  @Test
  void itAcceptsWhatTheJdkDecodes() {
    Random random = new Random(1);
    int valid = 0;
    for (int round = 0; round < 100_000; round++) {
      byte[] text = "x".repeat(24).getBytes(UTF_8);
      int at = random.nextInt(20);
      for (int end = at + 1 + random.nextInt(4); at < end; at++) {
        text[at] = EDGES[random.nextInt(EDGES.length)];
      }
      int to = at - random.nextInt(2);
      boolean decodes =
          !UTF_8
              .newDecoder()
              .decode(ByteBuffer.wrap(text, 0, to), CharBuffer.allocate(to), true)
              .isError();

      assertThat(Utf8.isValid(text, 0, to)).as(HexFormat.of().formatHex(text)).isEqualTo(decodes);
      valid += decodes ? 1 : 0;
    }
    assertThat(valid).isBetween(5_000, 95_000);
  }
}
