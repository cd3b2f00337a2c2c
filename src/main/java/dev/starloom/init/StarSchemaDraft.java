package dev.starloom.init;

import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Session;
import dev.starloom.init.FactDraft.RoleReference;
import dev.starloom.init.MeasureGuesser.Kind;
import dev.starloom.init.TableRoles.StarRole;
import dev.starloom.load.Relations;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Drafts the facts, then the bridges, then the dimensions that those need, and names them all. */
final class StarSchemaDraft {
  private final TrialReader reader;
  private final TableRoles roles;
  private final Set<String> tableNames = new HashSet<>(Set.of(DimensionDraft.CALENDAR.name()));

  /** A role means the same dimension in every fact, which is how a cube lines facts up. */
  private final Map<String, String> dimensionsByRole =
      new HashMap<>(Map.of(FactDraft.DATE, DimensionDraft.CALENDAR.name()));

  private final Map<DraftSource, String> dimensionNames = new HashMap<>();
  private final Deque<DraftSource> undrafted = new ArrayDeque<>();
  private final Set<DraftSource> inFacts = new HashSet<>();
  private final Map<DraftSource, List<RoleReference>> splits = new HashMap<>();
  private final Map<String, DimensionDraft> dimensions = new TreeMap<>();
  private final List<FactDraft> facts = new ArrayList<>();
  private final List<BridgeDraft> bridges = new ArrayList<>();

  private final List<DraftSource> splitSources = new ArrayList<>();
  private final List<DraftEntry> views = new ArrayList<>();
  private final DraftLog log;

  private StarSchemaDraft(TrialReader reader, List<DraftSource> sources, DraftLog log) {
    this.log = log;
    this.reader = reader;
    this.roles = new TableRoles(sources);
    sources.forEach(source -> tableNames.add(source.name));
  }

  static StarSchemaDraft of(TrialReader reader, List<DraftSource> sources, DraftLog log) {
    StarSchemaDraft star = new StarSchemaDraft(reader, sources, log);
    star.draft();
    return star;
  }

  private void draft() {
    for (DraftSource source : roles.all(StarRole.FACT)) {
      addFact(new FactDrafter(this, source).draft(newName("fact_" + source.subject())));
    }
    facts.sort(
        Comparator.comparing((FactDraft fact) -> fact.days().isEmpty())
            .thenComparing(
                fact -> fact.measures().isEmpty() ? Kind.AVERAGE : fact.measures().get(0).kind())
            .thenComparing(fact -> -fact.source().read().rowCount()));
    for (DraftSource source : roles.all(StarRole.BRIDGE)) {
      bridges.add(BridgeDraft.of(newName("bridge_" + source.subject()), source, this, facts));
    }
    draftDimensions();
    // What no table has taken in gets one of its own, and may then take in others.
    for (DraftSource source :
        Stream.concat(
                roles.all(StarRole.DIMENSION).stream(), roles.all(StarRole.SIDE_TABLE).stream())
            .sorted(Comparator.comparing(each -> roles.referrersOf(each).size()))
            .toList()) {
      if (source.used.isEmpty()) {
        dimensionOf(source);
        draftDimensions();
      }
    }
  }

  private void draftDimensions() {
    while (!undrafted.isEmpty()) {
      DraftSource source = undrafted.remove();
      String name = dimensionOf(source);
      dimensions.put(name, new DimensionDrafter(this, source).draft(name, reader));
    }
  }

  void addFact(FactDraft fact) {
    facts.add(fact);
  }

  void addSplitSource(DraftSource source) {
    splitSources.add(source);
  }

  /** Those that read some of a fact's source's columns. */
  List<DraftSource> splitSources() {
    return splitSources;
  }

  /** Gives its name. */
  String addView(String wanted, String sql) {
    String name = newName(wanted);
    views.add(new DraftEntry(name, List.of(), Map.of("sql", sql)));
    return name;
  }

  List<DraftEntry> views() {
    return views;
  }

  Session session() {
    return reader.session();
  }

  DraftLog log() {
    return log;
  }

  String newName(String wanted) {
    String name = YamlWriter.unused(wanted, tableNames);
    tableNames.add(name);
    return name;
  }

  TableRoles roles() {
    return roles;
  }

  /** The name of a source's dimension, which the star then has. */
  String dimensionOf(DraftSource source) {
    if (!dimensionNames.containsKey(source)) {
      dimensionNames.put(source, newName("dim_" + source.subject()));
      undrafted.add(source);
    }
    return requireNonNull(dimensionNames.get(source));
  }

  /** The same, for a fact. */
  String referTo(DraftSource source) {
    inFacts.add(source);
    return dimensionOf(source);
  }

  boolean isInFacts(DraftSource source) {
    return inFacts.contains(source);
  }

  String calendar() {
    dimensions.put(DimensionDraft.CALENDAR.name(), DimensionDraft.CALENDAR);
    return DimensionDraft.CALENDAR.name();
  }

  /** The references to the dimensions that a fact's source is split into. */
  List<RoleReference> splitOf(DraftSource source) {
    return splits.computeIfAbsent(
        source, unused -> new WideTableSplitter(this, reader, source).split());
  }

  /**
   * Adds a dimension that is made of a fact's columns, and gives its name. Facts share a junk one.
   */
  String addSplit(String subject, Function<String, DimensionDraft> named) {
    DimensionDraft known = dimensions.get("dim_" + subject);
    if (known != null
        && known.entry().settings().equals(named.apply(known.name()).entry().settings())) {
      return known.name();
    }
    String name = newName("dim_" + subject);
    dimensions.put(name, named.apply(name));
    return name;
  }

  /** A role near the wanted one that means this dimension, and that the fact does not have yet. */
  String roleFor(String wanted, String dimension, Collection<String> own) {
    List<String> others =
        dimensionsByRole.entrySet().stream()
            .filter(
                each -> !each.getValue().equals(dimension) || each.getKey().equals(FactDraft.DATE))
            .map(Map.Entry::getKey)
            .toList();
    String role = YamlWriter.unused(wanted, Relations.plus(others, own));
    dimensionsByRole.put(role, dimension);
    return role;
  }

  /** The chief one first: dated, with money, and large. */
  List<FactDraft> facts() {
    return facts;
  }

  List<BridgeDraft> bridges() {
    return bridges;
  }

  Collection<DimensionDraft> dimensions() {
    return dimensions.values();
  }

  DimensionDraft dimension(String name) {
    return requireNonNull(dimensions.get(name));
  }
}
