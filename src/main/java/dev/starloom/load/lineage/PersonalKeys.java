package dev.starloom.load.lineage;

import dev.starloom.error.Findings;
import dev.starloom.error.Problems;
import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.fact.FactTarget;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.load.view.DatedQuery;
import dev.starloom.load.view.ViewTarget;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Source;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The personal columns by which rows are told apart or dated, and which so cannot be NULL. */
public final class PersonalKeys {
  private PersonalKeys() {}

  /** Each such column, with the sources' personal columns that it is made from. */
  public static Map<TableColumn, List<TableColumn>> in(ColumnGraph graph) {
    Map<TableColumn, List<TableColumn>> keys = new LinkedHashMap<>();
    for (Target target : graph.targets()) {
      for (String name : identifying(target)) {
        TableColumn column = new TableColumn(target.name(), name);
        List<TableColumn> origins =
            graph.trace(column).personal().stream().map(PersonalTrace::origin).distinct().toList();
        if (!origins.isEmpty()) {
          keys.put(column, origins);
        }
      }
    }
    return keys;
  }

  /** Fails if a key is made from a personal value in clear text, which no erasure could remove. */
  public static void requireMasked(ColumnGraph graph, Project project) {
    Problems problems = new Problems();
    Set<TableColumn> reported = new HashSet<>();
    in(graph)
        .forEach(
            (key, origins) -> {
              for (TableColumn origin : origins) {
                Source source = ((SourceTarget) graph.target(origin.table())).source();
                new Findings(source.name(), project.placeOf(source.name()), problems)
                    .require(
                        source.mask().get(origin.column()) == Source.Mask.HASH
                            || !reported.add(origin),
                        "personal",
                        "lists %s as personal, but rows are told apart or dated by %s, so it could not be erased. Keep only a hash of it, with mask: {%1$s: hash}; or take it out of personal."
                            .formatted(origin.column(), key));
              }
            });
    problems.throwIfAny();
  }

  private static List<String> identifying(Target target) {
    if (target instanceof SourceTarget source) {
      return Stream.concat(
              source.source().key().stream(),
              source.columnNames().stream().filter(source.source()::isChangeTimestamp))
          .toList();
    }
    if (target instanceof FactTarget fact) {
      return Relations.plus(
          fact.snapshot() == null ? fact.fact().key() : List.of(),
          Stream.ofNullable(fact.fact().time()).toList());
    }
    if (target instanceof ViewTarget view) {
      return Stream.ofNullable(view.dated()).map(DatedQuery::column).toList();
    }
    return target.layout().key();
  }
}
