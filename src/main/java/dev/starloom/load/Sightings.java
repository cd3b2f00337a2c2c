package dev.starloom.load;

import dev.starloom.engine.Markers;
import dev.starloom.engine.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The rows in which a hub or link may see a key for the first time. */
final class Sightings {
  private Sightings() {}

  /**
   * Shaped rows, of every change of a dated source and not just its latest; empty if none is new.
   */
  static Optional<Relation> of(Flow flow, String model, Shape shape, Target input) {
    boolean needsAll =
        flow.fill(model).isNeeded()
            || shape.filtersByClock()
            || shape.lookups().stream().anyMatch(join -> flow.hasChanged(join.input().name()));
    Optional<Relation> rows;
    if (input instanceof SourceTarget source && source.source().isDated()) {
      rows =
          newIn(needsAll ? Changes.EVERYTHING : flow.events(input.name()), source.timeline())
              .map(events -> Relations.where(events, "not " + Markers.DELETED));
    } else if (shape.from().table() == null) {
      rows = flow.delivery(input.name(), flow.fill(model)).map(delivery -> delivery.rows().rows());
    } else {
      rows =
          newIn(needsAll ? Changes.EVERYTHING : flow.changes(input.name()), shape.from().table())
              .map(shape.from()::visible);
    }
    if (input instanceof SourceTarget source && source.hasOrigin()) {
      boolean isStored = source.source().isDated() || shape.from().table() != null;
      rows = withEveryFile(flow, source, isStored && needsAll ? rows : Optional.empty());
    }
    if (shape.where() != null) {
      rows.ifPresent(found -> shape.countFiltered(flow, model, found));
    }
    return rows.map(found -> shape.apply(flow.dialect(), found));
  }

  /** A row that a later file corrects counts too, as it would if its file had come alone. */
  private static Optional<Relation> withEveryFile(
      Flow flow, SourceTarget feed, Optional<Relation> stored) {
    List<Relation> parts = new ArrayList<>(stored.stream().toList());
    String isLive = feed.source().hasDeleteEvents() ? "not " + Markers.DELETED : "true";
    flow.arrival(feed.name())
        .filter(arrival -> !arrival.rows().isEmpty())
        .ifPresent(
            arrival ->
                Stream.concat(
                        Stream.of(arrival.rows().rows()), Stream.ofNullable(arrival.corrected()))
                    .forEach(sent -> parts.add(Relations.where(sent, isLive))));
    parts.replaceAll(part -> Relations.project(part, feed.columnNames()));
    if (parts.isEmpty()) {
      return Optional.empty();
    }
    Relation all = Relations.union(parts);
    return Optional.of(stored.isPresent() ? Relations.distinct(all, feed.columnNames()) : all);
  }

  private static Optional<Relation> newIn(Changes changes, Relation all) {
    return changes instanceof Changes.None
        ? Optional.empty()
        : Optional.of(changes instanceof Changes.Some some ? some.added() : all);
  }
}
