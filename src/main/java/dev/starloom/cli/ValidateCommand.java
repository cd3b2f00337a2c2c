package dev.starloom.cli;

import dev.starloom.load.Target;
import dev.starloom.plan.CubeStep;
import dev.starloom.report.Reports;
import dev.starloom.run.Inspector;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Command;

@Command(description = "Check the project's names, columns and SQL, and load nothing.")
final class ValidateCommand extends ProjectCommand {
  @Override
  int perform() {
    List<Target> targets = new Inspector(project(), console().clock()).validate();
    Reports.check(project(), CubeStep.bind(project(), targets));
    List<String> names = targets.stream().map(Target::name).toList();
    if (format() == Format.JSON) {
      Json.write(out(), new TreeMap<>(Map.of("names", names, "problems", List.of())));
    } else {
      out()
          .println(
              TextTable.harmless(project().definition().name())
                  + " is valid: "
                  + names.size()
                  + " sources, views and tables.");
    }
    return DONE;
  }
}
