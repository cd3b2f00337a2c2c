package dev.starloom.init;

import static dev.starloom.cube.model.Labels.fromIdentifier;

import dev.starloom.init.DimensionDraft.Breakdown;
import dev.starloom.init.FactDraft.RoleReference;
import dev.starloom.init.MeasureGuesser.Kind;
import dev.starloom.init.MeasureGuesser.Measure;
import dev.starloom.init.profile.ColumnNames;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Drafts a cube for some facts that share dimensions. */
final class CubeDrafter {
  /**
   * A drafted cube, and what a first report can show of its chief fact.
   *
   * @param measures that fact's, the chief one first
   * @param breakdowns with fields that start with their dimensions
   */
  record Drafted(
      DraftEntry entry, FactDraft chief, List<String> measures, List<Breakdown> breakdowns) {}

  private final StarSchemaDraft star;
  private final FactDraft chief;
  private final Map<String, Object> measures = new LinkedHashMap<>();
  private final Map<String, Object> dimensions = new LinkedHashMap<>();
  private final Set<String> roles = new HashSet<>();
  private final List<Breakdown> breakdowns = new ArrayList<>();

  private CubeDrafter(StarSchemaDraft star, FactDraft chief) {
    this.star = star;
    this.chief = chief;
  }

  /** The chief fact's cube comes first. */
  static List<Drafted> allOf(StarSchemaDraft star) {
    List<Drafted> cubes = new ArrayList<>();
    List<FactDraft> left = new ArrayList<>(star.facts());
    while (!left.isEmpty()) {
      List<FactDraft> facts = connectedTo(left.get(0), left);
      left.removeAll(facts);
      String name =
          free(
              fromIdentifier(
                  facts
                      .get(0)
                      .source()
                      .name
                      .replaceFirst("^(source_)?(fact_|raw_|stg_|tbl_)?(?=.)", "")),
              cubes.stream().map(cube -> cube.entry().name()).toList());
      cubes.add(new CubeDrafter(star, facts.get(0)).draft(name, facts));
    }
    return cubes;
  }

  private static List<FactDraft> connectedTo(FactDraft first, List<FactDraft> facts) {
    Set<String> shared = new HashSet<>(tablesOf(first));
    for (int known = 0; known < shared.size(); ) {
      known = shared.size();
      facts.stream()
          .map(CubeDrafter::tablesOf)
          .filter(tables -> !Collections.disjoint(tables, shared))
          .forEach(shared::addAll);
    }
    return facts.stream().filter(fact -> shared.contains(fact.name())).toList();
  }

  /**
   * Its own name, its source's and its dimensions'. Having dates is too little to have in common.
   */
  private static List<String> tablesOf(FactDraft fact) {
    List<String> tables = new ArrayList<>(List.of(fact.name(), fact.source().name));
    fact.references().stream()
        .filter(each -> !each.isToCalendar())
        .forEach(each -> tables.add(each.dimension()));
    return tables;
  }

  private Drafted draft(String name, List<FactDraft> facts) {
    addMeasures(chief);
    List<String> chiefMeasures = List.copyOf(measures.keySet());
    facts.stream().skip(1).forEach(this::addMeasures);
    facts.forEach(fact -> fact.references().forEach(reference -> addDimensions(fact, reference)));
    facts.forEach(this::addDetails);
    return new Drafted(
        new DraftEntry(
            name, List.of(), YamlWriter.settings("measures", measures, "dimensions", dimensions)),
        chief,
        chiefMeasures,
        breakdowns);
  }

  private void addMeasures(FactDraft fact) {

    for (Measure measure : fact.measures()) {
      switch (measure.kind()) {
        case REVENUE, MONEY, OTHER_SUM ->
            addMeasure(fromIdentifier(measure.column()), fact, Map.of("sum", measure.column()));
        case BALANCE -> addBalance(fact, measure.column());
        case AVERAGE, RUNNING_BALANCE -> {}
      }
    }
    if (!fact.entry().settings().containsKey("carry")) {
      addCounts(fact);
    }
    fact.measures().stream()
        .filter(each -> each.kind() == Kind.AVERAGE)
        .map(Measure::column)
        .forEach(
            column -> addMeasure("Average " + fromIdentifier(column), fact, Map.of("avg", column)));
  }

