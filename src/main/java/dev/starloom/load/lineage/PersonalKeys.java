package dev.starloom.load.lineage;

import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.fact.FactTarget;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.load.view.DatedQuery;
import dev.starloom.load.view.ViewTarget;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
