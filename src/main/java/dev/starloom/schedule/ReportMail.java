package dev.starloom.schedule;

import dev.starloom.cube.Cubes;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Report;
import dev.starloom.project.spec.Role;
import dev.starloom.projectfile.CloneIsolation;
import dev.starloom.report.Reports;
import dev.starloom.report.document.Block;
import dev.starloom.report.document.Document;
import dev.starloom.report.export.ExportFile;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/** Sends reports to the people that the project names. */
public record ReportMail(Project project, Cubes cubes, Duration timeout) {
  /** Sends each message that follows any of some schedules, once. */
  public void sendAfter(List<String> schedules) {
    sendEach(
        // The load may have found only now that the warehouse is a clone.
        CloneIsolation.apply(project).definition().reports().values(),
        delivery -> !Collections.disjoint(delivery.after(), schedules));
  }

  public void sendAll(Report report) {
    sendEach(List.of(report), delivery -> true);
  }

  /** One that fails does not keep the others back. */
  private void sendEach(Collection<Report> reports, Predicate<Report.EmailSpec> isDue) {
    List<Failure> failures = new ArrayList<>();
    for (Report report : reports) {
      for (Report.EmailSpec delivery : report.email().stream().filter(isDue).toList()) {
        try {
          Mailer.SendResult result = send(report, delivery);
          if (!result.missed().isEmpty()) {
            failures.add(
                Failure.of(
                    ErrorCode.MAIL_FAILED,
                    "The report " + report.name() + " did not reach " + result.describe()));
          }
        } catch (RuntimeException e) {
          String unsent =
              "The report "
                  + report.name()
                  + " was not sent to "
                  + String.join(", ", delivery.to())
                  + ": ";
          failures.add(Failure.of(e).reworded(message -> project.secrets().hide(unsent + message)));
        }
      }
    }
    if (!failures.isEmpty()) {
      throw new Failure(failures.stream().flatMap(failure -> failure.problems().stream()).toList());
    }
  }

  private Mailer.SendResult send(Report report, Report.EmailSpec delivery) {
    Role role =
        delivery.role() == null ? Role.VIEWER : Role.named(project.definition(), delivery.role());
    Document document =
        new Reports(project, cubes, role, timeout).render(report.name(), delivery.parameters());
    List<Mailer.Attachment> files =
        (delivery.attach().isEmpty() ? List.of(Report.FileType.PDF) : delivery.attach())
            .stream()
                .map(type -> ExportFile.of(document, type))
                .map(
                    file ->
                        new Mailer.Attachment(file.fileName(), file.mediaType(), file.content()))
                .toList();
    StringBuilder text = new StringBuilder(document.title() + "\n" + document.context() + "\n\n");
    for (Block block : document.blocks()) {
      if (block instanceof Block.Figures figures) {
        figures.notes().forEach(note -> text.append(note + "\n"));
        figures
            .figures()
            .forEach(figure -> text.append(figure.label() + ": " + figure.cell().text() + "\n"));
      }
    }
    return Mailer.of(project)
        .send(
            new Mailer.Email(
                delivery.to(),
                project.definition().name() + ": " + document.title(),
                text.toString(),
                files));
  }
}
