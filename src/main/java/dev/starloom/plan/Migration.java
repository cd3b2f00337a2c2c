package dev.starloom.plan;

import dev.starloom.engine.Statement;
import dev.starloom.load.Fill;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to bring one target's stored tables to its description.
 *
 * @param summary each change, in words
 * @param formerName the stored name that it takes over, if it was renamed
 * @param wholeInputs those of which it needs every row ever sent, not just the ones that it stores
 * @param settings to store with its rows
 */
public record Migration(
    List<String> summary,
    List<Statement> statements,
    Fill fill,
    @Nullable String formerName,
    Set<String> wholeInputs,
    LoadedSettings settings) {

  Migration rebuilding() {
    return new Migration(
        summary, statements, fill.because(Fill.Reason.REBUILD), formerName, wholeInputs, settings);
  }

  /** Whether the stored tables can be used as they are. */
  public boolean leavesTablesAlone() {
    return statements.isEmpty();
  }
}