  private void addBalance(FactDraft fact, String column) {
    boolean isOpening = ColumnNames.OPENING.has(column);
    boolean saysWhen = isOpening || column.matches("(clos|end).*");
    addMeasure(
        (saysWhen ? "" : "Closing ") + fromIdentifier(column),
        fact,
        YamlWriter.settings(isOpening ? "first" : "last", column, "per", fact.account()));
  }

  private void addCounts(FactDraft fact) {
    // In a sheet of orders, a row is often one line of an order.
    DraftSource source = fact.source();
    Optional<String> document =
        fact.details().stream()
            .filter(column -> source.columns.containsKey(column) && ColumnNames.ID.has(column))
            .filter(
                column -> ColumnNames.joined(ColumnNames.stemOf(column)).equals(source.subject()))
            .filter(column -> !source.profile().isUnique(column))
            .findFirst();
    String subject = fromIdentifier(source.subject());
    document.ifPresent(
        column -> addMeasure(subject + " Count", fact, Map.of("distinct_count", column)));
    addMeasure(
        subject + (document.isPresent() ? " Line Count" : " Count"), fact, Map.of("count", "*"));
  }

  private void addMeasure(String wanted, FactDraft fact, Map<String, Object> rollup) {
    String name =
        measures.containsKey(wanted)
            ? fromIdentifier(fact.source().subject()) + " " + wanted
            : wanted;
    Map<String, Object> settings = YamlWriter.settings("fact", fact.name());
    settings.putAll(rollup);
    measures.put(free(name, measures.keySet()), settings);
  }

  private void addDimensions(FactDraft fact, RoleReference reference) {
    String role = reference.role();
    if (!roles.add(role)) {
      return;
    }
    DimensionDraft dimension = star.dimension(reference.dimension());
    addDimension(role, fact, YamlWriter.settings("role", role), dimension);
    dimension
        .outriggers()
        .forEach(
            (outer, table) ->
                addDimension(
                    outer,
                    fact,
                    YamlWriter.settings("role", role + "." + outer),
                    star.dimension(table).withoutBreakdown()));
    for (BridgeDraft bridge : star.bridges()) {
      if (bridge.group().dimension().equals(dimension.name()) && roles.add(bridge.entry().name())) {
        boolean isDirectToo =
            star.facts().stream()
                .flatMap(each -> each.references().stream())
                .anyMatch(each -> each.role().equals(bridge.member().role()));
        addDimension(
            (isDirectToo ? role + "_" : "") + bridge.member().role(),
            fact,
            YamlWriter.settings("role", role, "bridge", bridge.entry().name()),
            star.dimension(bridge.member().dimension()));
      }
    }
  }

  private void addDimension(
      String role, FactDraft fact, Map<String, Object> settings, DimensionDraft table) {
    settings.putAll(table.inCube());
    add(fromIdentifier(role), fact, settings, table.breakdown());
  }

  private void addDetails(FactDraft fact) {
    Map<String, Object> hierarchies = new LinkedHashMap<>();
    for (String column : fact.details()) {
      String label = free(fromIdentifier(column), hierarchies.keySet());
      hierarchies.put(label, Map.of(label, column));
    }
    if (!hierarchies.isEmpty()) {
      add(
          fromIdentifier(fact.source().subject()) + " Details",
          fact,
          Map.of("hierarchies", hierarchies),
          fact.breakdown());
    }
  }

  private void add(
      String wanted, FactDraft fact, Map<String, Object> settings, Optional<Breakdown> breakdown) {
    String name = free(wanted.equals("Measures") ? "Measure" : wanted, dimensions.keySet());
    dimensions.put(name, settings);
    breakdown
        .filter(unused -> fact.equals(chief))
        .map(
            each ->
                new Breakdown(
                    name + "." + each.field(), each.label(), each.members(), each.appeal()))
        .ifPresent(breakdowns::add);
  }

  /** A cube's names are the same in any letter case. */
  private static String free(String wanted, Collection<String> taken) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.addAll(taken);
    return YamlWriter.unused(wanted, names);
  }
}
