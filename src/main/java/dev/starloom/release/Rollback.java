package dev.starloom.release;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.names;

import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.fact.RollbackCopies;
import dev.starloom.load.schema.Layout;
import dev.starloom.plan.PlanRequest;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Model;
import dev.starloom.project.spec.Source;
import dev.starloom.type.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What it takes to go back to an earlier release with all data: undoing renames, and keeping
 * copies.
 */
final class Rollback {

  private Rollback() {}

  /** What the first release's tables and columns are called after all the later ones. */
  static Map<String, String> storedNames(List<Project> line) {
    Map<String, String> stored = new HashMap<>();
    for (String table : line.get(0).names()) {
      String name = table;
      Map<String, String> columns = new HashMap<>();
      for (int i = 1; i < line.size(); i++) {
        Map<String, String> alreadyMade = columnRenames(line.get(i - 1), name);
        name = nameIn(line.get(i), name);
        columnRenames(line.get(i), name)
            .forEach(
                (present, former) -> {
                  if (!former.equals(alreadyMade.get(present))) {
                    follow(columns, former.toLowerCase(Locale.ROOT), present);
                  }
                });
      }
      stored.put(table, name);
      columns.forEach((column, present) -> stored.put(table + "." + column, present));
    }
    stored.entrySet().removeIf(each -> each.getKey().equals(each.getValue()));
    return stored;
  }

  private static void follow(Map<String, String> columns, String former, String present) {
    columns.put(
        columns.entrySet().stream()
            .filter(each -> each.getValue().equals(former))
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse(former),
        present);
  }

  private static String nameIn(Project later, String name) {
    return Stream.concat(
            later.definition().models().stream()
                .filter(model -> name.equals(model.renamedFrom()))
                .map(Model::name),
            later.definition().sources().values().stream()
                .filter(source -> name.equals(source.renamedFrom()))
                .map(Source::name))
        .filter(present -> !later.names().contains(name))
        .findFirst()
        .orElse(name);
  }

  private static Map<String, String> columnRenames(Project project, String name) {
    return Stream.concat(
            project.definition().models().stream()
                .filter(model -> model.name().equals(name))
                .map(Model::renamed),
            Stream.ofNullable(project.definition().sources().get(name)).map(Source::renamed))
        .findFirst()
        .orElse(Map.of());
  }

  /** The stored names of the tables that lose something under a request. */
  static Set<String> tablesLosingData(PlanRequest planRequest) {
    return planRequest.allowed().stream()
        .map(loss -> loss.replaceFirst("^stage\\.", "").split("\\.", 2)[0])
        .map(name -> planRequest.formerNames().getOrDefault(name, name))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Copies those tables to the archive schema, and gives the copies' names. */
  static List<String> keepCopies(
      Session session, Catalog catalog, PlanRequest planRequest, long runId) {
    List<String> kept = new ArrayList<>();
    for (String name : tablesLosingData(planRequest)) {
      for (Layout.Part part :
          catalog.entry(name).map(entry -> entry.layout().parts()).orElse(List.of())) {
        Table copy = RollbackCopies.of(part.table(), runId, kept.size());
        List<String> columns = Column.namesOf(part.columns());
        session.execute(new Statement.CreateTable(copy, part.columns()));
        session.execute(
            new Statement.Insert(
                copy, columns, query("select %s from %s", names(columns), part.table())));
        kept.add(copy.schema() + "." + copy.name());
      }
    }
    return kept;
  }
}
