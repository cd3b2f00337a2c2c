package dev.starloom.cli;

import dev.starloom.run.Records;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "Ask the warehouse one read-only query.")
final class SqlCommand extends ProjectCommand {
  @Parameters(paramLabel = "QUERY", description = "SQL, in the warehouse's dialect.")
  private String query = "";

  @Override
  boolean onlyReads() {
    return true;
  }

  @Override
  int perform() {
    printRows(sink -> new Records(project()).ask(query, sink));
    return DONE;
  }
}
