package dev.starloom.cli;

import static java.util.Objects.requireNonNull;

import dev.starloom.cli.command.BaseCommand;
import dev.starloom.cli.command.load.CheckCommand;
import dev.starloom.cli.command.load.DeliverCommand;
import dev.starloom.cli.command.load.EraseCommand;
import dev.starloom.cli.command.load.LogCommand;
import dev.starloom.cli.command.load.MaintainCommand;
import dev.starloom.cli.command.load.PlanCommand;
import dev.starloom.cli.command.load.RebuildCommand;
import dev.starloom.cli.command.load.RejectsCommand;
import dev.starloom.cli.command.load.RunCommand;
import dev.starloom.cli.command.load.TestCommand;
import dev.starloom.cli.command.load.TotalsCommand;
import dev.starloom.cli.command.load.ValidateCommand;
import dev.starloom.cli.command.query.LineageCommand;
import dev.starloom.cli.command.query.MdxCommand;
import dev.starloom.cli.command.query.ReportCommand;
import dev.starloom.cli.command.query.SqlCommand;
import dev.starloom.cli.command.release.BackupCommand;
import dev.starloom.cli.command.release.CloneCommand;
import dev.starloom.cli.command.release.ReleaseCommand;
import dev.starloom.cli.command.release.RestoreCommand;
import dev.starloom.cli.command.server.CancelCommand;
import dev.starloom.cli.command.server.SchedulesCommand;
import dev.starloom.cli.command.server.ServeCommand;
import dev.starloom.cli.command.server.UserCommand;
import dev.starloom.cli.command.setup.CompletionCommand;
import dev.starloom.cli.command.setup.DemoCommand;
import dev.starloom.cli.command.setup.InitCommand;
import dev.starloom.cli.command.setup.SchemaCommand;
import dev.starloom.cli.console.Console;
import dev.starloom.cli.console.HostingServer;
import dev.starloom.cli.console.InterruptHandler;
import dev.starloom.cli.console.StandardOutput;
import dev.starloom.engine.SqlTrace;
import dev.starloom.warehouse.Warehouses;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The program's entry point. Exit 0: done. 1: the work failed. 2: the call or project is wrong. */
@Command(
    name = "starloom",
    description = "Builds and runs a data warehouse from a short description of it.",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    synopsisSubcommandLabel = "COMMAND",
    sortOptions = false)
public final class Main {
  private static final String COMPLETION = "completion";
  private static final Map<String, Supplier<BaseCommand>> COMMANDS = commands();

  private static final List<String> ON_THE_WAREHOUSE =
      List.of(
          "run",
          "rebuild",
          "deliver",
          "plan",
          "test",
          "validate",
          "check",
          "sql",
          "mdx",
          "report",
          "log");

  private Main() {}

  /** In the order of the help page. */
  private static Map<String, Supplier<BaseCommand>> commands() {
    Map<String, Supplier<BaseCommand>> commands = new LinkedHashMap<>();
    commands.put("demo", DemoCommand::new);
    commands.put("init", InitCommand::new);
    commands.put("validate", ValidateCommand::new);
    commands.put("test", TestCommand::new);
    commands.put("plan", PlanCommand::new);
    commands.put("run", RunCommand::new);
    commands.put("rebuild", RebuildCommand::new);
    commands.put("deliver", DeliverCommand::new);
    commands.put("check", CheckCommand::new);
    commands.put("totals", TotalsCommand::new);
    commands.put("lineage", LineageCommand::new);
    commands.put("sql", SqlCommand::new);
    commands.put("mdx", MdxCommand::new);
    commands.put("report", ReportCommand::new);
    commands.put("serve", ServeCommand::new);
    commands.put("user", UserCommand::new);
    commands.put("schedules", SchedulesCommand::new);
    commands.put("cancel", CancelCommand::new);
    commands.put("log", LogCommand::new);
    commands.put("rejects", RejectsCommand::new);
    commands.put("erase", EraseCommand::new);
    commands.put("release", ReleaseCommand::new);
    commands.put("maintain", MaintainCommand::new);
    commands.put("clone", CloneCommand::new);
    commands.put("backup", BackupCommand::new);
    commands.put("restore", RestoreCommand::new);
    commands.put("schema", SchemaCommand::new);
    commands.put(COMPLETION, CompletionCommand::new);
    return Collections.unmodifiableMap(commands);
  }

  public static void main(String[] arguments) {
    StandardOutput out = new StandardOutput();
    Warehouses warehouses =
        Warehouses.create(
            System.getenv(SqlTrace.VARIABLE) == null
                ? SqlTrace.OFF
                : SqlTrace.to(System.err::print));
    Supplier<Integer> plain = () -> execute(Console.ofSystem(warehouses, out), arguments);
    boolean needsEngine = arguments.length > 0 && ON_THE_WAREHOUSE.contains(arguments[0]);
    Supplier<Integer> command = needsEngine ? () -> warehouses.startDuckDbEarlyFor(plain) : plain;
    boolean isLoad =
        arguments.length > 0
            && List.of("run", "rebuild", "deliver", "plan", "clone").contains(arguments[0]);
    int exitCode =
        isLoad ? InterruptHandler.around(warehouses.cancellation(), command) : command.get();
    out.problem().ifPresent(System.err::println);
    System.exit(out.problem().isPresent() ? Math.max(exitCode, BaseCommand.WORK_FAILED) : exitCode);
  }

  static Set<String> commandNames() {
    return COMMANDS.keySet();
  }

  /** Runs one command line and gives its exit code. */
  public static int execute(Console console, String... arguments) {
    // Building a command costs start-up time, so only the one that is called is built.
    boolean needsOne =
        arguments.length > 0
            && COMMANDS.containsKey(arguments[0])
            && !arguments[0].equals(COMPLETION);
    CommandLine line = commandLine(console, needsOne ? List.of(arguments[0]) : commandNames());
    try {
      return line.execute(arguments.length == 0 ? new String[] {"--help"} : arguments);
    } finally {
      console.out().flush();
      console.err().flush();
    }
  }

  private static CommandLine commandLine(Console console, Collection<String> names) {
    CommandLine line = new CommandLine(new Main());
    names.forEach(name -> add(line, name, requireNonNull(COMMANDS.get(name)).get(), console));
    HostingServer hosting = console.hosting();
    if (hosting != null) {
      line.registerConverter(Path.class, hosting.directory()::resolve);
    }
    return line.setOut(console.out())
        .setErr(console.err())
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler((e, unused) -> explain(e, console));
  }

  private static void add(CommandLine parent, String name, BaseCommand command, Console console) {
    CommandLine line = new CommandLine(command.on(console, Main::execute));
    parent.addSubcommand(name, line);
    command.subcommands().forEach((inner, subcommand) -> add(line, inner, subcommand, console));
  }

  private static int explain(ParameterException e, Console console) {
    console.err().println(e.getMessage());
    UnmatchedArgumentException.printSuggestions(e, console.err());
    console
        .err()
        .println("See `" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help`.");
    return BaseCommand.WRONG_CALL;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "starloom "
            + Objects.requireNonNullElse(
                Main.class.getPackage().getImplementationVersion(), "(unpackaged)")
      };
    }
  }
}
