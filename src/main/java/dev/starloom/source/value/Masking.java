package dev.starloom.source.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Source;
import dev.starloom.type.ColumnType;
import java.io.Serializable;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** A source's {@code mask}: what is kept of some columns' text, in place of the text itself. */
public final class Masking implements Serializable {
  public static final Masking NONE = new Masking(Map.of(), List.of(), "-", /* isNone= */ true);

  private static final long serialVersionUID = 1L;
  private static final String ALGORITHM = "HmacSHA256";
  private static final String STARS = "****";
  private static final int SHOWN = 4;
  private static final Pattern HASH = Pattern.compile("[0-9a-f]{64}");

  private final Map<String, Source.Mask> masks;
  private final List<String> nulls;
  private final SecretKeySpec key;
  private final boolean isNone;

  /** Leads a cell in a scratch file that is masked already. */
  private final String mark;

  private Masking(
      Map<String, Source.Mask> masks, List<String> nulls, String secret, boolean isNone) {
    this.isNone = isNone;
    this.masks = masks;
    this.nulls = nulls;
    this.key = new SecretKeySpec(secret.getBytes(UTF_8), ALGORITHM);
    this.mark =
        masks.isEmpty() ? "" : HexFormat.of().formatHex(newMac().doFinal(new byte[1]), 0, 8);
  }

  public static Masking of(Source source, Definition definition, Supplier<String> secret) {
    return !definition.seesMaskedText(source)
        ? NONE
        : new Masking(
            source.mask(),
            source.nulls(),
            source.mask().containsValue(Source.Mask.HASH) ? secret.get() : "-",
            /* isNone= */ false);
  }

  private Mac newMac() {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(key);
      return mac;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Whether the text of the source's rows may be kept. */
  public boolean isNone() {
    return isNone;
  }

  /** The mask of a column, for one thread. */
  public Optional<ColumnMask> of(String column) {
    return Optional.ofNullable(masks.get(column)).map(ColumnMask::new);
  }

  /** One column's mask. */
  public final class ColumnMask {
    private final Source.Mask kind;
    private final Mac mac = newMac();
    private final CellParser parser =
        new TextParser(
            new ColumnFormat(
                ColumnType.TEXT, CellKind.MARKED, nulls, null, null, false, null, null));

    private ColumnMask(Source.Mask kind) {
      this.kind = kind;
    }

    /** Differs for each kind of mask and each secret, and gives no secret away. */
    public String fingerprint() {
      return kind + " " + apply("\0" + kind);
    }

    /** What is kept of a value. */
    public String apply(String value) {
      if (value.startsWith(mark)) {
        return value.substring(mark.length());
      }
      // Otherwise a line of totals could not be told from a row.
      if (TotalLabel.isNoName(value)) {
        return value;
      }
      return switch (kind) {
        case HASH -> HexFormat.of().formatHex(mac.doFinal(value.getBytes(UTF_8)));
        case LAST4 ->
            value.codePointCount(0, value.length()) <= SHOWN
                ? STARS
                : STARS + value.substring(value.offsetByCodePoints(value.length(), -SHOWN));
        case REDACT -> STARS;
      };
    }

    /** For what a person typed, who may have had the value or what is kept of it. */
    public String markedIfMasked(String text) {
      return kind == Source.Mask.HASH && HASH.matcher(text).matches() ? mark + text : text;
    }

    /** Masks each value on its way to a sink. */
    public ValueSink before(ValueSink sink) {
      return textSink(
          (row, text) -> {
            byte[] masked = apply(text).getBytes(UTF_8);
            sink.add(row, masked, 0, masked.length);
          });
    }

    /**
     * Reads a cell, and gives what is kept of it unless it is NULL.
     *
     * @return null, or why the cell is no text
     */
    public @Nullable String read(String cell, Consumer<String> kept) {
      byte[] bytes = cell.getBytes(UTF_8);
      return parser.read(
          bytes, 0, bytes.length, textSink((row, text) -> kept.accept(apply(text))), 0);
    }

    /** What is kept, as a scratch file has it. */
    public String marked(String masked) {
      return mark + masked;
    }
  }

  private static ValueSink textSink(BiConsumer<Integer, String> taker) {
    return new ValueSink() {
      @Override
      public void add(int row, byte[] bytes, int from, int to) {
        taker.accept(row, CellParser.textOf(bytes, from, to));
      }

      @Override
      public void add(int row, long value) {
        throw new IllegalStateException("Only text is masked.");
      }

      @Override
      public void addLostDigits(int row, long lost) {
        throw new IllegalStateException("Only text is masked.");
      }
    };
  }
}
