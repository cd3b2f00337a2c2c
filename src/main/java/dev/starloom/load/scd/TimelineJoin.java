package dev.starloom.load.scd;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.equalOn;
import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.CountedRows;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.Changes;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Relations;
import dev.starloom.load.SpanJoin;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.ScdColumns;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.load.transform.ChangeEvents;
import dev.starloom.load.transform.LookupJoin;
import dev.starloom.load.transform.RowTransform;
import dev.starloom.load.transform.TemporalTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Joins the dated changes of a table's input with those of its lookups. */
final class TimelineJoin {
  /** The earliest time from which a key's observations may differ from those stored. */
  static final String SINCE = "__since";

  private final LoadContext context;
  private final RowTransform transform;
  private final ChangeEvents main;
  private final @Nullable Table firstLoadForAlways;

  TimelineJoin(LoadContext context, ScdTable target) {
    this(
        context,
        target.transform(),
        requireNonNull(target.events()),
        target.backdatesFirstVersion() ? target.observationTable() : null);
  }

  /** {@code backdated} has the table's observations, if its first versions hold for all time. */
  TimelineJoin(
      LoadContext context, RowTransform transform, ChangeEvents main, @Nullable Table backdated) {
    this.context = context;
    this.transform = transform;
    this.main = main;
    // Not if the table has history from before the timeline, which then began late.
    this.firstLoadForAlways =
        backdated != null
                && main instanceof TemporalTable stored
                && stored.kind() == TemporalTable.Kind.RUN_EVENTS
                && context
                    .session()
                    .first(
                        Relations.where(
                            backdated, "not " + ObservationLog.Provenance.TIMELINE.of("r")))
                    .isEmpty()
            ? stored.table()
            : null;
  }

  RowTransform transform() {
    return transform;
  }

  ChangeEvents events() {
    return main;
  }

  /** Copies of the input's key in the observations, where a derived column may have replaced it. */
  List<String> rowKey() {
    return IntStream.range(0, main.key().size()).mapToObj(i -> "__row_" + i).toList();
  }

  private List<String> columns() {
    return Relations.plus(Field.namesOf(transform.from().fields()), Markers.DELETED);
  }

  /** What an undated source held at first was there before, too. */
  private Relation timed(Relation events) {
    return firstLoadForAlways == null
        ? events
        : ScdVersionSql.withFirstLoadAtBeginning(events, columns(), firstLoadForAlways);
  }

  Relation everyKey() {
    return keysFromBeginning(main.keys(context));
  }

  /** The input's keys in some rows, to be observed from the beginning of time. */
  Relation keysFromBeginning(Relation rows) {
    return query(
        "select distinct %s, %s as %s from %s as e",
        names(main.key()), ScdColumns.BEGINNING, SINCE, rows);
  }

  /** The input's keys that an event reaches, each with the earliest time it can matter. */
  Optional<Relation> changedKeys() {
    List<String> key = main.key();
    List<Relation> reached = new ArrayList<>();
    Changes own = main.changes(context, key);
    if (own instanceof Changes.Everything) {
      return Optional.of(everyKey());
    }
    if (own instanceof Changes.Some some) {
      reached.add(
          query("select %s, __at as %s from %s as e", names(key), SINCE, timed(some.both())));
    }
    for (LookupJoin join : transform.lookups()) {
      Changes changes = changesOf(join);
      if (changes instanceof Changes.Some some && columns().containsAll(join.byColumns())) {
        reached.add(
            query(
                "select %s, l.__from as %s from %s as r join %s as l on %s",
                names("r", key),
                SINCE,
                main.rows(context, rows -> rows),
                query(
                    "select %s, min(__from) as __from from %s as c group by %1$s",
                    names(join.input().key()),
                    requireNonNull(join.history())
                        .changedSpans(context.session(), some, join.take().values())),
                join.condition("l")));
      } else if (!(changes instanceof Changes.None)) {
        return Optional.of(everyKey());
      }
    }
    return reached.isEmpty()
        ? Optional.empty()
        : Optional.of(
            context
                .session()
                .materialize(
                    "since",
                    query(
                        "select %s, min(%s) as %s from %s as s group by %s",
                        names(key), SINCE, SINCE, Relations.union(reached), names(key)))
                .rows());
  }

  /** A lookup that is new brings only new columns, and those have been backfilled. */
  private Changes changesOf(LookupJoin join) {
    return context.table(join.input().name()).backfill().newParts().contains(SourceTarget.TIMELINE)
        ? Changes.NONE
        : requireNonNull(join.history()).changes(context);
  }

  /** The keys' transformed rows at each moment when the row or one of its lookups changed. */
  Relation observations(Relation since) {
    List<String> key = main.key();
    List<String> markers = Relations.plus(rowKey(), SINCE, Markers.AT);
    List<String> columns = Relations.plus(Relations.plus(columns(), rowKey()), SINCE);
    Relation events = timed(main.rows(context, rows -> Relations.matching(rows, since, key)));
    Relation rows =
        query(
            "select e.*, s.%s from (select *, %s from %s as e) as e join %s as s on %s",
            SINCE, RowTransform.renamed(key, rowKey()), events, since, equalOn("e", "s", key));
    List<String> misses = new ArrayList<>();
    for (int i = 0; i < transform.lookups().size(); i++) {
      LookupJoin join = transform.lookups().get(i);
      TemporalTable history = requireNonNull(join.history());
      Session session = context.session();
      CountedRows kept = session.materialize("events", rows);
      SpanJoin.Spans spans =
          join.spansIn(
              session.materialize(
                  "spans", history.spans(join.wantedBy(kept.rows(), history.table()))));
      Relation split =
          ScdVersionSql.splitAt(session, join.lookingUp(kept), key, columns, spans.starts());
      rows =
          join.joinAsOf(
              session, Markers.AT, CountedRows.uncounted(split), spans, RowTransform.missColumn(i));
      columns = Relations.plus(columns, transform.columnsOf(i));
      misses.add(RowTransform.missColumn(i));
    }
    // A row that the filter leaves out is as good as deleted.
    String isLeftOut =
        transform.where() == null ? "false" : Sql.parenthesized(transform.where()) + " is not true";
    return query(
        "select %s, __deleted or %s as __deleted from %s as %s",
        names(Relations.plus(Relations.plus(Field.namesOf(transform.fields()), misses), markers)),
        isLeftOut,
        transform.derive(context.dialect(), rows, Relations.plus(markers, Markers.DELETED)),
        quote(transform.from().name()));
  }
}
