package dev.starloom.load;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.equalOn;
import static dev.starloom.engine.Sql.names;
import static dev.starloom.engine.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Counted;
import dev.starloom.engine.Markers;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Works out a dimension's evidence from its sources' timelines, each of which keeps its own time.
 */
record DatedObservations(Flow flow, Tracked target) {
  private static final String SINCE = "__since";

  private SourceTarget main() {
    return target.timelines().get(0);
  }

  /** Rewrites each touched key's evidence from its earliest change on, and gives those keys. */
  Optional<Relation> record(Consumer<Relation> onLiveRows) {
    Fill fill = flow.fill(target.name());
    Evidence evidence = new Evidence(flow, target);
    if (fill.reason() == Fill.Reason.COLUMNS && !fill.added().isEmpty()) {
      Relation latest =
          query(
              "select * from (select *, row_number() over (partition by %s order by __at desc) as"
                  + " __age from %s as o where not __deleted) as o where __age = 1",
              names(target.keyNames()), observations(everyKey()));
      evidence.restate(
          flow.session().keep("latest", latest).rows(),
          fill.rewrittenAmong(target.observedColumns()));
    }
    boolean isAfresh = fill.isNeeded() && fill.reason() != Fill.Reason.COLUMNS;
    Relation since = (isAfresh ? Optional.of(everyKey()) : changedKeys()).orElse(null);
    if (since == null) {
      return Optional.empty();
    }
    Shape shape = target.shape();
    Counted observed =
        flow.session().keep("observed", Relations.where(observations(since), "__at >= " + SINCE));
    Relation live = Relations.where(observed.rows(), "not __deleted");
    flow.tally(target.name()).addRead(observed.count());
    onLiveRows.accept(live);
    shape.noteMisses(flow, target.name(), live);
    Checks.run(flow, target.name(), shape.checks(), live, target.keyNames(), shape.fields());
    Relation keys =
        flow.session()
            .keep(
                "keys",
                query(
                    "select %s, min(%s) as %s from %s as o group by %s",
                    names(target.keyNames()), SINCE, SINCE, observed, names(target.keyNames())))
            .rows();
    evidence.remove(keys, "t.__at >= s." + SINCE + " and " + Evidence.Origin.TIMELINE.of("t"));
    evidence.add(
        Relations.notMatching(
            observed.rows(), target.evidence(), Relations.plus(target.keyNames(), Markers.AT)),
        Markers.AT,
        Markers.DELETED,
        Evidence.Origin.TIMELINE);
    return Optional.of(keys);
  }

  private Relation everyKey() {
    return query(
        "select distinct %s, %s as %s from %s as e",
        names(main().source().key()), Versions.BEGINNING, SINCE, main().timeline());
  }

  /** The main source's keys that an event reaches, each with the earliest time it can matter. */
  private Optional<Relation> changedKeys() {
    List<String> key = main().source().key();
    List<Relation> reached = new ArrayList<>();
    for (int i = 0; i < target.timelines().size(); i++) {
      SourceTarget source = target.timelines().get(i);
      Changes events = flow.events(source.name());
      Shape.Join join = i == 0 ? null : target.shape().lookups().get(i - 1);
      if (events instanceof Changes.None) {
        continue;
      }
      if (!(events instanceof Changes.Some some)
          || (join != null && !main().columnNames().containsAll(join.byColumns()))) {
        return Optional.of(everyKey());
      }
      if (join == null) {
        reached.add(query("select %s, __at as %s from %s as e", names(key), SINCE, some.added()));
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
  private Relation observations(Relation since) {
    Shape shape = target.shape();
    List<String> key = main().source().key();
    List<String> columns = Relations.plus(main().columnNames(), SINCE, Markers.DELETED);
    Relation rows =
        query(
            "select e.*, s.%s from %s as e join %s as s on %s",
            SINCE, main().timeline(), since, equalOn("e", "s", key));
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
    return query(
        "select %s, __deleted or %s as __deleted from %s as %s",
        names(kept), isLeftOut, shaped, quote(shape.from().name()));
  }
}
