package dev.starloom.cli.command.load;

import dev.starloom.cli.command.ProjectCommand;
import dev.starloom.load.Target;
import dev.starloom.report.ProjectValidation;
import dev.starloom.run.inspect.ProjectInspector;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Command;

@Command(description = "Check the project's names, columns and SQL, and load nothing.")
public final class ValidateCommand extends ProjectCommand {
  @Override
  public int perform() {
    List<Target> targets = ProjectValidation.of(warehouses(), project(), console().clock());
    new ProjectInspector(warehouses(), project(), console().clock()).requireLoadSettings(targets);
    List<String> names = targets.stream().map(Target::name).toList();
    printResult(
        new TreeMap<>(Map.of("names", names, "problems", List.of())),
        project().definition().name()
            + " is valid: "
            + names.size()
            + " sources, views and tables.");
    return DONE;
  }
}
