package dev.starloom.plan.resolve;

import static java.util.Objects.requireNonNull;

import dev.starloom.error.Findings;
import dev.starloom.load.DimensionReference;
import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.dimension.CalendarTarget;
import dev.starloom.load.dimension.DimensionTarget;
import dev.starloom.load.dimension.JunkTarget;
import dev.starloom.load.scd.CombinedEvents;
import dev.starloom.load.scd.ScdAttribute;
import dev.starloom.load.schema.Field;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.load.transform.ChangeEvents;
import dev.starloom.load.transform.RowTransform;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Dimension;
import dev.starloom.project.spec.Dimension.Tracking;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Resolves dimensions. */
record DimensionResolver(ResolveContext context, Definition definition, Dimension dimension) {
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
    HistoryResolver history = new HistoryResolver(context, dimension);
    if (dimension.combinedInputs().isEmpty()) {
      return RowTransformResolver.resolve(context, dimension)
          .flatMap(
              transform ->
                  resolve(
                      transform,
                      attributes -> history.eventsOf(transform, dimension.key(), attributes)));
    }
    CombinedInputResolver inputs = new CombinedInputResolver(context, dimension);
    CombinedEvents events = inputs.resolve().orElse(null);
    if (events == null) {
      return Optional.empty();
    }
    Optional<RowTransform> transform =
        RowTransformResolver.resolve(context, dimension, inputs.inputOf(events));
    transform.ifPresent(history::refuseFilterByClock);
    return transform.flatMap(resolved -> resolve(resolved, attributes -> events));
  }

  private Optional<Target> resolve(
      RowTransform transform, Function<List<ScdAttribute>, @Nullable ChangeEvents> events) {
    Findings findings = context.findings();
    List<String> columns = Field.namesOf(transform.fields());
    boolean isSound = findings.requireColumns(dimension.key(), columns, "key");
    for (Tracking tracking : Tracking.values()) {
      isSound &= findings.requireColumns(named(tracking), columns, tracking.toString());
    }
    RowTransformResolver.resolveChecks(context, dimension, transform.fields());
    List<DimensionReference> references = context.referencesOf(dimension, transform.fields());
    if (!isSound) {
      return Optional.empty();
    }
    Map<String, Tracking> tracked = trackingOf(columns);
    Tracking usual =
        tracked.values().stream().anyMatch(Tracking::opensVersions)
            ? Tracking.TYPE2
            : Tracking.TYPE1;
    List<ScdAttribute> parents = new ArrayList<>();
    for (DimensionReference reference : references) {
      List<String> by = Relations.minus(reference.by(), dimension.key());
      by.forEach(column -> tracked.putIfAbsent(column, usual));
      boolean isVersioned =
          by.stream().allMatch(column -> requireNonNull(tracked.get(column)).opensVersions());
      parents.add(
          new ScdAttribute(
              reference.field(Field.pick(transform.fields(), reference.by())),
              isVersioned ? usual : Tracking.TYPE1));
    }
    List<ScdAttribute> attributes =
        transform.fields().stream()
            .filter(field -> tracked.containsKey(field.name()))
            .map(field -> new ScdAttribute(field, requireNonNull(tracked.get(field.name()))))
            .toList();
    return Optional.of(
        new DimensionTarget(
            dimension.name(),
            transform,
            dimension.key(),
            attributes,
            references,
            parents,
            events.apply(attributes),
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
          boolean isStamp = isChangeTimestamp(column);
          tracked.putIfAbsent(
              column, isStamp && tracking.opensVersions() ? Tracking.TYPE1 : tracking);
        }
      }
    }
    return tracked;
  }

  private boolean isChangeTimestamp(String column) {
    return definition.isChangeTimestamp(dimension.from(), column)
        || dimension.combinedInputs().stream()
            .anyMatch(input -> definition.isChangeTimestamp(input.from(), column));
  }

  private DimensionTarget.@Nullable Adopted adopted(Map<String, Tracking> tracked) {
    Dimension.AdoptSpec adopt = dimension.adopt();
    if (adopt == null) {
      return null;
    }
    Findings findings = context.findings();
    List<Column> columns = ((SourceTarget) context.target(adopt.from())).columns();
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
