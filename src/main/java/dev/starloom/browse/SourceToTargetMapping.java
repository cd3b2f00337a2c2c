package dev.starloom.browse;

import static java.util.stream.Collectors.joining;

import dev.starloom.browse.lineage.LineageItem;
import dev.starloom.browse.lineage.ProjectLineage;
import dev.starloom.load.lineage.ColumnUse;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.project.Project;
import dev.starloom.project.scalar.Aggregate;
import dev.starloom.project.spec.Dimension;
import dev.starloom.project.spec.Fact;
import dev.starloom.project.spec.Lookup;
import dev.starloom.project.spec.Model;
import dev.starloom.project.spec.Reference;
import dev.starloom.project.spec.Vault;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Where each stored column comes from. */
public record SourceToTargetMapping(
    Project project, ModelGraph graph, Catalog catalog, Optional<ProjectLineage> lineage) {
  static final Map<String, String> SCD_COLUMNS =
      Map.of(
          "valid_from", "When the version starts",
          "valid_to", "When the next version starts",
          "is_current", "True of the latest version",
          "is_deleted", "True once the source has dropped the key",
          "is_inferred", "True until a member that a fact named arrives");

  /**
   * One column.
   *
   * @param history how a dimension keeps its changes
   * @param sourceFields the sources' columns that it is made from, over any number of tables
   * @param reports those that use it, over any number of tables and measures
   */
  public record MappedColumn(
      String table,
      String column,
      String type,
      boolean isKey,
      String history,
      String source,
      String sourceColumn,
      String rule,
      List<String> sourceFields,
      List<String> reports,
      boolean isPersonal) {}

  private record ColumnSource(String source, String column, String rule) {}

  /** Every view's and table's columns, with the generated tables last. */
  public List<MappedColumn> all() {
    return graph.nodes().stream()
        .filter(node -> !List.of("source", "cube", "report").contains(node.kind()))
        .sorted(Comparator.comparing(node -> node.inputs().isEmpty()))
        .flatMap(node -> of(node).stream())
        .toList();
  }

  /** None before the first load. */
  public List<MappedColumn> of(ModelGraph.GraphNode node) {
    List<String> key =
        catalog.entry(node.name()).map(entry -> entry.layout().key()).orElse(List.of());
    Optional<Model> model =
        project.definition().models().stream()
            .filter(each -> each.name().equals(node.name()))
            .findFirst();
    List<MappedColumn> entries = new ArrayList<>();
    for (Field field : fieldsOf(node.name())) {
      ColumnSource origin =
          model
              .map(each -> trace(each, field.name()))
              .orElseGet(() -> traceOther(node, field.name()));
      Optional<ProjectLineage.ItemLineage> traced =
          lineage.map(all -> all.of(new TableColumn(node.name(), field.name())));
      entries.add(
          new MappedColumn(
              node.name(),
              field.name(),
              field.type().toString(),
              key.contains(field.name()),
              field.tracking().startsWith("type") ? field.tracking().replace("type", "type ") : "",
              origin.source(),
              origin.column(),
              project.secrets().hide(origin.rule()),
              among(traced.map(ProjectLineage.ItemLineage::comesFrom), LineageItem.Kind.FIELD)
                  .map(LineageItem::toString)
                  .sorted()
                  .toList(),
              among(traced.map(ProjectLineage.ItemLineage::usedBy), LineageItem.Kind.REPORT)
                  .map(LineageItem::owner)
                  .distinct()
                  .toList(),
              traced.filter(ProjectLineage.ItemLineage::isPersonal).isPresent()));
    }
    return entries;
  }

  private static Stream<LineageItem> among(
      Optional<List<ProjectLineage.Reached>> reached, LineageItem.Kind kind) {
    return reached.orElse(List.of()).stream()
        .map(ProjectLineage.Reached::item)
        .filter(item -> item.kind() == kind);
  }

  /** By the lineage, for what no one setting explains. */
  private Optional<ColumnSource> traced(String table, String column, String computedRule) {
    return lineage
        .map(all -> all.graph().trace(new TableColumn(table, column)).uses())
        .filter(uses -> !uses.isEmpty())
        .map(
            uses ->
                new ColumnSource(
                    uses.keySet().stream()
                        .map(TableColumn::table)
                        .distinct()
                        .collect(joining(", ")),
                    uses.keySet().stream()
                        .map(TableColumn::column)
                        .distinct()
                        .collect(joining(", ")),
                    uses.values().stream().allMatch(ColumnUse.COPIED::equals)
                        ? "Copied"
                        : computedRule));
  }

  private List<Field> fieldsOf(String name) {
    return catalog
        .entry(name)
        .map(
            entry ->
                entry.sourceColumns().isEmpty()
                    ? entry
                        .layout()
                        .part(Layout.Part.MAIN)
                        .map(Layout.Part::fields)
                        .orElse(List.of())
                    : entry.sourceColumns())
        .orElse(List.of())
        .stream()
        .filter(field -> !field.name().startsWith("__"))
        .toList();
  }

  private boolean has(String input, String column) {
    return fieldsOf(input).stream().anyMatch(field -> field.name().equals(column));
  }

  private ColumnSource traceOther(ModelGraph.GraphNode node, String column) {
    String inputs = String.join(", ", node.inputs());
    Vault.Hub hub = project.definition().dataVault().hubs().get(node.name());
    if (hub == null) {
      return node.origin() == null
          ? traced(node.name(), column, "Computed by the view")
              .orElse(new ColumnSource("", "", "Computed by the view"))
          : new ColumnSource("", "", "");
    }
    int index = hub.key().indexOf(column);
    return index < 0
        ? generated(column)
        : new ColumnSource(
            inputs,
            hub.from().stream()
                .map(input -> hub.columnsIn(input).get(index))
                .distinct()
                .collect(joining(", ")),
            "Copied");
  }

  private ColumnSource trace(Model model, String column) {
    String from = Objects.requireNonNullElse(model.from(), "");
    for (Reference reference : model.references().values()) {
      if (reference.column().equals(column)) {
        return new ColumnSource(
            from,
            String.join(", ", reference.by()),
            "Key of the matching row in " + reference.dimension());
      }
    }
    Optional<String> computed =
        model instanceof Fact fact ? snapshotRule(fact, column) : Optional.empty();
    if (computed.isPresent() || model.derive().containsKey(column)) {
      return new ColumnSource(
          from, "", computed.orElseGet(() -> "Derived: " + model.derive().get(column)));
    }
    for (Lookup lookup : model.lookups().values()) {
      for (String taken : lookup.take()) {
        if (lookup.nameOf(taken).equals(column)) {
          return new ColumnSource(
              lookup.input(), taken, "Looked up by " + String.join(", ", lookup.by()));
        }
      }
    }
    if (has(from, column) && (model instanceof Fact || !SCD_COLUMNS.containsKey(column))) {
      return new ColumnSource(from, column, "Copied");
    }
    if (model instanceof Dimension dimension) {
      String base = column.replaceFirst("^(previous|current)_", "");
      if (!base.equals(column) && has(model.name(), base)) {
        ColumnSource origin = trace(model, base);
        return new ColumnSource(
            origin.source(),
            origin.column(),
            "The " + column.substring(0, column.indexOf('_')) + " value of " + base);
      }
      Optional<ColumnSource> combined =
          traced(model.name(), column, "Combined").filter(unused -> from.isEmpty());
      if (combined.isPresent() && dimension.junk().isEmpty()) {
        return combined.get();
      }
      if (dimension.junk().containsKey(column)) {
        return new ColumnSource("", "", "Collected from the facts that refer to it");
      }
    }
    return generated(column);
  }

  private static ColumnSource generated(String column) {
    return new ColumnSource(
        "",
        "",
        SCD_COLUMNS.getOrDefault(
            column,
            column.endsWith("_sk")
                ? "Surrogate key"
                : column.endsWith("_hk") ? "Hash of the business key" : "Generated"));
  }

  private static Optional<String> snapshotRule(Fact fact, String column) {
    Map<String, String> rules = new HashMap<>();
    fact.aggregates().forEach((name, aggregate) -> rules.put(name, spell(aggregate)));
    for (Fact.Milestone milestone : fact.milestones().values()) {
      String when = milestone.condition();
      rules.put(milestone.column(), "Earliest " + milestone.timeIn(fact) + " where " + when);
      milestone
          .measures()
          .forEach((name, aggregate) -> rules.put(name, spell(aggregate) + " where " + when));
    }
    fact.lags()
        .forEach((name, lag) -> rules.put(name, "Time from " + lag.from() + " to " + lag.to()));
    return Optional.ofNullable(rules.get(column));
  }

  private static String spell(Aggregate aggregate) {
    return aggregate.kind() + "(" + aggregate.argument() + ")";
  }
}
