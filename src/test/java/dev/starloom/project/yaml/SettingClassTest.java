package dev.starloom.project.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.project.spec.Definition;
import dev.starloom.testing.ServerScript;
import dev.starloom.testing.Slow;
import dev.starloom.testing.TestWarehouse;
import dev.starloom.testing.WebSite;
import dev.starloom.type.Scalar;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Every setting says whether it changes stored results, and one that does cannot go unnoticed. */
class SettingClassTest {
  private static final Path RESOURCES = Path.of("src/test/resources/dev/starloom/project");

  /** The settings that an edit could reach stored rows through, by record and key. */
  private static Map<String, Setting> settingsIn(Type type) {
    Map<String, Setting> found = new TreeMap<>();
    if (type instanceof ParameterizedType generic) {
      Arrays.stream(generic.getActualTypeArguments())
          .forEach(each -> found.putAll(settingsIn(each)));
    } else if (type instanceof Class<?> record && hasSettings(record)) {
      for (Setting setting : Setting.writtenIn(record)) {
        found.put(record.getSimpleName() + "." + setting.key(), setting);
        if (setting.affects() == null || setting.affects().value() != Effect.NOTHING) {
          found.putAll(settingsIn(setting.type()));
        }
      }
    }
    return found;
  }

  private static boolean hasSettings(Class<?> type) {
    return type.isRecord()
        && !Scalar.class.isAssignableFrom(type)
        && !type.isAnnotationPresent(OneOf.class);
  }

  @Test
  void everySettingHasAClass() {
    Map<String, Setting> settings = settingsIn(Definition.class);

    assertThat(settings).containsKeys("Source.date_format", "Lookup.take", "Window.keep");
    assertThat(settings.keySet().stream().filter(name -> settings.get(name).affects() == null))
        .as("settings without @Affects")
        .isEmpty();
  }

  @Test
  @Slow
  void anEditOfEachSettingThatChangesResultsIsPlanned() throws IOException {
    String project = Files.readString(RESOURCES.resolve("every-setting.yml"));
    List<String[]> edits =
        Files.readAllLines(RESOURCES.resolve("every-setting-edits.txt")).stream()
            .filter(line -> !line.startsWith("#"))
            .map(line -> line.split(" *\\| *", -1))
            .toList();
    Set<String> wanted = new TreeSet<>();
    settingsIn(Definition.class)
        .forEach(
            (name, setting) -> {
              // One that holds others is edited through them.
              if (!Set.of(Effect.NOTHING, Effect.EACH_RUN).contains(setting.affects().value())
                  && settingsIn(setting.type()).isEmpty()) {
                wanted.add(name);
              }
            });
    // A rename says what another edit means, and a zone is refused when the run's time is set.
    wanted.removeIf(name -> name.contains(".renamed") || name.equals("Definition.timezone"));
    assertThat(edits.stream().flatMap(edit -> Arrays.stream(edit[0].split(" ", -1))))
        .containsExactlyInAnyOrderElementsOf(wanted);

    try (TestWarehouse warehouse = new TestWarehouse(TestWarehouse.Engine.DUCKDB);
        WebSite api = new WebSite().serve(call -> call.answer(200, "[]"))) {
      warehouse.environment().put("API", api.url());
      for (String name : List.of("a.db", "b.db")) {
        ServerScript.execute(
            "jdbc:sqlite:" + warehouse.folder().resolve(name),
            "create table t (id int primary key, n int, seen timestamp)",
            "create table u (id int primary key, n int, seen timestamp)",
            "insert into t values (1, 0, '2024-01-01 00:00:00')");
      }
      warehouse.file(
          "in/2024-01-01.csv",
          "id,n,m,day,sent",
          "1,1,1,2023-01-01,2024-01-01",
          "2,x,1,2024-01-01,2024-01-01");
      warehouse
          .file("plain.csv", "id,n,m,day", "1,1,1,2024-01-01")
          .file("a.sql", "select id from p")
          .file("b.sql", "select n from p");
      Files.createDirectory(warehouse.folder().resolve("none"));
      warehouse.project(project).load("2024-02-01");
      warehouse.command("plan", "--brief").exits(0, "No schema changes");

      List<String> unnoticed = new ArrayList<>();
      for (String[] edit : edits) {
        String edited = project;
        for (int at = 1; at < edit.length; at += 2) {
          assertThat(edited).contains(edit[at]);
          edited = edited.replace(edit[at], edit[at + 1]);
        }
        TestWarehouse.Outcome plan = warehouse.project(edited).command("plan", "--brief");
        if (!plan.out().contains("Schema changes")) {
          unnoticed.add(edit[0] + ": " + plan.err());
        }
      }
      assertThat(unnoticed).isEmpty();
    }
  }
}
