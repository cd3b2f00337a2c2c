package dev.starloom.plan.migrate;

import dev.starloom.engine.sql.Statement;
import dev.starloom.load.Backfill;
import dev.starloom.plan.catalog.LoadedSettings;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What it takes to bring one target's stored tables to its description.
 *
 * @param summary each change, in words
 * @param storedName the name that it is stored under so far, which is its own unless it was renamed
 * @param renamedColumns new names by stored ones
 * @param inputsNeededInFull those of which it needs every row ever sent, not just the ones that it
 *     stores
 * @param selectsOtherRows whether a setting changed that says which rows it gets or keeps
 * @param settings to store with its rows
 */
public record Migration(
    List<String> summary,
    List<Statement> statements,
    Backfill backfill,
    String storedName,
    Map<String, String> renamedColumns,
    Set<String> inputsNeededInFull,
    boolean selectsOtherRows,
    LoadedSettings settings) {

  public Migration rebuilding() {
    return withBackfill(backfill.withReason(Backfill.Reason.REBUILD));
  }

  Migration withBackfill(Backfill other) {
    return new Migration(
        summary,
        statements,
        other,
        storedName,
        renamedColumns,
        inputsNeededInFull,
        selectsOtherRows,
        settings);
  }

  /** Whether the stored tables can be used as they are. */
  public boolean leavesTablesAlone() {
    return statements.isEmpty();
  }
}
