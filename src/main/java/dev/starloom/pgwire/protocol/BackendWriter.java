package dev.starloom.pgwire.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.starloom.pgwire.value.PgBinary;
import dev.starloom.pgwire.value.PgColumn;
import dev.starloom.pgwire.value.PgError;
import dev.starloom.pgwire.value.PgType;
import dev.starloom.pgwire.value.SqlState;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the server's messages. It holds two buffers at most, and so waits for a slow client. */
public final class BackendWriter {
  private static final int BUFFER_BYTES = 128 << 10;
  private static final int CLEARTEXT_PASSWORD = 3;

  private final Channel channel;
  private final Duration patience;
  private final TextValues texts = new TextValues();
  private ByteBuf out = Unpooled.buffer();
  private ChannelFuture sent;
  private int start;

  /** The messages without content. */
  public enum Receipt {
    PARSED('1'),
    BOUND('2'),
    CLOSED('3'),
    NO_DATA('n'),
    SUSPENDED('s'),
    EMPTY_QUERY('I');

    private final char type;

    Receipt(char type) {
      this.type = type;
    }
  }

  /**
   * @param patience how long a client may take none of what it is sent
   */
  public BackendWriter(Channel channel, Duration patience) {
    this.channel = channel;
    this.patience = patience;
    this.sent = channel.newSucceededFuture();
  }

  /** Drops whatever a failure has left of the message before. */
  private ByteBuf begin(char type) {
    return out.writerIndex(start).writeByte(type).writeInt(0);
  }

  private void end() {
    out.setInt(start + 1, out.writerIndex() - start - 1);
    start = out.writerIndex();
    if (start >= BUFFER_BYTES) {
      flush();
    }
  }

  private void text(String text) {
    out.writeCharSequence(text.replace('\0', ' '), UTF_8);
    out.writeByte(0);
  }

  public void flush() {
    if (start > 0) {
      if (!channel.eventLoop().inEventLoop()
          && (!sent.awaitUninterruptibly(patience.toMillis()) || !sent.isSuccess())) {
        start = 0;
        close();
        throw SqlState.CONNECTION_FAILURE.error("The client takes no more.");
      }
      sent = channel.writeAndFlush(out.writerIndex(start));
      out = Unpooled.buffer(start >= BUFFER_BYTES ? BUFFER_BYTES + 4096 : 256);
      start = 0;
    }
  }

  public void send(Receipt receipt) {
    begin(receipt.type);
    end();
  }

  /** Says that the server speaks version 3.0, without these extensions. */
  public void negotiateVersion(List<String> unknownOptions) {
    begin('v').writeInt(3 << 16).writeInt(unknownOptions.size());
    unknownOptions.forEach(this::text);
    end();
  }

  public void askForPassword() {
    begin('R').writeInt(CLEARTEXT_PASSWORD);
    end();
  }

  public void acceptLogin() {
    begin('R').writeInt(0);
    end();
  }

  public void cancelKey(int processId, int secret) {
    begin('K').writeInt(processId).writeInt(secret);
    end();
  }

  public void parameterStatus(String name, String value) {
    begin('S');
    text(name);
    text(value);
    end();
  }

  /**
   * Ends the answer to a request.
   *
   * @param status I, T or E: idle, in a transaction, or in a failed one
   */
  public void ready(char status) {
    begin('Z').writeByte(status);
    end();
    flush();
  }

  public void complete(String tag) {
    begin('C');
    text(tag);
    end();
  }

  public void error(PgError error) {
    report("ERROR", error);
  }

  public void close() {
    ChannelFuture unused = channel.close();
  }

  /** Tells the client why, and hangs up. */
  public void hangUp(PgError error) {
    report("FATAL", error);
    ChannelFuture unused = channel.writeAndFlush(out).addListener(ChannelFutureListener.CLOSE);
    out = Unpooled.buffer();
    start = 0;
  }

  private void report(String severity, PgError error) {
    begin('E');
    text("S" + severity);
    text("V" + severity);
    text("C" + error.state().code());
    text("M" + error.getMessage());
    if (error.offset() != PgError.NOWHERE) {
      text("P" + (error.offset() + 1));
    }
    out.writeByte(0);
    end();
  }

  public void describeParameters(List<PgType> types) {
    begin('t').writeShort(types.size());
    types.forEach(type -> out.writeInt(type.oid()));
    end();
  }

  public void describeRows(List<PgColumn> columns, ValueFormats formats) {
    begin('T').writeShort(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      PgType type = columns.get(i).type();
      text(columns.get(i).name());
      out.writeInt(0).writeShort(0).writeInt(type.oid()).writeShort(type.length());
      out.writeInt(type.modifier()).writeShort(formats.isBinary(i) ? 1 : 0);
    }
    end();
  }

  public void row(
      List<@Nullable Object> values, List<PgColumn> columns, ValueFormats formats, ZoneId zone) {
    begin('D').writeShort(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      Object value = values.get(i);
      int at = out.writerIndex();
      out.writeInt(-1);
      if (value != null) {
        PgType type = columns.get(i).type();
        if (formats.isBinary(i)) {
          PgBinary.write(type, value, out);
        } else {
          texts.write(type, value, zone, out);
        }
        out.setInt(at, out.writerIndex() - at - Integer.BYTES);
      }
    }
    end();
  }
}
