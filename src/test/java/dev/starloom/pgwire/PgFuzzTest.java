package dev.starloom.pgwire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.starloom.engine.sql.PostgresEmulation;
import dev.starloom.pgwire.protocol.FrontendDecoder;
import dev.starloom.pgwire.value.PgBinary;
import dev.starloom.pgwire.value.PgError;
import dev.starloom.pgwire.value.PgScalar;
import dev.starloom.pgwire.value.PgText;
import dev.starloom.pgwire.value.PgType;
import dev.starloom.testing.TestWarehouse;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Damaged messages, values and queries end in an error of the client's own, and never in a fault.
 */
class PgFuzzTest {
  private static final int ROUNDS = Integer.getInteger("rounds", 300);

  private final Random random = new Random(Long.getLong("seed", 1));

  private static byte[] session() {
    ByteBuf all = Unpooled.buffer();
    for (String message :
        List.of(
            "\0\3\0\0user\0a\0\0",
            "psecret\0",
            "Qselect 1\0",
            "Ps\0select $1\0\0\1\0\0\0\27",
            "Bp\0s\0\0\1\0\1\0\1\0\0\0\4\0\0\0\7\0\0",
            "DPp\0",
            "Ep\0\0\0\0\0",
            "CSs\0",
            "H",
            "S",
            "X")) {
      int header = message.startsWith("\0") ? 0 : 1;
      byte[] bytes = message.getBytes(UTF_8);
      all.writeBytes(bytes, 0, header)
          .writeInt(bytes.length - header + 4)
          .writeBytes(bytes, header, bytes.length - header);
    }
    return Arrays.copyOf(all.array(), all.writerIndex());
  }

  /** How many messages the bytes hold before any error, when they come in pieces. */
  private int decode(byte[] bytes) {
    EmbeddedChannel channel = new EmbeddedChannel(new FrontendDecoder());
    try {
      for (int at = 0, size; at < bytes.length; at += size) {
        size = Math.min(bytes.length - at, 1 + random.nextInt(40));
        channel.writeInbound(Unpooled.copiedBuffer(bytes, at, size));
      }
    } catch (DecoderException e) {
      assertThat(e.getCause()).isInstanceOf(PgError.class);
    }
    return channel.inboundMessages().size();
  }

  @Test
  void damagedMessagesAreRefused() {
    assertThat(decode(session())).isEqualTo(11);
    for (int round = 0; round < 30 * ROUNDS; round++) {
      byte[] bytes = session();
      for (int damage = random.nextInt(3); damage >= 0; damage--) {
        bytes[random.nextInt(bytes.length)] =
            (byte) (random.nextBoolean() ? random.nextInt(3) - 1 : random.nextInt());
      }
      assertThat(decode(bytes)).isLessThanOrEqualTo(11);
    }
  }

  @Test
  void aLengthPastTheLimitIsRefusedAtOnce() {
    EmbeddedChannel channel = new EmbeddedChannel(new FrontendDecoder());
    assertThatThrownBy(
            () ->
                channel.writeInbound(
                    Unpooled.buffer().writeInt(FrontendDecoder.LARGEST_BEFORE_LOGIN + 1)))
        .hasMessageContaining("from 4 to 10000");
  }

  @Test
  void damagedValuesAreRefused() {
    int refused = 0;
    for (int round = 0; round < 30 * ROUNDS; round++) {
      PgType scalar = PgScalar.published().get(random.nextInt(PgScalar.published().size())).type();
      PgType type = random.nextInt(4) == 0 ? scalar.array() : scalar;
      byte[] bytes = new byte[random.nextInt(6) * 4];
      IntStream.range(0, bytes.length)
          .forEach(i -> bytes[i] = (byte) (random.nextBoolean() ? 0 : random.nextInt()));
      String text =
          random
              .ints(random.nextInt(12), 0, 20)
              .mapToObj(i -> "0129-:. {},\"\\edT+Z9y".substring(i, i + 1))
              .collect(joining());
      try {
        Object unused =
            random.nextBoolean()
                ? PgBinary.read(type, ByteBuffer.wrap(bytes))
                : PgText.parse(type, text, ZoneOffset.UTC);
      } catch (PgError expected) {
        refused++;
      }
    }
    assertThat(refused).isBetween(ROUNDS, 29 * ROUNDS);
  }

  @Test
  void damagedQueriesAreAnsweredOrRefused() throws Exception {
    List<String> queries = PostgresEmulation.linesOf(PgFuzzTest.class, "dialect.sql");
    List<String> words = List.of(String.join(" ", queries).split("(?=[ (),])|(?<=[(),])", -1));
    try (SqlPort port = new SqlPort(TestWarehouse.Engine.DUCKDB, "--timeout", "5");
        Connection connection = port.connect("viewer", "preferQueryMode=simple")) {
      for (int round = 0; round < ROUNDS; round++) {
        String[] parts =
            queries.get(random.nextInt(queries.size())).split("(?=[ (),])|(?<=[(),])", -1);
        parts[random.nextInt(parts.length)] =
            random.nextInt(4) == 0 ? "" : words.get(random.nextInt(words.size()));
        String sql = String.join("", parts);
        assertThat(SqlPort.refusal(connection, sql))
            .as(sql)
            .doesNotStartWith("XX000")
            .doesNotStartWith("08");
      }
    }
  }
}
