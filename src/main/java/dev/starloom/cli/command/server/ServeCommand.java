package dev.starloom.cli.command.server;

import dev.starloom.access.Logins;
import dev.starloom.cli.command.ProjectCommand;
import dev.starloom.cli.command.TimeoutOption;
import dev.starloom.cli.console.StopSignal;
import dev.starloom.cli.output.JsonOutput;
import dev.starloom.cli.output.OutputFormat;
import dev.starloom.cli.output.TextTable;
import dev.starloom.cli.remote.CommandServer;
import dev.starloom.cube.Cubes;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.pgwire.PgServer;
import dev.starloom.pgwire.session.PgBackend;
import dev.starloom.projectfile.ProjectFiles;
import dev.starloom.schedule.ProcessLog;
import dev.starloom.schedule.ProjectService;
import dev.starloom.schedule.ReportMail;
import dev.starloom.web.Tls;
import dev.starloom.web.WebServer;
import dev.starloom.xmla.XmlaRequestLog;
import dev.starloom.xmla.XmlaService;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Run the schedules, and serve the web app, its API and XMLA, until stopped.")
public final class ServeCommand extends ProjectCommand {
  public static final int USUAL_PORT = 8080;

  @Option(names = "--port", paramLabel = "N", description = "Default: 8080. 0 takes any free port.")
  private int port = USUAL_PORT;

  @Option(
      names = "--sql-port",
      paramLabel = "N",
      description =
          "Also speak PostgreSQL's protocol on this port, for BI tools. 0 takes any free port.")
  private @Nullable Integer sqlPort;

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
      names = "--tls-keystore",
      paramLabel = "FILE",
      description = "Serve HTTPS with this PKCS #12 file. Its password is in " + Tls.PASSWORD + ".")
  private @Nullable Path keystore;

  @Option(
      names = "--public-host",
      paramLabel = "NAME",
      description = "A name that people reach the server by. May be repeated.")
  private List<String> publicHosts = new ArrayList<>();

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

  @Override
  public Optional<Integer> forwardToServer() {
    return Optional.empty();
  }

  @Override
  public int perform() {
    Logins logins = Logins.of(project(), console().clock());
    findServer()
        .ifPresent(
            endpoint -> {
              throw Failure.of(
                  ErrorCode.ALREADY_SERVED,
                  "Process " + endpoint.pid() + " already serves this project.");
            });
    WebServer.Address address = address();
    ProcessLog processLog = new ProcessLog(console().err(), console().clock(), variables());
    try (StopSignal stop = new StopSignal();
        ProjectService service =
            new ProjectService(
                warehouses(),
                () -> ProjectFiles.read(folder(), variables()),
                console().clock(),
                processLog);
        CommandServer unused = new CommandServer(service, console(), runner());
        Cubes cubes = new Cubes(warehouses(), service::project);
        WebServer server =
            new WebServer(
                address, logins, xmlaHandler(service, cubes), service, cubes, timeout.duration());
        PgServer sql =
            sqlPort == null ? null : sqlServer(address.onPort(sqlPort), logins, service, cubes)) {
      service.afterScheduledLoad(
          (project, schedules, run) ->
              new ReportMail(project, cubes, timeout.duration()).sendAfter(schedules));
      // Before a password is made, so that a stop meanwhile cannot lose it.
      server.warmUp();
      service.afterAnyLoad(server::warmUp);
      Map<String, String> shown = new LinkedHashMap<>(Map.of("url", server.publicUrl()));
      shown.put("xmla", server.publicUrl() + WebServer.XMLA);
      if (sql != null) {
        server.advertiseSqlPort(sql.port());
        shown.put("sql_port", String.valueOf(sql.port()));
      }
      if (newLogin != null || logins.isEmpty()) {
        String user = Objects.requireNonNullElse(newLogin, Logins.FIRST_USER);
        shown.put("user", user);
        shown.put("password", logins.issuePassword(user));
        shown.put("link", server.linkFor(user));
      }

      announce(shown);
      service.startScheduler();
      stop.await();
      processLog.info("Stopping.");
      // First, so that a schedule's load counts as cut off, and not as cancelled by its caller.
      service.stopLoads();
    }
    return DONE;
  }

  private WebServer.Address address() {
    if (!publicHosts.stream()
        .allMatch(name -> name.matches("([\\w.-]+|\\[[\\p{XDigit}:]+])(:\\d+)?"))) {
      throw Failure.of(
          ErrorCode.BAD_VALUE,
          "--public-host takes a name such as dw.example.com, with its port if a proxy uses an unusual one.");
    }
    Tls tls =
        keystore == null ? null : new Tls(keystore, variables().getOrDefault(Tls.PASSWORD, ""));
    return new WebServer.Address(host, port, isBehindProxy, publicHosts, tls);
  }

  private PgServer sqlServer(
      WebServer.Address address, Logins logins, ProjectService service, Cubes cubes) {
    Tls tls = address.tls();
    return new PgServer(
        address.toSocketAddress(),
        tls == null ? null : tls::newEngine,
        logins,
        new PgBackend(cubes, service::project, service.clock(), timeout.duration()));
  }

  private WebServer.XmlaHandler xmlaHandler(ProjectService service, Cubes cubes) {
    XmlaService xmla = new XmlaService(service::project, cubes, timeout.duration());
    Optional<XmlaRequestLog> log = Optional.ofNullable(logFile).map(XmlaRequestLog::new);
    return (user, request) -> {
      String reply = xmla.answer(user, request);
      log.ifPresent(file -> file.record(request, reply));
      return reply;
    };
  }

  private void announce(Map<String, String> shown) {
    if (format() == OutputFormat.JSON) {
      JsonOutput.write(out(), shown);
    } else {
      out()
          .println(
              "Serving "
                  + TextTable.withoutControlCharacters(project().definition().name())
                  + " at "
                  + shown.get("url"));
      if (shown.containsKey("password")) {
        out().println("  Open:      " + shown.get("link"));
        out().println("  User name: " + shown.get("user"));
        out().println("  Password:  " + shown.get("password"));
        out()
            .println(
                "The link logs in once. The password is shown only now; `starloom user password "
                    + shown.get("user")
                    + "` makes another.");
      }
      if (shown.containsKey("sql_port")) {
        out()
            .println(
                "For BI tools, PostgreSQL's protocol is on port " + shown.get("sql_port") + ".");
      }
      out()
          .println(
              "For Excel, the Analysis Services server is "
                  + shown.get("xmla")
                  + ". Ctrl-C stops the server.");
    }
    out().flush();
  }
}
