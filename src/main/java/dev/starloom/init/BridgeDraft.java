package dev.starloom.init;

import dev.starloom.init.FactDraft.RoleReference;
import dev.starloom.load.Relations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A drafted bridge table.
 *
 * @param group the side that facts refer to
 */
record BridgeDraft(DraftEntry entry, RoleReference group, RoleReference member) {
  /** {@code facts} start with the chief one, whose side is the group if it has either. */
  static BridgeDraft of(
      String name, DraftSource source, StarSchemaDraft star, List<FactDraft> facts) {
    List<RoleReference> sides = new ArrayList<>();
    for (DraftSource.Link link : source.outwardLinks()) {
      String role =
          YamlWriter.unused(source.roleOf(link), sides.stream().map(RoleReference::role).toList());
      sides.add(new RoleReference(role, star.dimensionOf(link.target()), link.columns()));
    }
    List<String> referred =
        facts.stream()
            .flatMap(fact -> fact.references().stream())
            .map(RoleReference::dimension)
            .toList();
    sides.sort(
        Comparator.comparingInt(
            side ->
                referred.contains(side.dimension())
                    ? referred.indexOf(side.dimension())
                    : referred.size()));

    Map<String, Object> references = new LinkedHashMap<>();
    sides.forEach(side -> references.put(side.role(), side.settings()));
    List<String> weight = MeasureGuesser.measuresOf(source).stream().limit(1).toList();
    source.used.addAll(Relations.plus(Relations.plus(source.linkColumns(), source.key), weight));
    return new BridgeDraft(
        new DraftEntry(
            name,
            List.of(),
            YamlWriter.settings(
                "from",
                source.name,
                "references",
                references,
                "group",
                sides.get(0).role(),
                "weight",
                String.join("", weight))),
        sides.get(0),
        sides.get(1));
  }
}
