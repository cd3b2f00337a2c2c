package dev.starloom.load.scd;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.noneNull;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.CountedRows;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Relation;
import dev.starloom.load.Changes;
import dev.starloom.load.DataChecks;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Relations;
import dev.starloom.load.SpanJoin;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.ScdColumns;
import dev.starloom.load.transform.ChangeEvents;
import dev.starloom.load.transform.ColumnLineage;
import dev.starloom.load.transform.RowTransform;
import dev.starloom.load.transform.TemporalTable;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * What the dated rows of one input say of the members that they name. A member is there while any
 * row names it. Where its rows disagreed for a time, the values that came last hold.
 *
 * @param table the table that the members are for
 * @param columns the key, and the other columns that are wanted of a member
 */
record MemberHistory(
    LoadContext context,
    String table,
    TimelineJoin timelines,
    List<String> key,
    List<String> columns) {
  private RowTransform transform() {
    return timelines.transform();
  }

  private ChangeEvents events() {
    return timelines.events();
  }

  /** Whether no two of the input's rows can agree in these columns. */
  boolean identifiesRows(List<String> grain) {
    return grain.stream()
        .flatMap(column -> transform().sourceColumnOf(column).stream())
        .toList()
        .containsAll(events().key());
  }

  /** Whether these columns are a source's own key, so that there is nothing to regroup. */
  boolean isSourceKey(List<String> grain) {
    return events() instanceof TemporalTable stored
        && stored.isTimeline()
        && identifiesRows(grain)
        && grain.size() == events().key().size();
  }

  private boolean isKeyLookedUp() {
    return !ColumnLineage.of(key, transform()).lookups().isEmpty();
  }

  /** The input's columns that the key is made from. */
  private List<String> keyInputs() {
    return ColumnLineage.of(key, transform()).among(transform().from().fields());
  }

  /** The members that these changed rows name, or have named; empty if it may be any. */
  Optional<Relation> namedBy(Relation changedRows) {
    List<String> used = keyInputs();
    Changes changes = events().changes(context, Relations.plus(used, events().key()));
    if (isKeyLookedUp() || changes instanceof Changes.Everything) {
      return Optional.empty();
    }
    List<Relation> changed = new ArrayList<>();
    changed.add(
        events().key().containsAll(used)
            ? changedRows
            : events()
                .rows(context, rows -> Relations.matching(rows, changedRows, events().key())));
    if (changes instanceof Changes.Some some) {
      changed.add(some.both());
    }
    changed.replaceAll(rows -> Relations.project(rows, used));
    Relation keyed = transform().deriveOnly(context.dialect(), Relations.union(changed), used, key);
    return Optional.of(
        context.session().materialize("members", Relations.distinct(keyed, key)).rows());
  }

  /** The member that each event names, and its row's key as {@link TimelineJoin#rowKey}. */
  Relation keyedEvents() {
    if (isKeyLookedUp()) {
      return timelines.observations(timelines.everyKey());
    }
    Relation all =
        query(
            "select *, %s from %s as e",
            RowTransform.renamed(events().key(), timelines.rowKey()),
            events().rows(context, each -> each));
    return transform()
        .deriveOnly(context.dialect(), all, Relations.plus(keyInputs(), timelines.rowKey()), key);
  }

  /** The keys of at least the rows that ever named some members, to be observed from the start. */
  Relation rowsNaming(UnaryOperator<Relation> ofMembers) {
    return isKeyLookedUp()
        ? timelines.everyKey()
        : fromBeginning(
            query(
                "select %s from %s as n",
                RowTransform.renamed(timelines.rowKey(), events().key()),
                ofMembers.apply(keyedEvents())));
  }

  Relation fromBeginning(Relation rows) {
    return context.session().materialize("rows", timelines.keysFromBeginning(rows)).rows();
  }

  /** The transformed rows with these keys, while they name some members, with {@code __until}. */
  Relation observe(Relation rowKeys, UnaryOperator<Relation> ofMembers) {
    Relation ending =
        query(
            "select *, coalesce(lead(__at) over (partition by %s order by __at), %s) as __until from %s as o",
            names(timelines.rowKey()), ScdColumns.END, timelines.observations(rowKeys));
    return context.session().materialize("rows", ofMembers.apply(ending)).rows();
  }

  /** Those of some observed rows that name a member. */
  Relation liveIn(Relation rows) {
    return Relations.where(rows, "not __deleted and " + noneNull("r", key));
  }

  /** The spans of each member's values in observed rows. Fails if its current rows disagree. */
  CountedRows valuesHeldIn(Relation rows) {

    CountedRows held = context.session().materialize("held", spansOfValues(liveIn(rows)));
    DataChecks.onePerKey(
        context, table, Relations.where(held.rows(), "__until = " + ScdColumns.END), columns, key);
    return held;
  }

  /** The spans in which at least one row gives a member the same values. */
  private Relation spansOfValues(Relation live) {
    String values = names(columns);
    Relation counts =
        query(
            """
        select %1$s, __at, sum(sum(__step)) over (partition by %1$s order by __at) > 0 as __holds
        from (select %1$s, __at, 1 as __step from %2$s as s union all select %1$s, __until, -1 from %2$s as s) as e
        group by %1$s, __at
        """,
            values, live);
    String window = "over (partition by " + values + " order by __at)";
    return query(
        """
        select %1$s, __at, __until from (
          select *, lead(__at) %2$s as __until from (select *, lag(__holds) %2$s as __held from %3$s as c) as c
          where __holds is distinct from __held) as f
        where __holds
        """,
        values, window, counts);
  }

  /** A member's values whenever such a span starts or ends. */
  Relation latestValues(CountedRows held) {
    List<String> values = Relations.minus(columns, key);
    List<String> order = new ArrayList<>(List.of("__h.__at desc nulls last"));
    for (Field field : Field.pick(transform().fields(), values)) {
      String value = quote("__h", field.name());
      order.add(
          (field.type().equals(ColumnType.TEXT) ? context.dialect().inCodePointOrder(value) : value)
              + " nulls last");
    }
    Relation moments =
        query(
            "select %1$s, __at from %2$s as h union select %1$s, __until from %2$s as h where __until < %3$s",
            names(key), held, ScdColumns.END);
    SpanJoin join =
        SpanJoin.holding(
            context.session(),
            SpanJoin.Side.keyedBy(CountedRows.uncounted(moments), "__m", key).at("__m.__at"),
            SpanJoin.Side.keyedBy(held, "__h", key).between(Markers.AT, "__until"));
    return query(
        """
        select %1$s, __at, __deleted from (
          select %2$s%3$s, __m.__at, __h.__at is null as __deleted, row_number() over (partition by %2$s, __m.__at order by %4$s) as __rank
          from %5$s as __m left join %6$s as __h on %7$s) as v
        where __rank = 1
        """,
        names(columns),
        names("__m", key),
        values.stream().map(column -> ", " + quote("__h", column)).collect(joining()),
        String.join(", ", order),
        moments,
        join.spans(),
        join.condition());
  }
}
