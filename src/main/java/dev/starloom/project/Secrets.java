package dev.starloom.project;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The project's passwords and tokens, so that no message or log repeats one. */
public final class Secrets {
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i)pass|pwd|secret|token|credential|_key$");
  private static final Pattern IN_URL =
      Pattern.compile(
          "(?i)(?:password|pwd|secret|token|key)\\w*=(\\{[^}]*}|[^;&]+)|//[^/:@]+:([^/]+)@|:thin:[^/@]+/([^@]+)@");

  private final Set<String> values =
      new TreeSet<>(
          Comparator.comparingInt(String::length)
              .reversed()
              .thenComparing(Comparator.naturalOrder()));

  /** Those of one login. */
  public static Secrets of(Database database) {
    Secrets secrets = new Secrets();
    secrets.noteLogin(database);
    return secrets;
  }

  void noteVariable(String name, String value) {
    if (SECRET_NAME.matcher(name).find()) {
      note(value);
    }
  }

  void noteLogin(Database database) {
    note(database.password());
    inUrl(database.url()).forEach(this::note);
  }

  static List<String> inUrl(String url) {
    return IN_URL
        .matcher(url)
        .results()
        .flatMap(found -> IntStream.rangeClosed(1, found.groupCount()).mapToObj(found::group))
        .filter(Objects::nonNull)
        .toList();
  }

  void note(@Nullable String value) {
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
