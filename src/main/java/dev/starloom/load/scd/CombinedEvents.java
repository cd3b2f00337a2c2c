package dev.starloom.load.scd;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.anyNull;
import static dev.starloom.engine.sql.Sql.equalOn;
import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.noneNull;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.Changes;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.ScdColumns;
import dev.starloom.load.transform.ChangeEvents;
import dev.starloom.load.transform.RowTransform;
import dev.starloom.load.transform.TemporalTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The changes of a dimension that several sources feed. At each moment, a column has the value of
 * the first source that has one, and a member is there while any source has it. Nothing is stored
 * of this: it is a function of the sources' timelines, so their order of arrival cannot matter.
 *
 * @param fields every column that the dimension could take
 * @param precedence for each column that it does take, beyond the key, the contributors to ask
 */
public record CombinedEvents(
    String dimension,
    List<String> key,
    List<Field> fields,
    List<Contributor> contributors,
    Map<String, List<Contributor>> precedence)
    implements ChangeEvents {

  /** One of the sources, and how its rows are shaped. */
  public record Contributor(RowTransform transform, TemporalTable timeline) {
    public String name() {
      return transform.from().name();
    }
  }

  /** Empty unless the target is a dimension with several sources. */
  public static Optional<CombinedEvents> of(Target target) {
    return target instanceof ScdTable table && table.events() instanceof CombinedEvents events
        ? Optional.of(events)
        : Optional.empty();
  }

  @Override
  public List<String> inputNames() {
    return contributors.stream()
        .flatMap(contributor -> contributor.transform().inputs().stream())
        .distinct()
        .toList();
  }

  /** These changes, with each source's rows shaped by another transform. */
  public CombinedEvents withTransforms(UnaryOperator<RowTransform> change) {
    List<Contributor> others =
        contributors.stream()
            .map(each -> new Contributor(change.apply(each.transform()), each.timeline()))
            .toList();
    Map<String, List<Contributor>> asked = new LinkedHashMap<>(precedence);
    asked.replaceAll(
        (column, order) -> order.stream().map(contributors::indexOf).map(others::get).toList());
    return new CombinedEvents(dimension, key, fields, others, asked);
  }

  /** The contributors that a column's values may come from. */
  public List<Contributor> contributorsOf(String column) {
    return key.contains(column) ? contributors : precedence.getOrDefault(column, List.of());
  }

  private Table evidence() {
    return ScdTable.observationTableOf(dimension);
  }

  private MemberHistory historyOf(LoadContext context, Contributor contributor) {
    return new MemberHistory(
        context,
        dimension,
        new TimelineJoin(context, contributor.transform(), contributor.timeline(), evidence()),
        key,
        Field.namesOf(fields).stream()
            .filter(column -> contributorsOf(column).contains(contributor))
            .toList());
  }

  @Override
  public Relation keys(LoadContext context) {
    return Relations.union(
        contributors.stream()
            .map(each -> typed(context, historyOf(context, each).keyedEvents(), key))
            .toList());
  }

  @Override
  public Changes changes(LoadContext context, Collection<String> columns) {
    List<Relation> named = new ArrayList<>();
    for (Contributor contributor : contributors) {
      MemberHistory history = historyOf(context, contributor);
      Relation changedRows = history.timelines().changedKeys().orElse(null);
      if (changedRows != null) {
        Optional<Relation> members = history.namedBy(changedRows);
        if (members.isEmpty()) {
          return Changes.EVERYTHING;
        }
        named.add(typed(context, members.get(), key));
      }
    }
    return named.isEmpty()
        ? Changes.NONE
        : new Changes.Some(
            query(
                "select *, %s as __at from %s as r where %s",
                ScdColumns.BEGINNING, Relations.union(named), noneNull("r", key)),
            null);
  }

  /** Notes the changes of this run that name no member, and so reach none. */
  public void noteRowsWithoutKey(LoadContext context) {
    for (Contributor contributor : contributors) {
      MemberHistory history = historyOf(context, contributor);
      if (history.isSourceKey(key)) {
        continue;
      }
      TimelineJoin timelines = history.timelines();
      (context.table(dimension).backfill().isNeeded()
              ? Optional.of(timelines.everyKey())
              : timelines.changedKeys())
          .map(timelines::observations)
          .map(
              rows ->
                  Relations.where(
                      rows,
                      "not __deleted and __at >= %s and (%s)"
                          .formatted(TimelineJoin.SINCE, anyNull("r", key))))
          .ifPresent(
              rows ->
                  context
                      .table(dimension)
                      .metrics()
                      .note(
                          context.session().count(rows),
                          "row of " + contributor.name() + " skipped for a NULL key"));
    }
  }

  @Override
  public Relation rows(LoadContext context, UnaryOperator<Relation> narrowed) {
    List<Relation> events =
        contributors.stream().map(each -> eventsOf(context, each, narrowed)).toList();
    StringBuilder joins = new StringBuilder();
    List<String> isAbsent = new ArrayList<>();
    for (int i = 0; i < events.size(); i++) {
      String alias = aliasOf(contributors.get(i));
      joins.append(
          "\nleft join %s as %s on %s and %2$s.__at = __m.__at_%s and not %2$s.__deleted"
              .formatted(events.get(i), alias, equalOn(alias, "__m", key), i));
      isAbsent.add(alias + ".__at is null");
    }
    Relation combined =
        query(
            "select %s, __m.__at, %s as __deleted from %s as __m%s",
            fields.stream()
                .map(field -> valueOf(context.dialect(), field) + " as " + quote(field.name()))
                .collect(joining(", ")),
            String.join(" and ", isAbsent),
            moments(events),
            joins);
    return context.session().materialize("combined", afterEarlierHistory(context, combined)).rows();
  }

  /** One contributor's changes of the wanted members. */
  private Relation eventsOf(
      LoadContext context, Contributor contributor, UnaryOperator<Relation> narrowed) {
    MemberHistory history = historyOf(context, contributor);
    Relation rowKeys = history.rowsNaming(narrowed);
    Relation events =
        history.isSourceKey(key)
            ? history.timelines().observations(rowKeys)
            : history.latestValues(history.valuesHeldIn(history.observe(rowKeys, narrowed)));
    return context
        .session()
        .materialize(
            "events", typed(context, events, history.columns(), Markers.AT, Markers.DELETED))
        .rows();
  }

  /** Columns in the types that all contributors share. */
  private Relation typed(
      LoadContext context, Relation rows, List<String> columns, String... markers) {
    Stream<String> values =
        Field.pick(fields, columns).stream()
            .map(
                field ->
                    context.dialect().cast(quote(field.name()), field.type())
                        + " as "
                        + quote(field.name()));
    return query(
        "select %s from %s as c",
        Stream.concat(values, Stream.of(markers)).collect(joining(", ")), rows);
  }

  /** Each time at which a member changed anywhere, with that of each contributor's last change. */
  private Relation moments(List<Relation> events) {
    List<Relation> times = new ArrayList<>();
    List<String> latest = new ArrayList<>();
    for (int i = 0; i < events.size(); i++) {
      times.add(query("select %s, __at, %s as __of from %s as e", names(key), i, events.get(i)));
      latest.add(
          "max(max(case when __of = %s then __at end)) over (partition by %s order by __at) as __at_%1$s"
              .formatted(i, names(key)));
    }
    return query(
        "select %s, __at, %s from %s as t group by %1$s, __at",
        names(key), String.join(", ", latest), Relations.union(times));
  }

  private String aliasOf(Contributor contributor) {
    return "__s" + contributors.indexOf(contributor);
  }

  private String valueOf(Dialect dialect, Field field) {
    if (key.contains(field.name())) {
      return quote("__m", field.name());
    }
    List<Contributor> asked = contributorsOf(field.name());
    return asked.isEmpty()
        ? dialect.cast("null", field.type())
        : asked.stream()
            .map(contributor -> quote(aliasOf(contributor), field.name()))
            .collect(joining(", ", "coalesce(", ")"));
  }

  /**
   * An undated source's timeline begins with the run that first needed it. A member's history from
   * before then, which runs saw or was adopted, cannot be worked out again, and so must stand.
   */
  private Relation afterEarlierHistory(LoadContext context, Relation combined) {
    List<Relation> undated =
        contributors.stream()
            .map(Contributor::timeline)
            .filter(timeline -> !timeline.hasOwnTimes())
            .map(timeline -> Relations.project(timeline.table(), List.of(Markers.AT)))
            .toList();
    String isWorkedOut = ObservationLog.Provenance.TIMELINE.of("r");
    if (undated.isEmpty()
        || !context.session().hasRows(Relations.where(evidence(), "not " + isWorkedOut))) {
      return combined;
    }
    Relation starts =
        query(
            """
            select %s, least(min(__begun), min(case when %s then __at end)) as __start
            from %s as r cross join (select min(__at) as __begun from %s as u) as b
            group by %1$s having count(case when not %2$s then 1 end) > 0
            """,
            names(key), isWorkedOut, evidence(), Relations.union(undated));
    return query(
        """
        select %s, __moved as __at, __deleted from (
          select *, row_number() over (partition by %s, __moved order by __at desc) as __age from (
            select __c.*, greatest(__c.__at, __b.__start) as __moved from %s as __c left join %s as __b on %s) as m) as m
        where __age = 1
        """,
        names(Field.namesOf(fields)), names(key), combined, starts, equalOn("__c", "__b", key));
  }
}
