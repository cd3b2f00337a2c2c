package dev.starloom.project;

import org.jspecify.annotations.Nullable;

/**
 * One thing that is wrong, in words that say what to do about it.
 *
 * @param code stable across releases, for scripts and searches
 */
public record Problem(String code, @Nullable Location location, String message) {
  public Problem(String code, String message) {
    this(code, null, message);
  }

  @Override
  public String toString() {
    return (location == null ? "" : location + "  ")
        + code
        + "\n"
        + message.indent(2).stripTrailing();
  }
}
