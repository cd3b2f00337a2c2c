package dev.starloom.cli.command.query;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.starloom.cli.command.ProjectCommand;
import dev.starloom.cli.command.TimeoutOption;
import dev.starloom.cli.output.ReportRendering;
import dev.starloom.cube.Cubes;
import dev.starloom.engine.Warehouse;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.plan.catalog.CloneRecord;
import dev.starloom.project.spec.Report;
import dev.starloom.project.spec.Role;
import dev.starloom.report.Reports;
import dev.starloom.report.document.Document;
import dev.starloom.report.export.ExportFile;
import dev.starloom.schedule.ReportMail;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "List the reports, show one, or write it as a PDF, a workbook or CSV.")
public final class ReportCommand extends ProjectCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "NAME",
      description = "The report. Without it, they are listed.")
  private @Nullable String name;

  @Option(
      names = "--set",
      paramLabel = "NAME=VALUE",
      description = "A parameter's value. May be repeated.")
  private Map<String, String> values = new LinkedHashMap<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "A .pdf, .xlsx or .csv file to write.")
  private @Nullable Path output;

  @Option(names = "--section", paramLabel = "N", description = "Only this section, counted from 1.")
  private @Nullable Integer section;

  @Option(names = "--role", paramLabel = "ROLE", description = "Show it as this role sees it.")
  private @Nullable String role;

  @Option(names = "--send", description = "Send its e-mails now, as a scheduled load would.")
  private boolean sends;

  @Mixin private final TimeoutOption timeout = new TimeoutOption();

  @Override
  public boolean onlyReads() {
    return true;
  }

  @Override
  public int perform() {
    boolean hasChoices = output != null || section != null || !values.isEmpty();
    if (name == null ? hasChoices || sends : sends && (hasChoices || role != null)) {
      throw Failure.of(
          ErrorCode.BAD_CALL,
          name == null
              ? "Name a report. `starloom report` lists them."
              : "--send takes its settings from the report's `email`, so it goes alone.");
    }
    try (Cubes cubes = new Cubes(warehouses(), this::project)) {
      Reports reports =
          new Reports(
              project(),
              cubes,
              role == null ? Role.VIEWER : Role.named(project().definition(), role),
              timeout.duration());
      if (name == null) {
        list(reports);
      } else if (sends) {
        send(reports.named(name), cubes);
      } else {
        Optional<Report.FileType> type = Optional.ofNullable(output).map(ReportCommand::typeOf);
        Document document =
            section == null
                ? reports.render(name, values)
                : reports.renderSection(name, values, section);
        type.ifPresentOrElse(
            each -> write(ExportFile.of(document, each), requireNonNull(output)),
            () -> ReportRendering.print(document, format(), out()));
      }
    }
    return DONE;
  }

  private void list(Reports reports) {
    format()
        .printer(out())
        .print(
            List.of("report", "title", "parameters"),
            reports.list().stream()
                .map(
                    each ->
                        List.of(
                            each.name(),
                            each.title(),
                            each.parameters().stream()
                                .map(Reports.ParameterField::name)
                                .collect(joining(", "))))
                .toList());
  }

  private void send(Report report, Cubes cubes) {
    try (Warehouse warehouse = warehouses().open(project(), Warehouse.Access.READ)) {
      if (CloneRecord.isolate(project(), warehouse).definition().reports().values().stream()
          .noneMatch(each -> each.name().equals(report.name()) && !each.email().isEmpty())) {
        throw Failure.of(
            ErrorCode.BAD_CALL,
            CloneRecord.read(warehouse.session()).originals().isEmpty()
                ? report.name() + " has no `email`, so there is nobody to send it to."
                : "The warehouse is a clone. To send a report, it needs an `email`, and the environment its own `mail`.");
      }
    }
    new ReportMail(project(), cubes, timeout.duration()).sendAll(report);
    format()
        .printer(out())
        .print(
            List.of("sent_to"),
            report.email().stream()
                .map(delivery -> List.of(String.join(", ", delivery.to())))
                .toList());
  }

  private static Report.FileType typeOf(Path file) {
    return Stream.of(Report.FileType.values())
        .filter(type -> file.toString().toLowerCase(Locale.ROOT).endsWith("." + type))
        .findFirst()
        .orElseThrow(
            () ->
                Failure.of(
                    ErrorCode.BAD_CALL,
                    "The output's name ends in .pdf, .xlsx or .csv, which says what to write."));
  }

  private void write(ExportFile export, Path file) {
    try {
      Files.write(file, export.content());
    } catch (IOException e) {
      throw Failure.of(
              ErrorCode.UNWRITABLE,
              "Cannot write "
                  + file
                  + (e instanceof NoSuchFileException
                      ? ": its folder does not exist."
                      : ": " + e.getMessage()))
          .causedBy(e);
    }
    printResult(Map.of("file", file.toString()), "Wrote " + file + ".");
  }
}
