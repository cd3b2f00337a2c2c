package dev.starloom.schedule;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.starloom.project.Alerting;
import dev.starloom.project.Failure;
import dev.starloom.project.Project;
import java.io.IOException;
import java.io.InputStream;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Sends an alert down every channel. One that fails stops no other, and no load. */
record Alerts(Project project, Journal journal) {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final List<Duration> PAUSES =
      List.of(Duration.ofMillis(500), Duration.ofSeconds(2));
  private static final int SYSLOG_PORT = 514;
  private static final int DAEMON_FACILITY = 3 << 3;
  private static final int LONGEST_DATAGRAM_TEXT = 900;

  private interface Delivery {
    void attempt() throws IOException, InterruptedException;
  }

  void raise(Alert raw) {
    String environment = project.origin().environment();
    String sender =
        project.definition().name() + (environment == null ? "" : " (" + environment + ")");
    Alert alert =
        new Alert(
            raw.at(),
            raw.kind(),
            raw.subject(),
            raw.runId(),
            Journal.oneLine(sender + ": " + raw.title()),
            project.secrets().hide(raw.detail()));
    journal.write(alert.level(), alert.title() + ". " + alert.detail());
    Alerting settings = project.alerting();
    Map<String, Delivery> channels = new LinkedHashMap<>();
    Optional.ofNullable(settings.syslog())
        .ifPresent(host -> channels.put("syslog", () -> log(alert, host)));
    Optional.ofNullable(settings.webhook())
        .ifPresent(url -> channels.put("the webhook", () -> post(alert, url)));
    if (!settings.email().isEmpty()) {
      channels.put(
          "e-mail",
          () ->
              Mailer.of(project)
                  .send(
                      new Mailer.Letter(
                          settings.email(), alert.title(), alert.detail(), List.of())));
    }
    List<String> undelivered = new ArrayList<>();
    channels.forEach((name, delivery) -> deliver(name, delivery).ifPresent(undelivered::add));
    deliver("starloom.alerts", () -> new Notebook(project).add(alert, undelivered));
  }

  /** Gives why it could not. */
  private Optional<String> deliver(String channel, Delivery delivery) {
    Exception last = null;
    try {
      for (int attempt = 0; attempt <= PAUSES.size(); attempt++) {
        Thread.sleep(attempt == 0 ? 0 : PAUSES.get(attempt - 1).toMillis());
        try {
          delivery.attempt();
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
    journal.write(Journal.Level.ERROR, why);
    return Optional.of(why);
  }

  private void post(Alert alert, String url) throws IOException, InterruptedException {
    String body =
        new ObjectMapper()
            .createObjectNode()
            .put("text", alert.title())
            .put("project", project.definition().name())
            .put("environment", project.origin().environment())
            .put("kind", alert.kind().toString())
            .put("subject", alert.subject())
            .put("run_id", alert.runId())
            .put("at", alert.at().truncatedTo(ChronoUnit.SECONDS).toString())
            .put("detail", alert.detail())
            .toString();
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url))
            .timeout(PATIENCE)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build();
    // The timeout ends with the reply's headers, so its body is not waited for.
    HttpResponse<InputStream> reply =
        Web.CLIENT.send(request, HttpResponse.BodyHandlers.ofInputStream());
    reply.body().close();
    if (reply.statusCode() / 100 != 2) {
      throw Failure.ofWork("WEBHOOK_FAILED", "it answered with status " + reply.statusCode() + ".");
    }
  }

  /** In the format of RFC 5424. */
  private static void log(Alert alert, String host) throws IOException {
    String text = Journal.oneLine(alert.title() + ". " + alert.detail());
    byte[] record =
        ("<"
                + (DAEMON_FACILITY + alert.level().code)
                + ">1 "
                + alert.at().truncatedTo(ChronoUnit.SECONDS)
                + " - starloom "
                + ProcessHandle.current().pid()
                + " "
                + alert.kind()
                + " - "
                + text.substring(0, Math.min(text.length(), LONGEST_DATAGRAM_TEXT)))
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

  /** Made when first used. */
  private static final class Web {
    static final HttpClient CLIENT =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(PATIENCE)
            .build();
  }
}
