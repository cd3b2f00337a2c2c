package dev.starloom.project.yaml;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The project's passwords and tokens, so that no message or log repeats one. */
public final class Secrets {
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i)pass|pwd|secret|token|credential|_key$");

  /**
   * A setting and its value, or the password of user:password@host or Oracle's user/password@host.
   */
  private static final Pattern IN_URL =
      Pattern.compile(
          "(?i)(?<!\\w)(?=\\w*?(?:password|pwd|secret|token|key))(\\w++)=(\\{[^}]*}|[^;&]+)"
              + "|//[^/:@;?]+:(?!\\d+[;?][\\w.]+=)([^/]+)@|:thin:[^/@]+/([^@]+)@");

  /** Such as X-Api-Key or sig, but not sort_key. */
  private static final Pattern SECRET_FIELD =
      Pattern.compile(
          "(?i)(.*(api|access|auth|app|private|subscription|functions)[_-]?)?key|.*-key|sig"
              + "|.*(password|pwd|secret|token|signature|authorization|auth|cookie)");

  /** Such as allowPublicKeyRetrieval=true. */
  private static final Pattern SWITCH =
      Pattern.compile("(?i)(?!\\w*(?:password|pwd)=)\\w+=(?:true|false|on|off)");

  private final Set<String> values =
      new TreeSet<>(
          Comparator.comparingInt(String::length)
              .reversed()
              .thenComparing(Comparator.naturalOrder()));

  /** Whether an HTTP header or query parameter of this name is likely to hold a secret. */
  public static boolean isSecretField(String name) {
    return SECRET_FIELD.matcher(name).matches();
  }

  /** The values of such parameters in the query of an HTTP URL. */
  public static List<String> inQuery(String url) {
    return Pattern.compile("[?&]([^=&\\s]+)=([^&\\s]+)")
        .matcher(url.matches("(?is).*https?://.*") ? url : "")
        .results()
        .filter(pair -> isSecretField(pair.group(1)))
        .map(pair -> pair.group(2))
        .toList();
  }

  void addIfSecret(String name, String value) {
    if (SECRET_NAME.matcher(name).find()) {
      add(value);
    }
  }

  public void addLogin(String url, @Nullable String password) {
    add(password);
    inUrl(url).forEach(this::add);
  }

  public static List<String> inUrl(String url) {
    return secretsIn(url).stream().map(found -> found.group(valueGroupOf(found))).toList();
  }

  /** The URL with each secret replaced, given its setting's name and its value. */
  public static String replacedInUrl(String url, BinaryOperator<String> replacement) {
    StringBuilder replaced = new StringBuilder();
    int done = 0;
    for (MatchResult found : secretsIn(url)) {
      int value = valueGroupOf(found);
      replaced
          .append(url, done, found.start(value))
          .append(
              replacement.apply(
                  Objects.requireNonNullElse(found.group(1), "password"), found.group(value)));
      done = found.end(value);
    }
    return replaced.append(url, done, url.length()).toString();
  }

  private static List<MatchResult> secretsIn(String url) {
    return IN_URL
        .matcher(url)
        .results()
        .filter(found -> !SWITCH.matcher(found.group()).matches())
        .toList();
  }

  private static int valueGroupOf(MatchResult found) {
    return IntStream.rangeClosed(2, found.groupCount())
        .filter(group -> found.group(group) != null)
        .findFirst()
        .orElseThrow();
  }

  public void add(@Nullable String value) {
    if (value != null && !value.isBlank()) {
      values.add(value);
    }
  }

  /** False after a password was rotated. */
  public boolean areSameAs(Secrets other) {
    return values.equals(other.values);
  }

  public String hide(String text) {
    for (String value : values) {
      // Whole words only, or a password such as "etl" would mangle unrelated text.
      text =
          text.replaceAll("(?<![\\p{Alnum}_])" + Pattern.quote(value) + "(?![\\p{Alnum}_])", "***");
    }
    return text;
  }
}
