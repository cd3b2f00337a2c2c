package dev.starloom.cli.command.load;

import dev.starloom.cli.command.ProjectCommand;
import dev.starloom.cli.output.JsonOutput;
import dev.starloom.cli.output.OutputFormat;
import dev.starloom.cli.output.TextTable;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Problem;
import dev.starloom.error.Words;
import dev.starloom.plan.PlanRequest;
import dev.starloom.run.Progress;
import dev.starloom.run.RunReport;
import dev.starloom.run.erase.ErasureReport;
import dev.starloom.run.erase.ErasureRequest;
import dev.starloom.run.execute.Eraser;
import dev.starloom.run.execute.Runner;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Remove a person's personal values from everything that is stored, for good.")
public final class EraseCommand extends ProjectCommand {
  private static final int KEYS_SHOWN = 10;

  @Parameters(paramLabel = "SOURCE", description = "The source that lists its personal columns.")
  private String source = "";

  @Option(
      names = "--key",
      paramLabel = "VALUE",
      description = "Whose. Repeat it for several; a key of several columns is written as 7,DE.")
  private List<String> keys = new ArrayList<>();

  @Option(names = "--keys", paramLabel = "FILE", description = "A file with a key on each line.")
  private @Nullable Path file;

  @Option(names = "--dry-run", description = "Only show what it would touch.")
  private boolean isDryRun;

  @Option(
      names = "--allow",
      paramLabel = "NAME",
      split = ",",
      description =
          "Accept the loss that a refusal names: a fact's rows, or values of unknown people.")
  private List<String> allowed = new ArrayList<>();

  @Override
  public int perform() {
    ErasureRequest request =
        new ErasureRequest(
            source,
            Stream.concat(keys.stream(), linesOfFile()).toList(),
            PlanRequest.ORDINARY.allowing(allowed).allowed());
    Runner runner = new Runner(warehouses(), project(), console().clock(), Progress.SILENT);
    return betweenLoads(
        () -> {
          if (isDryRun) {
            List<Problem> shortfalls = Eraser.tryOut(runner, request, this::show);
            say("Nothing was changed.");
            return exitAfter(shortfalls);
          }
          RunReport report = Eraser.erase(runner, request, this::show);
          say(
              (report.problems().isEmpty() ? "Erased" : "Erased in part")
                  + ", as run "
                  + report.runId()
                  + ".");
          return exitAfter(report.problems());
        });
  }

  private int exitAfter(List<Problem> problems) {
    printProblems(problems);
    return problems.isEmpty() ? DONE : WORK_FAILED;
  }

  private Stream<String> linesOfFile() {
    if (file == null) {
      return Stream.empty();
    }
    try {
      return Files.readString(file)
          .replaceFirst("^\uFEFF", "")
          .lines()
          .filter(line -> !line.isBlank());
    } catch (IOException e) {
      throw Failure.of(
              ErrorCode.UNREADABLE,
              "Cannot read "
                  + file
                  + (e instanceof CharacterCodingException
                      ? ": it is not text in UTF-8."
                      : ": there is no such file, or it is closed to you."))
          .causedBy(e);
    }
  }

  private void show(ErasureReport report) {
    if (format() == OutputFormat.JSON) {
      JsonOutput.write(out(), report);
      return;
    }
    say("Erasing " + Words.count(report.keys(), "key") + " of " + report.source() + " touches:");
    format()
        .printer(out())
        .print(
            List.of("table", "columns", "rows"),
            report.places().stream()
                .map(
                    place ->
                        List.of(place.table(), String.join(", ", place.columns()), place.rows()))
                .toList());
    if (!report.renewed().isEmpty()) {
      say("Then it renews " + String.join(", ", report.renewed()) + ".");
    }
    List<String> unknown = report.unknownKeys();
    if (!unknown.isEmpty()) {
      say(
          "No stored row has %s (%s%s). Later reads lose its values all the same."
              .formatted(
                  Words.count(unknown.size(), "key"),
                  String.join("; ", unknown.subList(0, Math.min(KEYS_SHOWN, unknown.size()))),
                  unknown.size() > KEYS_SHOWN ? "; ..." : ""));
    }
    say("\nOut of its reach:");
    report.outOfReach().forEach(place -> say("- " + place));
    say("");
    out().flush();
  }

  private void say(String line) {
    if (format() == OutputFormat.TEXT) {
      out().println(TextTable.withoutControlCharacters(line));
    }
  }
}
