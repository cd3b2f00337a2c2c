package dev.starloom.report;

import static java.util.Objects.requireNonNull;

import dev.starloom.project.Failure;
import dev.starloom.project.Pivot;
import dev.starloom.project.Project;
import dev.starloom.project.Report;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** Writes a pivot into the project, as a report in a file of its own. */
public final class SavedReport {
  private static final int LONGEST_TITLE = 200;

  private SavedReport() {}

  /** The report's name, and its file. */
  public record Saved(String name, Path file) {}

  /** A chart, unless it is shown as a table, goes above the table. */
  public static Saved write(Project project, String title, Pivot pivot, Report.Show show) {
    if (project.origin().release() != null) {
      throw Failure.ofProject(
          "RELEASED",
          "This server runs a release. Save the report where the project is developed, and release it.");
    }
    String name =
        title
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^\\p{L}\\p{N}]+", "_")
            .replaceFirst("^_?(.{0,40}).*", "$1")
            .replaceFirst("_$", "");
    if (name.isEmpty() || title.length() > LONGEST_TITLE) {
      throw Failure.ofProject(
          "BAD_VALUE", "A title needs a letter or a digit, and can have 200 characters.");
    }
    List<Object> sections = new ArrayList<>();
    if (show != Report.Show.TABLE) {
      sections.add(
          settings(
              "show",
              show.name().toLowerCase(Locale.ROOT),
              "pivot",
              settingsOf(
                  pivot,
                  Stream.concat(
                          Stream.ofNullable(pivot.sort())
                              .flatMap(sort -> Stream.ofNullable(sort.by())),
                          pivot.measures().stream())
                      .limit(1)
                      .toList())));
    }
    sections.add(settings("pivot", settingsOf(pivot, pivot.measures())));
    DumperOptions style = new DumperOptions();
    style.setWidth(100);
    // A title must not be able to show an environment variable.
    String yaml =
        new Yaml(style)
            .dump(
                Map.of(
                    "reports",
                    Map.of(
                        name, settings("title", literally(title.strip()), "sections", sections))));
    Path file = project.folder().resolve("models").resolve("reports").resolve(name + ".yml");
    try {
      if (project.definition().reports().containsKey(name)) {
        throw new FileAlreadyExistsException(name);
      }
      Files.createDirectories(requireNonNull(file.getParent()));
      Files.writeString(file, yaml, StandardOpenOption.CREATE_NEW);
    } catch (FileAlreadyExistsException e) {
      throw Failure.ofProject(
              "DUPLICATE", "There is already a report called " + name + ". Choose another title.")
          .causedBy(e);
    } catch (IOException e) {
      throw Failure.ofWork(
              "UNWRITABLE", "Cannot write the report into the project: " + e.getMessage())
          .causedBy(e);
    }
    return new Saved(name, file);
  }

  private static Map<String, Object> settingsOf(Pivot pivot, List<String> measures) {
    Pivot.Sort sort = pivot.sort();
    return settings(
        "cube",
        literally(pivot.cube()),
        "measures",
        literally(measures),
        "rows",
        literally(pivot.rows()),
        "columns",
        literally(pivot.columns()),
        "filters",
        literally(pivot.filters()),
        "exclude",
        literally(pivot.exclude()),
        "expand",
        literally(pivot.expand()),
        "sort",
        sort == null
            ? null
            : settings(
                "by",
                literally(sort.by()),
                "at",
                literally(sort.at()),
                "ascending",
                sort.ascending()),
        "top",
        pivot.top(),
        "totals",
        pivot.totals());
  }

  /** A copy whose texts read back as they are, and not as the values of environment variables. */
  private static @Nullable Object literally(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream()
          .map(SavedReport::literally)
          .collect(Collectors.toCollection(ArrayList::new));
    }
    if (value instanceof Map<?, ?> map) {
      Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
      map.forEach((key, each) -> copy.put(key, literally(each)));
      return copy;
    }
    return value instanceof String text ? Project.escaped(text) : value;
  }

  /** Keys and values in turn, less those that say nothing. */
  private static Map<String, Object> settings(@Nullable Object... pairs) {
    Map<String, Object> settings = new LinkedHashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      Object value = pairs[i + 1];
      if (value != null && !value.equals(List.of()) && !value.equals(Map.of())) {
        settings.put(String.valueOf(pairs[i]), value);
      }
    }
    return settings;
  }
}
