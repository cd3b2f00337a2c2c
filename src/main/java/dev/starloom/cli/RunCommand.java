package dev.starloom.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Load the warehouse, in dependency order, all or nothing.")
final class RunCommand extends LoadCommand {
  @Mixin private IntentOptions options = new IntentOptions();

  @Option(
      names = "--keep-going",
      description = "After a failure, commit the parts that do not depend on it.")
  private boolean keepsGoing;

  @Option(
      names = "--drop-expired",
      description = "Drop the rows that are older than a rolling fact's window.")
  private boolean dropsExpired;

  @Override
  int perform() {
    return load(options.intent(), dropsExpired, keepsGoing);
  }
}
