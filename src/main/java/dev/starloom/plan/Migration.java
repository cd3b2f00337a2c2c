package dev.starloom.plan;

import dev.starloom.engine.Statement;
import dev.starloom.load.Fill;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to bring one target's stored tables to its description.
 *
 * @param summary each change, in words
 * @param formerName the stored name that it takes over, if it was renamed
 */
public record Migration(
    List<String> summary, List<Statement> statements, Fill fill, @Nullable String formerName) {
  /** Whether the stored tables can be used as they are. */
  public boolean leavesTablesAlone() {
    return statements.isEmpty();
  }
}
