package dev.starloom.pgwire.protocol;

import dev.starloom.pgwire.protocol.FrontendMessage.Signal;
import dev.starloom.pgwire.value.PgError;
import dev.starloom.pgwire.value.PgText;
import dev.starloom.pgwire.value.SqlState;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a client's bytes into messages. A length past the limit is refused before its bytes come.
 */
public final class FrontendDecoder extends ByteToMessageDecoder {
  public static final int LARGEST_BEFORE_LOGIN = 10_000;
  public static final int LARGEST_MESSAGE = 1 << 20;

  private static final int CANCEL = 80_877_102;
  private static final int TLS = 80_877_103;
  private static final int GSS = 80_877_104;

  private Phase phase = Phase.STARTUP;

  private enum Phase {
    STARTUP,
    PASSWORD,
    SESSION,
    BROKEN
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    int header = phase == Phase.STARTUP ? 0 : 1;
    if (phase == Phase.BROKEN) {
      in.skipBytes(in.readableBytes());
    } else if (in.readableBytes() >= header + Integer.BYTES) {
      try {
        int length = in.getInt(in.readerIndex() + header);
        int largest = phase == Phase.SESSION ? LARGEST_MESSAGE : LARGEST_BEFORE_LOGIN;
        if (length < Integer.BYTES || length > largest) {
          throw SqlState.PROTOCOL_VIOLATION.error(
              "A message claims "
                  + Integer.toUnsignedString(length)
                  + " bytes, and may have from 4 to "
                  + largest
                  + ".");
        }
        if (in.readableBytes() >= header + length) {
          char type = header == 0 ? 0 : (char) in.readUnsignedByte();
          byte[] body = new byte[length - Integer.BYTES];
          in.skipBytes(Integer.BYTES).readBytes(body);
          FrontendMessage message = messageOf(type, ByteBuffer.wrap(body));
          if (message == Signal.TLS_REQUEST && in.isReadable()) {
            // They would be taken for part of the encrypted session.
            throw SqlState.PROTOCOL_VIOLATION.error("received unencrypted data after SSL request");
          }
          out.add(message);
        }
      } catch (PgError e) {
        phase = Phase.BROKEN;
        throw e;
      }
    }
  }

  private FrontendMessage messageOf(char type, ByteBuffer body) {
    if (phase != Phase.STARTUP
        && (phase == Phase.PASSWORD ? "pX" : "QPBDECHSX").indexOf(type) < 0) {
      throw SqlState.PROTOCOL_VIOLATION.error("invalid frontend message type " + (int) type);
    }
    PgError error = SqlState.PROTOCOL_VIOLATION.error("invalid message format");
    boolean isInSession = phase == Phase.SESSION;
    try {
      FrontendMessage message = phase == Phase.STARTUP ? startup(body) : typed(type, body);
      if (!body.hasRemaining()) {
        return message;
      }
    } catch (PgError e) {
      error = e;
    } catch (BufferUnderflowException | IndexOutOfBoundsException cutShort) {
      // The first error stands.
    }
    if (!isInSession || type == 'S') {
      throw error;
    }
    return new FrontendMessage.Malformed(error, type == 'Q');
  }

  private FrontendMessage startup(ByteBuffer body) {
    int code = body.getInt();
    if (code == TLS || code == GSS) {
      return code == TLS ? Signal.TLS_REQUEST : Signal.GSS_REQUEST;
    }
    if (code == CANCEL) {
      return new FrontendMessage.CancelRequest(body.getInt(), body.getInt());
    }
    if (code >> 16 != 3) {
      throw SqlState.FEATURE_NOT_SUPPORTED.error(
          "unsupported frontend protocol: the server speaks version 3.0");
    }
    Map<String, String> parameters = new LinkedHashMap<>();
    for (String name = text(body); !name.isEmpty(); name = text(body)) {
      parameters.put(name, text(body));
    }
    phase = Phase.PASSWORD;
    return new FrontendMessage.Startup(code & 0xFFFF, parameters);
  }

  private FrontendMessage typed(char type, ByteBuffer body) {
    phase = Phase.SESSION;
    return switch (type) {
      case 'p' -> new FrontendMessage.Password(text(body));
      case 'Q' -> new FrontendMessage.SimpleQuery(text(body));
      case 'P' -> new FrontendMessage.Parse(text(body), text(body), list(body, body::getInt));
      case 'B' ->
          new FrontendMessage.Bind(
              text(body), text(body), formats(body), values(body), formats(body));
      case 'D' -> new FrontendMessage.Describe(isPortal(body), text(body));
      case 'E' -> new FrontendMessage.Execute(text(body), body.getInt());
      case 'C' -> new FrontendMessage.Close(isPortal(body), text(body));
      case 'H' -> Signal.FLUSH;
      case 'S' -> Signal.SYNC;
      default -> Signal.TERMINATE;
    };
  }

  private static String text(ByteBuffer body) {
    int start = body.position();
    while (body.get() != 0) {}
    return PgText.decode(body.slice(start, body.position() - start - 1));
  }

  private static boolean isPortal(ByteBuffer body) {
    byte kind = body.get();
    if (kind != 'P' && kind != 'S') {
      throw SqlState.PROTOCOL_VIOLATION.error("invalid message subtype " + kind);
    }
    return kind == 'P';
  }

  private static <T> List<T> list(ByteBuffer body, Supplier<T> item) {
    List<T> items = new ArrayList<>();
    for (int left = Short.toUnsignedInt(body.getShort()); left > 0; left--) {
      items.add(item.get());
    }
    return items;
  }

  private static ValueFormats formats(ByteBuffer body) {
    List<Short> codes = list(body, body::getShort);
    if (codes.stream().anyMatch(code -> code != 0 && code != 1)) {
      throw SqlState.PROTOCOL_VIOLATION.error("unsupported format code");
    }
    return new ValueFormats(codes.stream().map(code -> code == 1).toList());
  }

  private static List<@Nullable ByteBuffer> values(ByteBuffer body) {
    List<@Nullable ByteBuffer> values = new ArrayList<>();
    for (int left = Short.toUnsignedInt(body.getShort()); left > 0; left--) {
      int length = body.getInt();
      values.add(length == -1 ? null : body.slice(body.position(), length));
      body.position(body.position() + Math.max(0, length));
    }
    return values;
  }
}
