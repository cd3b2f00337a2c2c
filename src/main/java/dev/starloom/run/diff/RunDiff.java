package dev.starloom.run.diff;

import dev.starloom.error.Problem;
import java.util.List;

/**
 * What a run did before it was taken back.
 *
 * @param changes to the schema and to logic
 * @param tables those that it changed, in load order
 * @param notes its steps' notes and rejects
 * @param reports those that may show any of the tables' changes
 * @param refusals the losses that it went through with, and that a real run must be allowed
 */
public record RunDiff(
    List<String> changes,
    List<TableDiff> tables,
    List<String> notes,
    List<String> reports,
    List<Problem> refusals) {
  public RunDiff withReports(List<String> affected) {
    return new RunDiff(changes, tables, notes, affected, refusals);
  }
}
