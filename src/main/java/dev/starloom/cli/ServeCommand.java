package dev.starloom.cli;

import dev.starloom.access.Logins;
import dev.starloom.cube.Cubes;
import dev.starloom.engine.Readers;
import dev.starloom.project.Failure;
import dev.starloom.project.Project;
import dev.starloom.project.ProjectFiles;
import dev.starloom.web.Server;
import dev.starloom.xmla.ExchangeLog;
import dev.starloom.xmla.Xmla;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Serve the cubes to Excel and other XMLA clients, until stopped.")
final class ServeCommand extends ProjectCommand {
  /** How long a request waits for a load that holds an embedded warehouse. */
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  @Option(names = "--port", paramLabel = "N", description = "Default: 8080. 0 takes any free port.")
  private int port = 8080;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "The address to listen on. Default: 127.0.0.1.")
  private String host = "127.0.0.1";

  @Option(
      names = "--behind-proxy",
      description = "Allow an address beyond loopback: a proxy in front provides TLS.")
  private boolean isBehindProxy;

  @Option(
      names = "--new-login",
      paramLabel = "NAME",
      description = "First add this user, or replace their password, and print it.")
  private @Nullable String newLogin;

  @Option(
      names = "--log-requests",
      paramLabel = "FILE",
      description = "Append each XMLA request and reply, data included, to a file.")
  private @Nullable Path logFile;

  @Mixin private final TimeoutOption timeout = new TimeoutOption();

  private @Nullable Project latest;

  @Override
  int perform() {
    Logins logins = Logins.of(project());
    try (Cubes cubes = new Cubes(this::latestProject, new Readers(project(), PATIENCE));
        Server server =
            new Server(new Server.Address(host, port, isBehindProxy), logins, door(cubes))) {
      Map<String, String> shown = new LinkedHashMap<>(Map.of("xmla", server.url() + Server.XMLA));
      if (newLogin != null || logins.isEmpty()) {
        String user = Objects.requireNonNullElse(newLogin, Logins.FIRST_USER);
        shown.put("user", user);
        shown.put("password", logins.issue(user));
      }
      announce(shown);
      awaitStop();
    }
    return DONE;
  }

  private Server.XmlDoor door(Cubes cubes) {
    Xmla xmla = new Xmla(project(), cubes, timeout.duration());
    Optional<ExchangeLog> log = Optional.ofNullable(logFile).map(ExchangeLog::new);
    return (user, request) -> {
      String reply = xmla.answer(user, request);
      log.ifPresent(file -> file.record(request, reply));
      return reply;
    };
  }

  /** The project as its files are now; if they are invalid, the last one that was not. */
  private Project latestProject() {
    try {
      latest = ProjectFiles.read(project().folder(), console().environment());
    } catch (Failure e) {
      console()
          .err()
          .println("The project's files are invalid, so the cubes keep their last description.");
      show(e.reworded(this::hideSecrets).problems());
      console().err().flush();
    }
    return Objects.requireNonNullElse(latest, project());
  }

  private void announce(Map<String, String> shown) {
    if (format() == Format.JSON) {
      Json.write(out(), shown);
    } else {
      out()
          .println(
              "Serving "
                  + TextTable.harmless(project().definition().name())
                  + " at "
                  + shown.get("xmla"));
      if (shown.containsKey("password")) {
        out().println("  User name: " + shown.get("user"));
        out().println("  Password:  " + shown.get("password"));
        out()
            .println(
                "The password is shown only now. --new-login "
                    + shown.get("user")
                    + " makes another.");
      }
      out()
          .println(
              "In Excel: Data > Get Data > From Database > From Analysis Services. Ctrl-C stops the"
                  + " server.");
    }
    out().flush();
  }

  /**
   * Returns on a signal or an interrupt. The JVM then waits a moment for this thread to clean up.
   */
  private static void awaitStop() {
    Thread serving = Thread.currentThread();
    CountDownLatch stop = new CountDownLatch(1);
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  stop.countDown();
                  try {
                    serving.join(1000);
                  } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                  }
                }));
    try {
      stop.await();
    } catch (InterruptedException stopped) {
      // The flag stays clear, so that closing the server can wait for its threads.
    }
  }
}
