package dev.starloom.schedule;

import dev.starloom.cube.Cubes;
import dev.starloom.project.Failure;
import dev.starloom.project.Problem;
import dev.starloom.project.Project;
import dev.starloom.project.Report;
import dev.starloom.project.Role;
import dev.starloom.project.Schedule;
import dev.starloom.report.Block;
import dev.starloom.report.Document;
import dev.starloom.report.Export;
import dev.starloom.report.Reports;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Sends reports to the people that the project names. */
public record ReportMail(Project project, Cubes cubes, Duration timeout) {
  /** Sends all that follow a schedule. One that fails does not keep the others back. */
  public void sendAfter(Schedule schedule) {
    List<Problem> problems = new ArrayList<>();
    for (Report report : project.definition().reports().values()) {
      for (Report.Delivery delivery : report.email()) {
        try {
          if (delivery.after().contains(schedule.name())) {
            send(report, delivery);
          }
        } catch (RuntimeException e) {
          Failure.of(e)
              .reworded(
                  message ->
                      "The report "
                          + report.name()
                          + " was not sent: "
                          + project.secrets().hide(message))
              .problems()
              .forEach(problems::add);
        }
      }
    }
    if (!problems.isEmpty()) {
      throw new Failure(Failure.Blame.WORK, problems);
    }
  }

  public void send(Report report, Report.Delivery delivery) {
    Role role =
        delivery.role() == null ? Role.VIEWER : Role.named(project.definition(), delivery.role());
    Document document =
        new Reports(project, cubes, role, timeout).render(report.name(), delivery.parameters());
    List<Mailer.Attachment> files =
        (delivery.attach().isEmpty() ? List.of(Report.FileType.PDF) : delivery.attach())
            .stream()
                .map(type -> Export.of(document, type))
                .map(
                    file ->
                        new Mailer.Attachment(file.fileName(), file.mediaType(), file.content()))
                .toList();
    StringBuilder text = new StringBuilder(document.title() + "\n" + document.context() + "\n\n");
    for (Block block : document.blocks()) {
      if (block instanceof Block.Figures figures) {
        figures
            .figures()
            .forEach(figure -> text.append(figure.label() + ": " + figure.cell().text() + "\n"));
      }
    }
    Mailer.of(project)
        .send(
            new Mailer.Letter(
                delivery.to(),
                project.definition().name() + ": " + document.title(),
                text.toString(),
                files));
  }
}
