package dev.starloom.cli;

import dev.starloom.run.Records;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "List the rows that a run refused, and why.")
final class RejectsCommand extends ProjectCommand {
  @Option(
      names = "--run",
      paramLabel = "RUN",
      description = "Default: the latest run with rejects.")
  private @Nullable Long runId;

  @Option(names = "--source", paramLabel = "NAME", description = "Only this source's.")
  private @Nullable String source;

  @Override
  int perform() {
    printRows(sink -> new Records(project()).rejects(runId, source, sink));
    return DONE;
  }
}
