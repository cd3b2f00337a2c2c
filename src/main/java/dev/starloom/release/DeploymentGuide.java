package dev.starloom.release;

import static java.util.stream.Collectors.joining;

import dev.starloom.project.Project;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Schedule;
import dev.starloom.project.spec.Source;
import dev.starloom.project.spec.SourceKind;
import dev.starloom.projectfile.ProjectText;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The deployment guide in a release: what it loads, what it changes, and what it needs. */
record DeploymentGuide(Release release, @Nullable Release previous, List<String> changes) {

  String write() {
    Project project = release.outline(null);
    Definition definition = project.definition();
    List<String> parts = new ArrayList<>();
    parts.add("# Release " + release.version() + " of " + code(definition.name()));
    parts.add("Checksum of its project files: " + code(release.checksum()));
    parts.add("## What it changes");
    parts.add(
        previous == null
            ? "No earlier release was at hand to compare with."
            : changes.isEmpty()
                ? "No setting differs from release " + previous.version() + "."
                : "Since release " + previous.version() + ":\n\n- " + String.join("\n- ", changes));
    parts.add("## What it loads");
    parts.add(
        table(
            "Source | Reads | Load | Key",
            definition.sources().values().stream().map(DeploymentGuide::rowOf)));
    parts.add(
        table(
            "Table | Declared in | Made from",
            project.names().stream()
                .filter(name -> !definition.sources().containsKey(name))
                .map(name -> rowOf(project, name))));
    parts.add(
        table(
            "Schedule | Cron, in " + project.zone() + " | Load | Of",
            definition.schedules().values().stream().map(DeploymentGuide::rowOf)));
    ProjectText text = new ProjectText(release.texts());
    parts.add("## What it needs");
    parts.add(
        table(
            "Environment | Warehouse | Variables and secret files",
            text.environments().stream()
                .map(
                    name ->
                        List.of(
                            code(name),
                            code(release.outline(name).warehouse().url()),
                            codes(text.variablesIn(name))))));
    parts.add(
        "The archive holds no data. Source files and an embedded warehouse are found from the"
            + " folder that you deploy to.");
    parts.add(
        """
        ## Deploying it

        ```sh
        starloom release deploy ARCHIVE --env NAME -p FOLDER --dry-run   # the plan, against that warehouse
        starloom release deploy ARCHIVE --env NAME -p FOLDER             # one run: all or nothing
        starloom release rollback --env NAME -p FOLDER                   # back, losing no data
        ```
        """);
    return parts.stream().filter(part -> !part.isEmpty()).collect(joining("\n\n"));
  }

  private static String originOf(Source source) {
    if (source.kind() instanceof SourceKind.FromDatabase database) {
      return (database.selector() == SourceKind.Selector.QUERY ? "a query" : code(database.sql()))
          + " on "
          + code(database.connection());
    }
    return code(
        source.kind() instanceof SourceKind.FromApi from
            ? from.api().url()
            : ((SourceKind.FromFiles) source.kind()).pattern());
  }

  private static List<String> rowOf(Source source) {
    return List.of(
        code(source.name()),
        originOf(source),
        source.cursor() != null
            ? "delta by " + code(source.cursor())
            : source.isDelta() ? "delta" : "full",
        codes(source.key()));
  }

  private static List<String> rowOf(Project project, String name) {
    Definition definition = project.definition();
    Set<String> inputs = new LinkedHashSet<>();
    definition.models().stream()
        .filter(model -> model.name().equals(name))
        .forEach(model -> inputs.addAll(model.inputs()));
    Stream.ofNullable(definition.dataVault().hubs().get(name))
        .forEach(hub -> inputs.addAll(hub.from()));
    Stream.ofNullable(definition.dataVault().views().get(name))
        .forEach(view -> inputs.add(view.of()));
    return List.of(
        code(name),
        code(project.placeOf(name).location().file()),
        definition.views().containsKey(name) ? "a query" : codes(inputs));
  }

  private static List<String> rowOf(Schedule schedule) {
    return List.of(
        code(schedule.name()),
        schedule.cron() == null ? "on request" : code(schedule.cron()),
        schedule.full()
            ? "full"
            : "delta"
                + (schedule.fullSources().isEmpty()
                    ? ""
                    : "; full for " + codes(schedule.fullSources())),
        schedule.select().isEmpty() ? "everything" : codes(schedule.select()));
  }

  private static String table(String headings, Stream<List<String>> rows) {
    String body =
        rows.map(
                row ->
                    row.stream()
                        .map(cell -> cell.replace("|", "\\|"))
                        .collect(joining(" | ", "\n| ", " |")))
            .collect(joining());
    return body.isEmpty()
        ? ""
        : "| " + headings + " |\n|" + headings.replaceAll("[^|]+", "---") + "|" + body;
  }

  private static String codes(Collection<String> texts) {
    return texts.stream().map(DeploymentGuide::code).collect(joining(", "));
  }

  /** A user's text, which no Markdown viewer takes for markup. */
  static String code(String text) {
    return "`" + text.strip().replaceAll("\\s+", " ").replace('`', '\'') + "`";
  }
}
