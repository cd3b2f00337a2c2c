package dev.starloom.release.clone;

import dev.starloom.load.Target;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Layout;
import dev.starloom.plan.catalog.Catalog;
import dev.starloom.source.log.UnusedReplicationSlot;
import dev.starloom.source.state.SourceState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The catalog of a copy, where it must differ from the original's. */
final class ClonedCatalog {
  private ClonedCatalog() {}

  /**
   * Engines give some expressions other types, such as a sum of integers. A column takes the one
   * that the copy's engine gives it, or the next run would take the difference for an edit.
   *
   * @param there the project as the original's engine types it
   * @param here the same on the copy's engine
   */
  static Catalog retyped(Catalog original, List<Target> there, List<Target> here) {
    Map<String, Catalog.Entry> entries = new TreeMap<>(original.entries());
    entries.replaceAll(
        (name, entry) -> {
          Layout layout = entry.layout();
          List<Layout.Part> parts =
              layout.parts().stream()
                  .map(
                      part ->
                          retyped(part, fieldsOf(there, name, part), fieldsOf(here, name, part)))
                  .toList();
          return new Catalog.Entry(
              new Layout(layout.kind(), layout.key(), layout.logic(), parts),
              entry.sourceColumns(),
              entry.tableState(),
              // In other types, its query may give other digits.
              entry.isStale()
                  || (layout.kind() == Layout.Kind.VIEW && !parts.equals(layout.parts())),
              entry.logicFormat(),
              entry.settings());
        });
    return new Catalog(original.format(), entries, original.sourceStates());
  }

  private static List<Field> fieldsOf(List<Target> targets, String name, Layout.Part part) {
    return partOf(targets, name, part.role()).map(Layout.Part::fields).orElse(List.of());
  }

  static Optional<Layout.Part> partOf(List<Target> targets, String name, String role) {
    return targets.stream()
        .filter(target -> target.name().equals(name))
        .findFirst()
        .flatMap(target -> target.layout().part(role));
  }

  private static Layout.Part retyped(Layout.Part part, List<Field> there, List<Field> here) {
    List<Field> fields =
        part.fields().stream()
            .map(
                stored -> {
                  Field was = Field.find(there, stored.name()).orElse(null);
                  Field now = Field.find(here, stored.name()).orElse(null);
                  return was == null || now == null
                      ? stored
                      : new Field(
                          stored.name(),
                          stored.type().equals(was.type()) ? now.type() : stored.type(),
                          stored.tracking(),
                          stored.logic().equals(was.logic()) ? now.logic() : stored.logic());
                })
            .toList();
    return new Layout.Part(part.role(), part.table(), fields, part.indexes());
  }

  /**
   * The sources' states without the original's replication slots, so that no run of the copy can
   * advance or drop one. A slot of the replaced warehouse is remembered, so that it is not left
   * behind.
   */
  static Map<String, SourceState> statesOf(Catalog original, Catalog replaced) {
    Map<String, SourceState> states = new HashMap<>();
    original
        .sourceStates()
        .forEach((source, state) -> states.put(source, UnusedReplicationSlot.withoutSlot(state)));
    List<String> foreign = slotsOf(original);
    replaced
        .sourceStates()
        .forEach(
            (source, state) -> {
              if (UnusedReplicationSlot.nameIn(state)
                  .filter(slot -> !foreign.contains(slot))
                  .isPresent()) {
                Map<String, String> entries =
                    new TreeMap<>(states.getOrDefault(source, SourceState.EMPTY).entries());
                entries.putAll(UnusedReplicationSlot.remainsOf(state).entries());
                states.put(source, new SourceState(entries));
              }
            });
    return states;
  }

  static List<String> slotsOf(Catalog catalog) {
    return catalog.sourceStates().values().stream()
        .flatMap(state -> UnusedReplicationSlot.nameIn(state).stream())
        .sorted()
        .toList();
  }
}
