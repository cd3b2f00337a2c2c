package dev.starloom.run.diff;

import dev.starloom.engine.ScratchDatabase;
import dev.starloom.load.Target;
import java.util.List;

/** Names the reports that may show what a run has changed. */
@FunctionalInterface
public interface ReportFinder {
  /** The targets are all the project's, as the run resolved them. */
  List<String> affectedBy(List<TableDiff> tables, List<Target> targets, ScratchDatabase scratch);
}
