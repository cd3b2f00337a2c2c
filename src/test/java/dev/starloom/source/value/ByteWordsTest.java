package dev.starloom.source.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ByteWordsTest {
  @Test
  void onlyTheBytesWithinATextDecideWhetherItIsBelowABound() {
    Random random = new Random(1);
    int[] odd = {0, 1, 0x7F, 0x80, 0xCB, 0xCC, 0xFF};
    for (int round = 0; round < 50_000; round++) {
      byte[] text = new byte[1 + random.nextInt(30)];
      for (int at = 0; at < text.length; at++) {
        text[at] = (byte) (random.nextInt(4) == 0 ? odd[random.nextInt(odd.length)] : 'a');
      }
      int from = random.nextInt(text.length);
      int to = from + random.nextInt(text.length - from + 1);

      assertThat(ByteWords.isBelowWithoutNul(0xCC, text, from, to))
          .isEqualTo(
              IntStream.range(from, to).allMatch(at -> text[at] != 0 && (text[at] & 0xFF) < 0xCC));
    }
  }
}
