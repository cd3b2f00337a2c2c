package dev.starloom.pgwire.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The protocol's binary format. */
public final class PgBinary {
  private static final LocalDateTime EPOCH = LocalDate.of(2000, 1, 1).atStartOfDay();
  private static final long EPOCH_DAY = EPOCH.toLocalDate().toEpochDay();
  private static final long EPOCH_SECOND = EPOCH.toEpochSecond(ZoneOffset.UTC);
  private static final int NEGATIVE = 0x4000;
  private static final int MOST_DIGIT_GROUPS = 250;
  private static final BigInteger GROUP = BigInteger.valueOf(10_000);

  private PgBinary() {}

  /** A parameter's value, as {@link PgText#parse} would give it. */
  public static Object read(PgType type, ByteBuffer bytes) {
    try {
      Object value = type.hasElements() ? readArray(type, bytes) : readScalar(type.scalar(), bytes);
      if (!bytes.hasRemaining()) {
        return value;
      }
    } catch (BufferUnderflowException
        | IndexOutOfBoundsException
        | IllegalArgumentException
        | ArithmeticException
        | DateTimeException malformed) {
      // Refused below.
    }
    throw SqlState.INVALID_BINARY.error("incorrect binary data format for type " + type);
  }

  private static Object readScalar(PgScalar type, ByteBuffer bytes) {
    return switch (type) {
      case BOOL -> bytes.get() != 0;
      case INT2 -> (long) bytes.getShort();
      case INT4 -> (long) bytes.getInt();
      case INT8 -> bytes.getLong();
      case OID, REGPROC, REGCLASS, REGTYPE, REGNAMESPACE -> Integer.toUnsignedLong(bytes.getInt());
      case NUMERIC, INEXACT -> readNumeric(bytes);
      case FLOAT4 -> (double) bytes.getFloat();
      case FLOAT8 -> bytes.getDouble();
      case DATE -> LocalDate.ofEpochDay(EPOCH_DAY + bytes.getInt());
      case TIMESTAMP, TIMESTAMPTZ -> EPOCH.plus(bytes.getLong(), ChronoUnit.MICROS);
      case TIME -> LocalTime.ofNanoOfDay(Math.multiplyExact(bytes.getLong(), 1000));
      case INTERVAL -> {
        long micros = bytes.getLong();
        int days = bytes.getInt();
        yield new PgInterval(bytes.getInt(), days, micros);
      }
      default -> PgText.decode(bytes);
    };
  }

  private static BigDecimal readNumeric(ByteBuffer bytes) {
    int groups = bytes.getShort();
    int weight = bytes.getShort();
    int sign = bytes.getShort();
    int scale = bytes.getShort();
    if ((sign != 0 && sign != NEGATIVE)
        || scale < 0
        || IntStream.of(groups, weight, scale / 4).anyMatch(n -> Math.abs(n) > MOST_DIGIT_GROUPS)) {
      throw new IllegalArgumentException();
    }
    BigInteger digits = BigInteger.ZERO;
    for (int i = 0; i < groups; i++) {
      digits = digits.multiply(GROUP).add(BigInteger.valueOf(bytes.getShort()));
    }
    return new BigDecimal(sign == 0 ? digits : digits.negate(), 4 * (groups - weight - 1))
        .setScale(scale, RoundingMode.DOWN);
  }

  private static List<@Nullable Object> readArray(PgType type, ByteBuffer bytes) {
    int dimensions = bytes.getInt();
    bytes.getInt();
    if (bytes.getInt() != type.element().oid() || dimensions < 0 || dimensions > 1) {
      throw new IllegalArgumentException();
    }
    List<@Nullable Object> elements = new ArrayList<>();
    if (dimensions == 1) {
      int count = bytes.getInt();
      bytes.getInt();
      for (int i = 0; i < count; i++) {
        int length = bytes.getInt();
        elements.add(
            length == -1 ? null : read(type.element(), bytes.slice(bytes.position(), length)));
        bytes.position(bytes.position() + Math.max(0, length));
      }
    }
    return elements;
  }

  /** Writes a value, as an engine gives it, without its length. */
  public static void write(PgType type, Object value, ByteBuf out) {
    if (type.hasElements()) {
      writeArray(type, PgValues.elementsOf(value), out);
      return;
    }
    switch (type.scalar()) {
      case BOOL -> out.writeBoolean(value.equals(true));
      case INT2 -> out.writeShort(((Number) value).intValue());
      case INT4 -> out.writeInt(Math.toIntExact(((Number) value).longValue()));
      case OID, REGPROC, REGCLASS, REGTYPE, REGNAMESPACE ->
          out.writeInt(((Number) value).intValue());
      case INT8 -> out.writeLong(((Number) value).longValue());
      case NUMERIC, INEXACT -> writeNumeric(PgValues.decimalOf(value), out);
      case FLOAT4 -> out.writeFloat(((Number) value).floatValue());
      case FLOAT8 -> out.writeDouble(((Number) value).doubleValue());
      case DATE -> out.writeInt(Math.toIntExact(PgValues.dateOf(value).toEpochDay() - EPOCH_DAY));
      case TIMESTAMP, TIMESTAMPTZ -> {
        LocalDateTime time = PgValues.timestampOf(value);
        long seconds = time.toEpochSecond(ZoneOffset.UTC) - EPOCH_SECOND;
        out.writeLong(seconds * 1_000_000 + time.toLocalTime().toNanoOfDay() / 1000 % 1_000_000);
      }
      case TIME -> out.writeLong(PgValues.timeOf(value).toNanoOfDay() / 1000);
      case INTERVAL -> {
        PgInterval span = PgValues.intervalOf(value);
        out.writeLong(span.micros()).writeInt(span.days()).writeInt(span.months());
      }
      default -> out.writeCharSequence(value.toString(), UTF_8);
    }
  }

  /** Groups of four digits, counted from the point, without the zeros at either end. */
  private static void writeNumeric(BigDecimal number, ByteBuf out) {
    int scale = Math.max(0, number.scale());
    int fractionGroups = (scale + 3) / 4;
    String digits = number.abs().movePointRight(4 * fractionGroups).toBigInteger().toString();
    digits = "0".repeat(-digits.length() & 3) + digits;
    int groups = digits.length() / 4;
    int weight = number.signum() == 0 ? 0 : groups - fractionGroups - 1;
    while (groups > 0 && digits.startsWith("0000", 4 * (groups - 1))) {
      groups--;
    }
    out.writeShort(groups).writeShort(weight);
    out.writeShort(number.signum() < 0 ? NEGATIVE : 0).writeShort(scale);
    for (int i = 0; i < groups; i++) {
      out.writeShort(Integer.parseInt(digits, 4 * i, 4 * i + 4, 10));
    }
  }

  private static void writeArray(PgType type, List<?> elements, ByteBuf out) {
    out.writeInt(elements.isEmpty() ? 0 : 1);
    out.writeInt(elements.stream().anyMatch(Objects::isNull) ? 1 : 0)
        .writeInt(type.element().oid());
    if (!elements.isEmpty()) {
      out.writeInt(elements.size()).writeInt(type.isVector() ? 0 : 1);
    }
    for (Object element : elements) {
      int start = out.writerIndex();
      out.writeInt(-1);
      if (element != null) {
        write(type.element(), element, out);
        out.setInt(start, out.writerIndex() - start - Integer.BYTES);
      }
    }
  }
}
