package dev.starloom.plan;

import dev.starloom.load.BridgeTarget;
import dev.starloom.load.DimensionTarget;
import dev.starloom.load.FactTarget;
import dev.starloom.load.Field;
import dev.starloom.load.Link;
import dev.starloom.load.Shape;
import dev.starloom.load.Target;
import dev.starloom.project.Bridge;
import dev.starloom.project.ColumnType;
import dev.starloom.project.Fact;
import dev.starloom.project.Findings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Resolves facts and bridges. */
record Facts(Resolver resolver) {
  Optional<Target> resolve(Fact fact) {
    return Shapes.resolve(resolver, fact)
        .filter(shape -> hasItsColumns(fact, shape))
        .flatMap(
            shape ->
                fact.isSnapshot()
                    ? new Snapshots(resolver, fact, shape).resolve()
                    : transaction(fact, shape));
  }

  private boolean hasItsColumns(Fact fact, Shape shape) {
    Findings findings = resolver.findings();
    List<String> columns = Field.namesOf(shape.fields());
    boolean isSound = findings.requireColumns(fact.key(), columns, "key");
    isSound &= findings.requireColumns(fact.measureColumns(), columns, "measures");
    isSound &= findings.requireColumns(fact.attributes(), columns, "attributes");
    String time = fact.time();
    if (time != null) {
      isSound &=
          findings.requireKnown("column", time, columns, "time")
              && findings.require(
                  ColumnType.isTime(Field.find(shape.fields(), time).orElseThrow().type()),
                  "time",
                  "needs a date or timestamp column as its time.");
    }
    if (!isSound && !fact.isSnapshot()) {
      resolver.linksOf(fact, shape.fields());
    }
    return isSound;
  }

  private Optional<Target> transaction(Fact fact, Shape shape) {
    List<String> stored =
        Stream.of(
                fact.key(),
                Stream.ofNullable(fact.time()).toList(),
                fact.measureColumns(),
                fact.attributes())
            .flatMap(List::stream)
            .distinct()
            .toList();
    resolver
        .findings()
        .require(
            !stored.isEmpty() || !fact.references().isEmpty(),
            "from",
            "stores nothing. Give it a key, measures, attributes or references.");
    resolver
        .findings()
        .require(
            fact.style() != Fact.Style.APPEND || !fact.key().isEmpty(),
            "style",
            "needs a key to tell which rows are new.");
    Shapes.resolveChecks(resolver, fact, shape.fields());
    return Optional.of(
        new FactTarget(
            fact,
            shape,
            Field.pick(shape.fields(), stored),
            resolver.linksOf(fact, shape.fields()),
            null,
            shape.fields()));
  }

  Optional<Target> resolve(Bridge bridge) {
    return Shapes.resolve(resolver, bridge).flatMap(shape -> bridge(bridge, shape));
  }

  private Optional<Target> bridge(Bridge bridge, Shape shape) {
    Findings findings = resolver.findings();
    Shapes.resolveChecks(resolver, bridge, shape.fields());
    List<Link> links = new ArrayList<>(resolver.linksOf(bridge, shape.fields()));
    links.sort(Comparator.comparing(link -> !link.role().equals(bridge.group())));
    String weight = bridge.weight();
    boolean hasWeight =
        weight == null
            || (findings.requireKnown("column", weight, Field.namesOf(shape.fields()), "weight")
                && findings.require(
                    ColumnType.isNumber(Field.find(shape.fields(), weight).orElseThrow().type()),
                    "weight",
                    "needs a number as its weight."));
    if (links.size() < 2
        || !hasWeight
        || !findings.require(
            links.get(0).dimension() instanceof DimensionTarget,
            "group",
            "needs a dimension with a source as its group.")) {
      return Optional.empty();
    }
    return Optional.of(new BridgeTarget(bridge.name(), shape, links.get(0), links.get(1), weight));
  }
}
