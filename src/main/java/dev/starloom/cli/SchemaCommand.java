package dev.starloom.cli;

import dev.starloom.project.ProjectSchema;
import picocli.CommandLine.Command;

@Command(description = "Print the JSON Schema of project files, for editors.")
final class SchemaCommand extends BaseCommand {
  @Override
  int perform() {
    Json.write(out(), ProjectSchema.describe());
    return DONE;
  }
}
