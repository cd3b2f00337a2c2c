package dev.starloom.load;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.equalOn;
import static dev.starloom.engine.Sql.names;
import static dev.starloom.engine.Sql.noneNull;
import static dev.starloom.engine.Sql.or;
import static dev.starloom.engine.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Markers;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Joins the timelines of a table's main source and its lookups. */
final class TimelineJoin {
  /** The earliest time from which a key's observations may differ from those stored. */
  static final String SINCE = "__since";

  private final Flow flow;
  private final Tracked target;
  private final boolean isFirstLoadForAlways;

  TimelineJoin(Flow flow, Tracked target) {
    this.flow = flow;
    this.target = target;
    // Not if the table has history from before the timeline, which then began late.
    this.isFirstLoadForAlways =
        target instanceof DimensionTarget
            && !main().source().isDated()
            && flow.session()
                .first(
                    Relations.where(target.evidence(), "not " + Evidence.Origin.TIMELINE.of("r")))
                .isEmpty();
  }

  private SourceTarget main() {
    return target.timelines().get(0);
  }

  /** The main source's events. What an undated one held at first was there before, too. */
  private Relation timed(Relation events) {
    return isFirstLoadForAlways
        ? Splice.withFirstLoadAtBeginning(
            events, Relations.plus(main().columnNames(), Markers.DELETED), main().timeline())
        : events;
  }

  Relation everyKey() {
    return query(
        "select distinct %s, %s as %s from %s as e",
        names(main().source().key()), Versions.BEGINNING, SINCE, main().timeline());
  }

  /** The main source's keys that an event reaches, each with the earliest time it can matter. */
  Optional<Relation> changedKeys() {
    List<String> key = main().source().key();
    List<Relation> reached = new ArrayList<>();
    for (int i = 0; i < target.timelines().size(); i++) {
      SourceTarget source = target.timelines().get(i);
      Changes events = flow.events(source.name());
      Shape.Join join = i == 0 ? null : target.shape().lookups().get(i - 1);
      // A lookup that is new brings only new columns, and those have been filled.
      if (events instanceof Changes.None
          || (join != null
              && flow.fill(source.name()).newParts().contains(SourceTarget.TIMELINE))) {
        continue;
      }
      if (!(events instanceof Changes.Some some)
          || (join != null && !main().columnNames().containsAll(join.byColumns()))) {
        return Optional.of(everyKey());
      }
      if (join == null) {
        reached.add(
            query("select %s, __at as %s from %s as e", names(key), SINCE, timed(some.added())));
      } else {
        Relation spans =
            Relations.matching(
                new Timeline(flow, source).spans(some.added()),
                some.added(),
                Relations.plus(source.source().key(), Markers.AT));
        reached.add(
            query(
                "select %s, l.__from as %s from %s as r join %s as l on %s",
                names("r", key), SINCE, main().timeline(), spans, join.condition("l")));
      }
    }
    return reached.isEmpty()
        ? Optional.empty()
        : Optional.of(
            flow.session()
                .keep(
                    "since",
                    query(
                        "select %s, min(%s) as %s from %s as s group by %s",
                        names(key), SINCE, SINCE, Relations.union(reached), names(key)))
                .rows());
  }

  /** The keys' shaped rows at each moment when the row or one of its lookups changed. */
  Relation observations(Relation since) {
    Shape shape = target.shape();
    List<String> key = main().source().key();
    List<String> columns = Relations.plus(main().columnNames(), SINCE, Markers.DELETED);
    Relation rows =
        query(
            "select e.*, s.%s from %s as e join %s as s on %s",
            SINCE, timed(main().timeline()), since, equalOn("e", "s", key));
    for (int i = 0; i < shape.lookups().size(); i++) {
      Shape.Join join = shape.lookups().get(i);
      Relation kept = flow.session().keep("events", rows).rows();
      String wanted =
          IntStream.range(0, join.by().size())
              .mapToObj(n -> join.by().get(n) + " as " + quote(join.input().key().get(n)))
              .collect(joining(", "));
      Relation spans =
          flow.session()
              .keep(
                  "spans",
                  new Timeline(flow, target.timelines().get(i + 1))
                      .spans(query("select %s from %s as r", wanted, kept)))
              .rows();
      Relation split = Splice.splitAt(kept, key, columns, spans, "__from", join.condition("l"));
      rows =
          join.onto(
              split,
              spans,
              join.condition("l")
                  + " and not l.__deleted and r.__at >= l.__from and r.__at < l.__until",
              Shape.missColumn(i));
      columns = Relations.plus(Relations.plus(columns, join.take().keySet()), Shape.missColumn(i));
    }
    Relation shaped =
        shape.derive(flow.dialect(), rows, List.of(SINCE, Markers.AT, Markers.DELETED));
    List<String> kept =
        Relations.plus(
            Relations.plus(
                Field.namesOf(shape.fields()),
                IntStream.range(0, shape.lookups().size()).mapToObj(Shape::missColumn).toList()),
            SINCE,
            Markers.AT);
    // A row that the filter leaves out is as good as deleted.
    String isLeftOut =
        shape.where() == null ? "false" : Sql.enclosed(shape.where()) + " is not true";
    Relation observed =
        query(
            "select %s, __deleted or %s as __deleted from %s as %s",
            names(kept), isLeftOut, shaped, quote(shape.from().name()));
    return target instanceof SatelliteTarget satellite
            && satellite.parent() instanceof LinkTarget
            && shape.lookups().isEmpty()
        ? withDepartures(observed, kept)
        : observed;
  }

  /** One source row is in one combination at a time, so moving to another ends the one before. */
  private Relation withDepartures(Relation observed, List<String> columns) {
    List<String> key = target.keyNames();
    Relation all = flow.session().keep("combinations", observed).rows();
    Relation marked =
        query(
            "select *, lead(__at) over w as __next, lead(__deleted) over w or %s as __leaves from %s as o window w as (partition by %s order by __at)",
            or(
                key.stream()
                    .map(
                        column ->
                            quote(column) + " is distinct from lead(" + quote(column) + ") over w")
                    .toList()),
            all,
            names(main().source().key()));
    String isLive = "not __deleted and " + noneNull("r", key);
    List<String> values = Relations.minus(columns, List.of(Markers.AT));
    List<Relation> parts =
        new ArrayList<>(
            List.of(
                query(
                    "select %s, __at, false as __deleted from %s as r where %s",
                    names(values), all, isLive),
                query(
                    "select %s, __next, true from %s as r where %s and __leaves and __next is not null",
                    names(values), marked, isLive)));
    if (flow.events(main().name()) instanceof Changes.Some some && some.removed() != null) {
      // A corrected event may have named a combination that no event names now.
      Relation old =
          target
              .shape()
              .derive(
                  flow.dialect(),
                  query("select *, __at as %s from %s as e", SINCE, some.removed()),
                  List.of(SINCE, Markers.AT, Markers.DELETED));
      parts.add(
          query(
              "select %s, __at, true from %s as r where %s",
              names(values),
              Relations.notMatching(old, Relations.union(parts), Relations.plus(key, Markers.AT)),
              isLive));
    }
    return Relations.union(parts);
  }
}
