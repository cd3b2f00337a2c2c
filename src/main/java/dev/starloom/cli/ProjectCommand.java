package dev.starloom.cli;

import dev.starloom.engine.RowSink;
import dev.starloom.project.Project;
import dev.starloom.project.ProjectFiles;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that works on a project. */
abstract class ProjectCommand extends BaseCommand {
  @Option(
      names = {"-p", "--project"},
      paramLabel = "DIR",
      description = "The project's folder. Default: this one.",
      order = -2)
  private Path folder = Path.of("");

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (default), json or csv.",
      order = -1)
  private Format format = Format.TEXT;

  private @Nullable Project project;

  final Project project() {
    if (project == null) {
      project = ProjectFiles.read(folder, console().environment());
    }
    return project;
  }

  @Override
  final Format format() {
    return format;
  }

  @Override
  final String hideSecrets(String text) {
    return project == null ? text : project.secrets().hide(text);
  }

  /** Prints the rows that a source of them gives, in the chosen format. */
  final void printRows(Consumer<RowSink> source) {
    try (RowPrinter printer = format.printer(out())) {
      source.accept(printer);
    }
  }
}
