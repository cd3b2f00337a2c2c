package dev.starloom.engine.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An engine's own SQL for those of PostgreSQL's functions, operators and casts that it lacks, or
 * that mean something else there. It is read from {@code postgres.txt} when it is first needed.
 */
public final class PostgresEmulation {
  public static final PostgresEmulation NONE = new PostgresEmulation(null);

  private final @Nullable Class<?> dialect;
  private @Nullable Map<String, String> templates;

  private PostgresEmulation(@Nullable Class<?> dialect) {
    this.dialect = dialect;
  }

  public static PostgresEmulation beside(Class<?> dialect) {
    return new PostgresEmulation(dialect);
  }

  public synchronized Optional<String> templateOf(String key) {
    if (templates == null) {
      templates = new HashMap<>();
      for (String line : dialect == null ? List.<String>of() : linesOf(dialect, "postgres.txt")) {
        String[] sides = line.split(" := ", 2);
        for (String each : sides[0].split("; ", -1)) {
          templates.put(each, sides[1]);
        }
      }
    }
    return Optional.ofNullable(templates.get(key));
  }

  /** A resource's entries, without comments. An indented line continues the one before it. */
  public static List<String> linesOf(Class<?> owner, String name) {
    try (InputStream file = requireNonNull(owner.getResourceAsStream(name))) {
      return new String(file.readAllBytes(), UTF_8)
          .replaceAll("\\R +", " ")
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
