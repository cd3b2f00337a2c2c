package dev.starloom.cli.command.release;

import dev.starloom.cli.command.ProjectCommand;
import dev.starloom.release.Backups;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    description = "Put a backup in the place of an embedded warehouse, keeping a copy of that.")
public final class RestoreCommand extends ProjectCommand {
  @Parameters(paramLabel = "FILE", description = "What `starloom backup` wrote.")
  private Path file = Path.of("");

  @Override
  public int perform() {
    Backups.BackupFile copy =
        betweenLoads(() -> new Backups(warehouses(), project(), console().clock()).restore(file));
    printResult(
        copy,
        "The warehouse is as run "
            + copy.lastRun()
            + " left it."
            + (copy.replaced() == null ? "" : "\nWhat it held is kept in " + copy.replaced() + ".")
            + (copy.hasErasedValues()
                ? "\nIt has values that were erased since. Run `starloom run` now, which erases them again."
                : "")
            + (project().deliveries().isEmpty()
                ? ""
                : "\n`starloom deliver`, or the next run, brings this to the databases in `publish`."));
    return DONE;
  }
}
