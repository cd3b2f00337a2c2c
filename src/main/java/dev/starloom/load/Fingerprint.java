package dev.starloom.load;

import static dev.starloom.engine.Sql.quote;
import static java.util.stream.Collectors.joining;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A short, stable digest of logic. It is stored, so its method must not change. */
public final class Fingerprint {
  private static final Pattern QUOTED_OR_SPACE = Pattern.compile("'[^']*+'|\\s+");

  private Fingerprint() {}

  /** Digests the parts' text; spacing outside quotes makes no difference. */
  public static String of(@Nullable Object... parts) {
    String text =
        Arrays.stream(parts)
            .map(
                part ->
                    QUOTED_OR_SPACE
                        .matcher(String.valueOf(part).strip())
                        .replaceAll(
                            found ->
                                Matcher.quoteReplacement(
                                    found.group().isBlank() ? " " : found.group())))
            .collect(joining("\n"));
    try {
      return HexFormat.of()
          .formatHex(
              MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)),
              0,
              8);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Digests SQL together with the logic of each column that it may name. */
  public static String ofSql(String sql, Collection<Field> inScope) {
    return of(sql, mentionedIn(sql, inScope).stream().map(Field::logic).sorted().toList());
  }

  /** The fields whose names stand in the SQL as words; it may be more than the SQL really uses. */
  public static List<Field> mentionedIn(String sql, Collection<Field> fields) {
    String text = sql.toLowerCase(Locale.ROOT);
    Set<String> words = new HashSet<>(Arrays.asList(text.split("[^\\p{L}\\p{N}_]+", -1)));
    return fields.stream()
        .filter(field -> words.contains(field.name()) || text.contains(quote(field.name())))
        .toList();
  }
}
