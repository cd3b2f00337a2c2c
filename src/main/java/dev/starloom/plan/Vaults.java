package dev.starloom.plan;

import dev.starloom.engine.Dialect;
import dev.starloom.load.Anchor;
import dev.starloom.load.Attribute;
import dev.starloom.load.Field;
import dev.starloom.load.HashKeys;
import dev.starloom.load.HubTarget;
import dev.starloom.load.LinkTarget;
import dev.starloom.load.Relations;
import dev.starloom.load.SatelliteTarget;
import dev.starloom.load.Shape;
import dev.starloom.load.Target;
import dev.starloom.load.VaultViews;
import dev.starloom.project.Column;
import dev.starloom.project.Definition;
import dev.starloom.project.Dimension;
import dev.starloom.project.Dimension.Tracking;
import dev.starloom.project.Findings;
import dev.starloom.project.Vault;
import dev.starloom.project.View;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Resolves a vault's hubs, links, satellites and views. */
record Vaults(Resolver resolver, Definition definition) {
  Optional<Target> resolve(Vault.Hub hub) {
    Findings findings = resolver.findings();
    String first = hub.from().get(0);
    List<Field> available = resolver.target(first).asInput().fields();
    List<String> names = hub.columnsIn(first);
    List<String> columns = Field.namesOf(available);
    if (!findings.requireColumns(names, columns, "key")) {
      return Optional.empty();
    }
    List<Field> typed = Field.pick(available, names);
    List<Column> key =
        IntStream.range(0, typed.size())
            .mapToObj(i -> new Column(hub.key().get(i), typed.get(i).type()))
            .toList();
    key.forEach(
        column ->
            findings.require(
                HashKeys.canHash(column.type()),
                "key",
                "cannot hash "
                    + column.name()
                    + ", which is "
                    + column.type()
                    + ". A key is text, whole numbers, dates or times."));
    List<HubTarget.Feed> feeds =
        hub.from().stream()
            .map(input -> new HubTarget.Feed(resolver.target(input), hub.columnsIn(input)))
            .toList();
    feeds.forEach(
        feed ->
            resolver.matchesKey(
                feed.by(),
                feed.input().asInput().fields(),
                hub.name(),
                key,
                "from",
                feed.input().name()));
    return Optional.of(new HubTarget(hub.name(), key, feeds));
  }

  Optional<Target> resolve(Vault.Link link) {
    return Shapes.resolve(resolver, link)
        .flatMap(
            shape -> {
              Shapes.resolveChecks(resolver, link, shape.fields());
              List<LinkTarget.Role> roles =
                  link.hubs().values().stream()
                      .map(
                          role ->
                              new LinkTarget.Role(
                                  role.name(), (HubTarget) resolver.target(role.hub()), role.by()))
                      .filter(
                          role ->
                              resolver.matchesKey(
                                  role.by(),
                                  shape.fields(),
                                  role.hub().name(),
                                  role.hub().businessKey(),
                                  "hubs",
                                  role.name(),
                                  "by"))
                      .toList();
              return roles.size() < link.hubs().size()
                  ? Optional.empty()
                  : Optional.of(
                      new LinkTarget(link.name(), shape, resolver.target(link.from()), roles));
            });
  }

  Optional<Target> resolve(Vault.Satellite satellite) {
    return Shapes.resolve(resolver, satellite).flatMap(shape -> resolve(satellite, shape));
  }

  private Optional<Target> resolve(Vault.Satellite satellite, Shape shape) {
    Findings findings = resolver.findings();
    Anchor parent = (Anchor) resolver.target(satellite.parent());
    List<String> by = definition.dataVault().keyColumnsOf(satellite);
    List<String> columns = Field.namesOf(shape.fields());
    List<String> named = Relations.minus(satellite.attributes(), List.of(Dimension.OTHERS));
    boolean isSound =
        resolver.matchesKey(by, shape.fields(), parent.name(), parent.businessKey(), "by");
    isSound &= findings.requireColumns(satellite.multiActive(), columns, "multi_active");
    isSound &= findings.requireColumns(named, columns, "attributes");
    Shapes.resolveChecks(resolver, satellite, shape.fields());
    if (!isSound) {
      return Optional.empty();
    }
    List<String> grain = Relations.plus(by, satellite.multiActive());

    List<String> others =
        columns.stream()
            .filter(
                column -> !grain.contains(column) && !definition.isStamp(satellite.from(), column))
            .toList();
    List<Attribute> attributes =
        Field.pick(
                shape.fields(),
                satellite.attributes().contains(Dimension.OTHERS)
                    ? Relations.plus(named, others)
                    : named)
            .stream()
            .map(field -> new Attribute(field, Tracking.TYPE2))
            .toList();
    Dialect dialect = resolver.engine().dialect();
    Shape.Derived hashKey =
        new Shape.Derived(
            new Column(parent.hashKey(), HashKeys.TYPE),
            parent.hash(dialect, parent.valuesOf(dialect, by)));
    List<String> key = Relations.plus(List.of(parent.hashKey()), satellite.multiActive());
    return Optional.of(
        new SatelliteTarget(
            satellite.name(),
            parent,
            by,
            shape.keyedBy(hashKey, key, grain),
            key,
            attributes,
            new Histories(resolver, satellite).eventsOf(shape, grain, attributes),
            !seesNoMoreThan(parent, satellite, by)));
  }

  private static boolean seesNoMoreThan(Anchor parent, Vault.Satellite satellite, List<String> by) {
    return parent instanceof HubTarget hub
        && Collections.disjoint(by, satellite.derive().keySet())
        && hub.feeds().stream()
            .anyMatch(feed -> feed.input().name().equals(satellite.from()) && feed.by().equals(by));
  }

  Optional<Target> resolve(Vault.VaultView view) {
    Anchor parent = (Anchor) resolver.target(view.of());
    List<String> satellites = definition.dataVault().satellitesOf(view);
    VaultViews sql =
        new VaultViews(
            parent,
            satellites.stream().map(name -> (SatelliteTarget) resolver.target(name)).toList(),
            view.kind() == Vault.VaultView.Kind.POINT_IN_TIME);
    List<String> inputs = sql.names();
    Map<String, String> hashKeys =
        inputs.stream().collect(Collectors.toMap(input -> input, input -> parent.hashKey()));
    return new Views(
            resolver,
            new View(view.name(), null, null, null, Map.of(parent.hashKey(), hashKeys), null),
            null)
        .resolve(sql.sql(), inputs, sql)
        .map(Target.class::cast);
  }
}
