package dev.starloom.engine;

import dev.starloom.project.Secrets;
import java.util.function.UnaryOperator;

/** Prints each statement with its duration when {@code STARLOOM_TRACE} is set, for profiling. */
public final class SqlTrace {
  private static final boolean IS_ON = System.getenv("STARLOOM_TRACE") != null;

  private static volatile UnaryOperator<String> hideSecrets = UnaryOperator.identity();

  private SqlTrace() {}

  static void hide(Secrets secrets) {
    hideSecrets = secrets::hide;
  }

  static void record(String sql, long nanos) {
    if (IS_ON) {
      System.err.println("-- " + nanos / 1_000_000 + " ms\n" + hideSecrets.apply(sql) + ";");
    }
  }
}
