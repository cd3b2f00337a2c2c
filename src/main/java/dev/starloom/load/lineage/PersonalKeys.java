package dev.starloom.load.lineage;

import static java.util.stream.Collectors.joining;

import dev.starloom.error.Findings;
import dev.starloom.error.Problems;
import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.dimension.DimensionTarget;
import dev.starloom.load.fact.FactTarget;
import dev.starloom.load.scd.ScdTable;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.load.view.DatedQuery;
import dev.starloom.load.view.ViewTarget;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Dimension;
import dev.starloom.project.spec.Source;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What erasure asks of keys: that none is a personal value, which could not be NULL, and that one
 * tells whose each value is.
 */
public final class PersonalKeys {
  private PersonalKeys() {}

  /**
   * The personal columns that tell rows apart or date them, and the sources' columns behind each.
   */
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

  /** Whether it has rows that its inputs no longer give: earlier versions, or an archive. */
  public static boolean keepsPast(Target target) {
    return target instanceof ScdTable
        || (target instanceof FactTarget fact && fact.snapshot() == null);
  }

  /** Fails if a table could hold a personal value that no erasure can remove. */
  public static void requireErasable(ColumnGraph graph, Project project) {
    Problems problems = new Problems();
    requireMasked(graph, project, problems);
    Set<TableColumn> kept = new HashSet<>();
    in(graph).values().forEach(kept::addAll);
    for (Target target : graph.targets()) {
      if (keepsPast(target)) {
        Findings findings = new Findings(target.name(), project.placeOf(target.name()), problems);
        requireOwners(graph, target, kept, findings);
      }
    }
    problems.throwIfAny();
  }

  private static void requireOwners(
      ColumnGraph graph, Target target, Set<TableColumn> kept, Findings findings) {
    Set<String> reported = new HashSet<>();
    graph
        .columnsOf(target.name())
        .forEach(
            (name, column) -> {
              for (PersonalTrace trace : column.personal()) {
                Source source = ((SourceTarget) graph.target(trace.origin().table())).source();
                if (trace.keys().isEmpty()
                    && !source.key().isEmpty()
                    && !kept.contains(trace.origin())
                    && reported.add(source.name())) {
                  findings.report(
                      "from",
                      "keeps past values of %s, which is made from the personal %s, but not whose they are, so erase could not find them. Have its input give %s unchanged beside the value, and add that to %s. A value that is made from several people's belongs in a view."
                          .formatted(
                              name,
                              trace.origin(),
                              source.key().stream()
                                  .map(part -> source.name() + "." + part)
                                  .collect(joining(" and ")),
                              settingFor(target, name)));
                }
              }
            });
  }

  private static String settingFor(Target target, String column) {
    if (!(target instanceof DimensionTarget dimension)) {
      return "attributes";
    }
    return dimension.attributeNames(Dimension.Tracking.TYPE0::equals).contains(column)
        ? "type0"
        : "type2";
  }

  private static void requireMasked(ColumnGraph graph, Project project, Problems problems) {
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
