package dev.starloom.schedule;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Problem;
import dev.starloom.error.Words;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Alerting;
import dev.starloom.projectfile.CloneIsolation;
import dev.starloom.warehouse.Warehouses;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Sends an alert down every channel. One that fails stops no other, and no load. */
record AlertSender(Warehouses warehouses, Project project, ProcessLog processLog) {

  private static final List<Duration> PAUSES =
      List.of(Duration.ofMillis(500), Duration.ofSeconds(2));
  private static final int SYSLOG_PORT = 514;
  private static final int DAEMON_FACILITY = 3 << 3;
  private static final int LONGEST_DATAGRAM_TEXT = 900;

  private interface AlertChannel {
    void send() throws IOException, InterruptedException;
  }

  /** Gives a problem for each channel that it did not reach. */
  List<Problem> raise(Alert raw) {
    String environment = project.origin().environment();
    String sender =
        project.definition().name() + (environment == null ? "" : " (" + environment + ")");
    Alert alert =
        new Alert(
            raw.at(),
            raw.kind(),
            raw.subject(),
            raw.runId(),
            ProcessLog.oneLine(sender + ": " + raw.title()),
            project.secrets().hide(raw.detail()));
    processLog.write(alert.severity(), alert.title() + ". " + alert.detail());
    // The load may have found only now that the warehouse is a clone.
    Alerting settings = CloneIsolation.apply(project).alerting();
    Map<String, AlertChannel> channels = new LinkedHashMap<>();
    Optional.ofNullable(settings.syslog())
        .ifPresent(host -> channels.put("syslog", () -> sendToSyslog(alert, host)));
    Optional.ofNullable(settings.webhook())
        .ifPresent(
            url ->
                channels.put(
                    "the webhook", () -> Webhooks.post(url, Webhooks.plain(alert, project))));
    Optional.ofNullable(settings.teams())
        .ifPresent(url -> channels.put("Teams", () -> Webhooks.post(url, Webhooks.card(alert))));
    if (!settings.email().isEmpty()) {
      List<String> reached = new ArrayList<>();
      channels.put("all its e-mail addresses", () -> mail(alert, reached));
    }
    List<String> undelivered = new ArrayList<>();
    channels.forEach((name, delivery) -> deliver(name, delivery).ifPresent(undelivered::add));
    deliver(
        "starloom.alerts", () -> new SchedulerTables(warehouses, project).add(alert, undelivered));
    return undelivered.stream().map(why -> new Problem(ErrorCode.ALERT_UNDELIVERED, why)).toList();
  }

  /** Leaves out those whom an earlier try has reached, and adds those whom this one does. */
  private void mail(Alert alert, List<String> reached) {
    List<String> to =
        project.alerting().email().stream().filter(address -> !reached.contains(address)).toList();
    Mailer.SendResult result =
        Mailer.of(project).send(new Mailer.Email(to, alert.title(), alert.detail(), List.of()));
    reached.addAll(result.reached());
    if (!result.missed().isEmpty()) {
      throw Failure.of(
          ErrorCode.MAIL_FAILED,
          "it missed " + new Mailer.SendResult(reached, result.missed()).describe());
    }
  }

  /** Gives why it could not. */
  private Optional<String> deliver(String channel, AlertChannel delivery) {
    Exception last = null;
    try {
      for (int attempt = 0; attempt <= PAUSES.size(); attempt++) {
        Thread.sleep(attempt == 0 ? 0 : PAUSES.get(attempt - 1).toMillis());
        try {
          delivery.send();
          return Optional.empty();
        } catch (IOException | RuntimeException e) {
          last = e;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      last = e;
    }
    String why =
        project
            .secrets()
            .hide(
                "The alert did not reach "
                    + channel
                    + ": "
                    + (last instanceof Failure failure
                        ? failure.problems().get(0).message()
                        : last));
    processLog.write(ProcessLog.Severity.ERROR, why);
    return Optional.of(why);
  }

  /** In the format of RFC 5424. */
  private static void sendToSyslog(Alert alert, String host) throws IOException {
    String text = ProcessLog.oneLine(alert.title() + ". " + alert.detail());
    byte[] record =
        ("<"
                + (DAEMON_FACILITY + alert.severity().code)
                + ">1 "
                + alert.at().truncatedTo(ChronoUnit.SECONDS)
                + " - starloom "
                + ProcessHandle.current().pid()
                + " "
                + alert.kind()
                + " - "
                + Words.abbreviate(text, LONGEST_DATAGRAM_TEXT))
            .getBytes(StandardCharsets.UTF_8);
    URI address = URI.create("udp://" + host);
    try (DatagramSocket socket = new DatagramSocket()) {
      socket.send(
          new DatagramPacket(
              record,
              record.length,
              new InetSocketAddress(
                  address.getHost(), address.getPort() < 0 ? SYSLOG_PORT : address.getPort())));
    }
  }
}
