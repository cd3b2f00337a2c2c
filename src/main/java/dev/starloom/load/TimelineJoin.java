package dev.starloom.load;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.equalOn;
import static dev.starloom.engine.Sql.names;
import static dev.starloom.engine.Sql.quote;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Markers;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Sql;
import dev.starloom.engine.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Joins the dated changes of a table's input with those of its lookups. */
final class TimelineJoin {
  /** The earliest time from which a key's observations may differ from those stored. */
  static final String SINCE = "__since";

  private final Flow flow;
  private final Shape shape;
  private final Events main;
  private final @Nullable Table firstLoadForAlways;

  TimelineJoin(Flow flow, Tracked target) {
    this.flow = flow;
    this.shape = target.shape();
    this.main = requireNonNull(target.events());
    // Not if the table has history from before the timeline, which then began late.
    this.firstLoadForAlways =
        target instanceof DimensionTarget
                && main instanceof TemporalTable stored
                && stored.kind() == TemporalTable.Kind.RUN_EVENTS
                && flow.session()
                    .first(
                        Relations.where(
                            target.evidence(), "not " + Evidence.Origin.TIMELINE.of("r")))
                    .isEmpty()
            ? stored.table()
            : null;
  }

  /** Copies of the input's key in the observations, where a derived column may have replaced it. */
  List<String> rowKey() {
    return IntStream.range(0, main.key().size()).mapToObj(i -> "__row_" + i).toList();
  }

  private List<String> columns() {
    return Relations.plus(Field.namesOf(shape.from().fields()), Markers.DELETED);
  }

  /** What an undated source held at first was there before, too. */
  private Relation timed(Relation events) {
    return firstLoadForAlways == null
        ? events
        : Splice.withFirstLoadAtBeginning(events, columns(), firstLoadForAlways);
  }

  Relation everyKey() {
    return sinceAlways(main.rows(flow, rows -> rows));
  }

  /** The input's keys in some rows, to be observed from the beginning of time. */
  Relation sinceAlways(Relation rows) {
    return query(
        "select distinct %s, %s as %s from %s as e",
        names(main.key()), Versions.BEGINNING, SINCE, rows);
  }

  /** The input's keys that an event reaches, each with the earliest time it can matter. */
  Optional<Relation> changedKeys() {
    List<String> key = main.key();
    List<Relation> reached = new ArrayList<>();
    Changes own = main.changes(flow, key);
    if (own instanceof Changes.Everything) {
      return Optional.of(everyKey());
    }
    if (own instanceof Changes.Some some) {
      reached.add(
          query("select %s, __at as %s from %s as e", names(key), SINCE, timed(some.both())));
    }
    for (Join join : shape.lookups()) {
      Changes changes = changesOf(join);
      if (changes instanceof Changes.Some some && columns().containsAll(join.byColumns())) {
        reached.add(
            query(
                "select %s, l.__from as %s from %s as r join %s as l on %s",
                names("r", key),
                SINCE,
                main.rows(flow, rows -> rows),
                requireNonNull(join.past())
                    .changedSpans(flow.session(), some, join.take().values()),
                join.condition("l")));
      } else if (!(changes instanceof Changes.None)) {
        return Optional.of(everyKey());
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

  /** A lookup that is new brings only new columns, and those have been filled. */
  private Changes changesOf(Join join) {
    return flow.fill(join.input().name()).newParts().contains(SourceTarget.TIMELINE)
        ? Changes.NONE
        : requireNonNull(join.past()).changes(flow);
  }

  /** The keys' shaped rows at each moment when the row or one of its lookups changed. */
  Relation observations(Relation since) {
    List<String> key = main.key();
    List<String> markers = Relations.plus(rowKey(), SINCE, Markers.AT);
    List<String> columns = Relations.plus(Relations.plus(columns(), rowKey()), SINCE);
    Relation events = timed(main.rows(flow, rows -> Relations.matching(rows, since, key)));
    Relation rows =
        query(
            "select e.*, s.%s from (select *, %s from %s as e) as e join %s as s on %s",
            SINCE, Shape.renamed(key, rowKey()), events, since, equalOn("e", "s", key));
    List<String> misses = new ArrayList<>();
    for (int i = 0; i < shape.lookups().size(); i++) {
      Join join = shape.lookups().get(i);
      TemporalTable past = requireNonNull(join.past());
      Relation kept = flow.session().keep("events", rows).rows();
      Relation spans =
          flow.session().keep("spans", past.spans(join.wantedBy(kept, past.table()))).rows();
      Relation split = Splice.splitAt(kept, key, columns, spans, "__from", join.condition("l"));
      rows = join.at(Markers.AT, split, spans, Shape.missColumn(i));
      columns = Relations.plus(columns, shape.columnsOf(i));
      misses.add(Shape.missColumn(i));
    }
    // A row that the filter leaves out is as good as deleted.
    String isLeftOut =
        shape.where() == null ? "false" : Sql.enclosed(shape.where()) + " is not true";
    return query(
        "select %s, __deleted or %s as __deleted from %s as %s",
        names(Relations.plus(Relations.plus(Field.namesOf(shape.fields()), misses), markers)),
        isLeftOut,
        shape.derive(flow.dialect(), rows, Relations.plus(markers, Markers.DELETED)),
        quote(shape.from().name()));
  }
}
