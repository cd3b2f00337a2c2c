package dev.starloom.load.collation;

import static java.util.Objects.requireNonNull;

import dev.starloom.load.Target;
import dev.starloom.load.dimension.DimensionTarget;
import dev.starloom.load.fact.FactTarget;
import dev.starloom.load.scd.CombinedEvents;
import dev.starloom.load.scd.ScdTable;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.load.transform.HasTransform;
import dev.starloom.load.transform.LookupJoin;
import dev.starloom.load.transform.RowTransform;
import dev.starloom.load.vault.HubTarget;
import dev.starloom.load.vault.LinkTarget;
import dev.starloom.load.vault.SatelliteTarget;
import dev.starloom.load.view.ViewTarget;
import dev.starloom.project.spec.Fact;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Lists the places where a project compares text from its sources as a key. */
final class KeyUses {
  /**
   * One part of a key, as the sources' columns behind it.
   *
   * @param isShared whether others may refer to it, and not only its own table's rows be told apart
   * @param referrers the columns that are matched with it
   */
  record KeyUse(Set<TableColumn> key, boolean isShared, Set<TableColumn> referrers) {}

  private final ColumnOrigins origins;
  private final Map<String, Target> targets = new HashMap<>();
  private final List<KeyUse> uses = new ArrayList<>();

  private KeyUses(ColumnOrigins origins) {
    this.origins = origins;
  }

  /** Keys that others refer to come first. The targets are in load order. */
  static List<KeyUse> in(List<Target> targets, ColumnOrigins origins) {
    KeyUses found = new KeyUses(origins);
    targets.forEach(found::add);
    for (Target target : targets) {
      if (target instanceof ViewTarget view) {
        view.joins().forEach(found::addJoin);
      }
    }
    return found.uses.stream()
        .filter(use -> !use.key().isEmpty())
        .sorted(Comparator.comparing(use -> use.referrers().isEmpty()))
        .toList();
  }

  private void add(Target target) {
    targets.put(target.name(), target);
    // A full extract replaces a respelt row by itself.
    if (target instanceof SourceTarget source
        && (source.source().isDelta() || source.hasTimeline())) {
      addOwn(keyOf(source));
    }
    if (target instanceof HubTarget hub) {
      keyOf(hub).forEach(part -> uses.add(new KeyUse(part, /* isShared= */ true, Set.of())));
    }
    HasTransform.of(target).ifPresent(transform -> add(target, transform));
    CombinedEvents.of(target)
        .ifPresent(events -> events.contributors().forEach(each -> addLookups(each.transform())));
  }

  private void addLookups(RowTransform transform) {
    for (LookupJoin join : transform.lookups()) {
      Target other = requireNonNull(targets.get(join.input().name()));
      addMatch(
          transform,
          join.byColumns(),
          join.input().key().size() == 1 ? businessKeyOf(other) : keyOf(other));
    }
  }

  private void add(Target target, RowTransform transform) {
    if (target instanceof ScdTable table) {
      for (String part : table.grain()) {
        Set<TableColumn> adopted =
            table instanceof DimensionTarget dimension && dimension.adopted() != null
                ? origins.of(dimension.adopted().settings().from(), part)
                : Set.of();
        uses.add(new KeyUse(origins.of(transform, part), /* isShared= */ true, adopted));
      }
    }
    if (target instanceof FactTarget fact && !replacesRespeltRows(fact)) {
      addOwn(fact.fact().key().stream().map(part -> origins.of(transform, part)).toList());
    }
    target.references().forEach(each -> addMatch(transform, each.by(), keyOf(each.dimension())));
    addLookups(transform);
    if (target instanceof LinkTarget link) {
      addMatch(transform, link.by(), businessKeyOf(link));
    }
    if (target instanceof SatelliteTarget satellite) {
      addMatch(transform, satellite.by(), businessKeyOf(satellite));
    }
  }

  /** A view's join counts if one side is a key. A whole key comes before a part of one. */
  private void addJoin(ViewTarget.JoinedColumns join) {
    List<Set<TableColumn>> sides =
        Stream.of(join.left(), join.right())
            .map(side -> origins.ofAll(side.stream()))
            .sorted(Comparator.comparingInt(this::fewestKeyParts))
            .toList();
    if (fewestKeyParts(sides.get(0)) < Integer.MAX_VALUE) {
      uses.add(new KeyUse(sides.get(0), /* isShared= */ true, sides.get(1)));
    }
  }

  /** The size of the smallest key that has one of these columns. */
  private int fewestKeyParts(Set<TableColumn> columns) {
    return targets.values().stream()
        .map(this::keyOf)
        .filter(key -> key.stream().anyMatch(part -> !Collections.disjoint(part, columns)))
        .mapToInt(List::size)
        .min()
        .orElse(Integer.MAX_VALUE);
  }

  private static boolean replacesRespeltRows(FactTarget fact) {
    return fact.transform().keepsKey(fact.fact().key())
        && fact.surrogateKey() == null
        && fact.fact().style() != Fact.Style.APPEND;
  }

  private void addOwn(List<Set<TableColumn>> key) {
    key.forEach(part -> uses.add(new KeyUse(part, /* isShared= */ false, Set.of())));
  }

  private void addMatch(RowTransform transform, List<String> by, List<Set<TableColumn>> key) {
    for (int i = 0; i < Math.min(by.size(), key.size()); i++) {
      uses.add(new KeyUse(key.get(i), /* isShared= */ true, origins.of(transform, by.get(i))));
    }
  }

  private List<Set<TableColumn>> keyOf(Target target) {
    return target.layout().key().stream().map(part -> origins.of(target.name(), part)).toList();
  }

  /** A vault's tables are found by their hubs' keys. */
  private List<Set<TableColumn>> businessKeyOf(Target target) {
    if (target instanceof LinkTarget link) {
      return link.roles().stream().flatMap(role -> keyOf(role.hub()).stream()).toList();
    }
    if (target instanceof SatelliteTarget satellite) {
      return businessKeyOf(satellite.parent());
    }
    return target instanceof ViewTarget view && view.vault() != null
        ? businessKeyOf(view.vault().parent())
        : keyOf(target);
  }
}
