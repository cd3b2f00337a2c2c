package dev.starloom.plan;

import static java.util.Objects.requireNonNull;

import dev.starloom.load.Attribute;
import dev.starloom.load.CalendarTarget;
import dev.starloom.load.DimensionTarget;
import dev.starloom.load.Field;
import dev.starloom.load.JunkTarget;
import dev.starloom.load.Link;
import dev.starloom.load.Relations;
import dev.starloom.load.Shape;
import dev.starloom.load.SourceTarget;
import dev.starloom.load.Target;
import dev.starloom.project.Column;
import dev.starloom.project.ColumnType;
import dev.starloom.project.Definition;
import dev.starloom.project.Dimension;
import dev.starloom.project.Dimension.Tracking;
import dev.starloom.project.Findings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Resolves dimensions. */
record Dimensions(Resolver resolver, Definition definition, Dimension dimension) {
  Optional<Target> resolve() {
    Dimension.Calendar calendar = dimension.calendar();
    if (calendar != null) {
      return Optional.of(new CalendarTarget(dimension.name(), calendar));
    }
    if (!dimension.junk().isEmpty()) {
      return Optional.of(
          new JunkTarget(
              dimension.name(),
              dimension.junk().entrySet().stream()
                  .map(each -> new Column(each.getKey(), each.getValue()))
                  .toList()));
    }
    return Shapes.resolve(resolver, dimension).flatMap(this::resolve);
  }

  private Optional<Target> resolve(Shape shape) {
    Findings findings = resolver.findings();
    List<String> columns = Field.namesOf(shape.fields());
    boolean isSound = findings.requireColumns(dimension.key(), columns, "key");
    for (Tracking tracking : Tracking.values()) {
      isSound &= findings.requireColumns(named(tracking), columns, tracking.toString());
    }
    Shapes.resolveChecks(resolver, dimension, shape.fields());
    List<Link> links = resolver.linksOf(dimension, shape.fields());
    if (!isSound) {
      return Optional.empty();
    }
    Map<String, Tracking> tracked = trackingOf(columns);
    Tracking usual =
        tracked.values().stream().anyMatch(Tracking::opensVersions)
            ? Tracking.TYPE2
            : Tracking.TYPE1;
    List<Attribute> parents = new ArrayList<>();
    for (Link link : links) {
      List<String> by = Relations.minus(link.by(), dimension.key());
      by.forEach(column -> tracked.putIfAbsent(column, usual));
      boolean isVersioned =
          by.stream().allMatch(column -> requireNonNull(tracked.get(column)).opensVersions());
      parents.add(
          new Attribute(
              link.field(Field.pick(shape.fields(), link.by())),
              isVersioned ? usual : Tracking.TYPE1));
    }
    List<Attribute> attributes =
        shape.fields().stream()
            .filter(field -> tracked.containsKey(field.name()))
            .map(field -> new Attribute(field, requireNonNull(tracked.get(field.name()))))
            .toList();
    return Optional.of(
        new DimensionTarget(
            dimension.name(),
            shape,
            dimension.key(),
            attributes,
            links,
            parents,
            new Histories(resolver, dimension).eventsOf(shape, dimension.key(), attributes),
            adopted(tracked)));
  }

  private List<String> named(Tracking tracking) {
    return Relations.minus(dimension.tracked(tracking), List.of(Dimension.OTHERS));
  }

  private Map<String, Tracking> trackingOf(List<String> columns) {
    Map<String, Tracking> tracked = new HashMap<>();
    Arrays.stream(Tracking.values())
        .forEach(tracking -> named(tracking).forEach(column -> tracked.put(column, tracking)));

    for (Tracking tracking : Tracking.values()) {
      if (dimension.tracked(tracking).contains(Dimension.OTHERS)) {
        for (String column : Relations.minus(columns, dimension.key())) {
          boolean isStamp = definition.isStamp(dimension.from(), column);
          tracked.putIfAbsent(
              column, isStamp && tracking.opensVersions() ? Tracking.TYPE1 : tracking);
        }
      }
    }
    return tracked;
  }

  private DimensionTarget.@Nullable Adopted adopted(Map<String, Tracking> tracked) {
    Dimension.Adoption adopt = dimension.adopt();
    if (adopt == null) {
      return null;
    }
    Findings findings = resolver.findings();
    List<Column> columns = ((SourceTarget) resolver.target(adopt.from())).columns();
    findings.require(
        tracked.values().stream().anyMatch(Tracking::opensVersions),
        "adopt",
        "needs a type2 or type6 column to hold adopted history.");
    findings.requireColumns(
        List.of(adopt.surrogateKey(), adopt.validFrom(), adopt.validTo()),
        Column.namesOf(columns),
        "adopt");
    for (String bound : List.of(adopt.validFrom(), adopt.validTo())) {
      Column.find(columns, bound)
          .ifPresent(
              column ->
                  findings.require(
                      ColumnType.isTime(column.type()),
                      "adopt",
                      "needs " + bound + " to be a date or timestamp."));
    }
    return new DimensionTarget.Adopted(adopt, columns);
  }
}
