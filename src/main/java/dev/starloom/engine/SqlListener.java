package dev.starloom.engine;

/** Hears of each statement that a session has sent to its engine. */
@FunctionalInterface
public interface SqlListener {
  SqlListener NONE = (sql, millis) -> {};

  /** The statement has ended, well or not. */
  void sent(String sql, long millis);
}
