package dev.starloom.init.ssas;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.init.ProjectDrafter;
import dev.starloom.init.ProjectDrafter.DraftSummary;
import dev.starloom.init.YamlWriter;
import dev.starloom.project.Project;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Drafts a project from an Analysis Services project, or from the XMLA script of its database. */
public final class SsasImport {
  private SsasImport() {}

  /** Whether the path is a file of Analysis Services, or a folder with a project or a script. */
  public static boolean accepts(Path origin) {
    return SsasDatabase.isAt(origin);
  }

  /**
   * Writes the draft, and beside it the list of what was not carried over.
   *
   * @param login the database login, in place of the data sources' own
   */
  public static DraftSummary draft(Path origin, @Nullable String login, ProjectDrafter drafter) {
    Omissions omissions = new Omissions();
    SsasDatabase database = new SsasDatabase(origin, omissions);
    StarDraft star = new StarDraft(database, login, omissions);
    Map<String, Object> cubes = new LinkedHashMap<>();
    for (AsslElement cube : database.all("Cube")) {
      omissions.attempt(cube, () -> cubes.put(cube.name(), CubeDraft.settingsOf(cube, star)));
    }
    if (cubes.isEmpty()) {
      throw Failure.of(
          ErrorCode.NOTHING_FOUND,
          Stream.concat(
                  Stream.of(
                      origin
                          + " has no cube that can be imported. A cube needs its dimensions and its"
                          + " data source view, so give the whole project, or a script of the whole"
                          + " database."),
                  omissions.summary().stream())
              .collect(joining("\n")));
    }
    Map<String, Map<String, Object>> sections = star.sections();
    sections.put("cubes", cubes);
    star.listUnused();
    database.roots().forEach(root -> UnreadElements.list(root, omissions));

    String report = drafter.freeName("not-imported", ".txt");
    YamlWriter yaml =
        drafter.start(
            "A draft by `starloom init`, from Analysis Services. "
                + report
                + " lists what was not carried over.");
    sections.forEach(
        (section, entries) -> {
          if (!entries.isEmpty()) {
            yaml.line(0, "").block(0, section, entries);
          }
        });
    Path file = drafter.save(Project.FILE, yaml.toString());
    Function<String, List<String>> namesIn =
        section -> List.copyOf(requireNonNull(sections.get(section)).keySet());
    return new DraftSummary(
        file.toString(),
        List.of(),
        namesIn.apply("sources"),
        namesIn.apply("dimensions"),
        namesIn.apply("facts"),
        sections.containsKey("bridges") ? namesIn.apply("bridges") : List.of(),
        namesIn.apply("cubes"),
        List.of(),
        omissions.summary(),
        List.of(),
        drafter.save(report, omissions.report()).toString(),
        star.needsPassword());
  }
}
