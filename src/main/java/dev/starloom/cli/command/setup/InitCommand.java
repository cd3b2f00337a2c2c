package dev.starloom.cli.command.setup;

import dev.starloom.cli.command.BaseCommand;
import dev.starloom.cli.output.JsonOutput;
import dev.starloom.cli.output.OutputFormat;
import dev.starloom.cli.output.TextTable;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Words;
import dev.starloom.init.ProjectDrafter;
import dev.starloom.init.RemoteDraft;
import dev.starloom.init.TableFilter;
import dev.starloom.init.ssas.SsasImport;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.spec.Database;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Draft a project from a folder of files, a database or an SSAS project.")
public final class InitCommand extends BaseCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "FOLDER_OR_URL",
      description =
          "A folder or a file, here or at an s3://, sftp:// or https:// URL; a JDBC URL; or an SSAS project or XMLA script. Default: the project's folder.")
  private @Nullable String origin;

  @Option(
      names = {"-p", "--project"},
      paramLabel = "DIR",
      description = "Where to write starloom.yml. Default: this folder.")
  private Path folder = Path.of("");

  @Option(
      names = "--user",
      paramLabel = "NAME",
      description =
          "The login to a database or a server. Its password comes from "
              + ProjectDrafter.PASSWORD
              + ".")
  private @Nullable String user;

  @Option(
      names = "--remote",
      paramLabel = "SETTING=VALUE",
      description = "A setting of the remote that a URL's files are on, such as region=eu-west-1.")
  private Map<String, String> remote = new LinkedHashMap<>();

  @Option(
      names = "--tables",
      split = ",",
      paramLabel = "NAME",
      description = "Draft only these tables, files or sheets. * stands for any text.")
  private List<String> tables = new ArrayList<>();

  @Option(
      names = "--exclude",
      split = ",",
      paramLabel = "NAME",
      description = "Leave out these tables, files or sheets.")
  private List<String> excluded = new ArrayList<>();

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (default) or json.")
  private OutputFormat format = OutputFormat.TEXT;

  @Override
  public OutputFormat format() {
    return format;
  }

  @Override
  public int perform() {
    ProjectDrafter.DraftSummary draft = draft(new ProjectDrafter(warehouses(), folder));
    if (format == OutputFormat.JSON) {
      JsonOutput.write(out(), draft);
      return DONE;
    }
    int others = draft.otherFiles().size();
    out()
        .println(
            "Wrote "
                + draft.file()
                + (others == 0 ? "" : ", and " + Words.count(others, "file") + " under models/")
                + ".");
    print("Sources", draft.sources());
    print("Dimensions", draft.dimensions());
    print("Facts", draft.facts());
    print("Bridges", draft.bridges());
    print("Cubes", draft.cubes());
    print("Reports", draft.reports());
    draft
        .skipped()
        .forEach(why -> print(draft.report() == null ? "Left out" : "Not imported", List.of(why)));
    draft.warnings().forEach(warning -> print("Check", List.of(warning)));
    if (draft.report() != null) {
      out().println("The whole list, with places and formulas, is in " + draft.report() + ".");
    }
    if (draft.needsPassword()) {
      out()
          .println(
              "The password is not in the file. A run takes it from "
                  + ProjectDrafter.PASSWORD
                  + ".");
    }
    out()
        .println(
            "Read its comments, then load it with `starloom run`"
                + (draft.reports().isEmpty() ? "." : ", and see it with `starloom serve`."));
    return DONE;
  }

  private ProjectDrafter.DraftSummary draft(ProjectDrafter drafter) {
    TableFilter filter = new TableFilter(tables, excluded);
    if (origin != null && RemoteUrl.isUrl(origin)) {
      return drafter.fromRemote(
          new RemoteDraft(origin, user, remote, console().environment()), filter);
    }
    if (!remote.isEmpty()) {
      throw Failure.of(ErrorCode.BAD_CALL, "--remote is for an s3://, sftp:// or https:// URL.");
    }
    if (origin != null && origin.startsWith("jdbc:")) {
      return drafter.fromDatabase(
          new Database(origin, user, console().environment().get(ProjectDrafter.PASSWORD)), filter);
    }
    Path path = origin == null ? folder : Path.of(origin);
    if (!SsasImport.accepts(path)) {
      return drafter.fromFiles(path, filter);
    }
    if (!filter.isEmpty()) {
      throw Failure.of(
          ErrorCode.BAD_CALL,
          "An Analysis Services project is imported whole, without --tables or --exclude.");
    }
    return SsasImport.draft(path, user, drafter);
  }

  private void print(String label, List<String> names) {
    if (!names.isEmpty()) {
      out()
          .println(
              TextTable.withoutControlCharacters("  " + label + ": " + String.join(", ", names)));
    }
  }
}
