package dev.starloom.load.scd;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.equalOn;
import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.names;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.starloom.engine.CountedRows;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Statement.Delete;
import dev.starloom.engine.sql.Statement.Insert;
import dev.starloom.engine.sql.Statement.Update;
import dev.starloom.load.KeyMatch;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Relations;
import dev.starloom.load.SpanJoin;
import dev.starloom.load.schema.Field;
import dev.starloom.project.spec.Dimension.Tracking;
import dev.starloom.type.ColumnType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The values that each member was seen to have, and when, stored in {@code evidence_<table>}. The
 * versions are a pure function of it, so the order in which changes arrive cannot matter.
 */
public record ObservationLog(LoadContext context, ScdTable target) {
  static final String ORIGIN = "__origin";
  static final List<Field> FIELDS =
      List.of(
          Field.computed(Markers.AT, ColumnType.TIMESTAMP),
          Field.computed(Markers.DELETED, ColumnType.BOOLEAN),
          Field.computed(ORIGIN, ColumnType.TEXT));

  /** Where an observation came from. */
  public enum Provenance {
    /** Seen in a run, and dated at its time. */
    RUN,
    /** Worked out from sources' timelines, and so open to being worked out again. */
    TIMELINE,
    /** Another system's version, which keeps its bounds. */
    ADOPTED,
    /** Seen in a run. It opens a version, though the change that did so may be erased. */
    PINNED,
    /** The same, from timelines. */
    PINNED_TIMELINE;

    String sql() {
      return literal(name().toLowerCase(Locale.ROOT));
    }

    String of(String alias) {
      return this == TIMELINE
          ? anyOf(alias, this, PINNED_TIMELINE)
          : alias + "." + ORIGIN + " = " + sql();
    }

    /** SQL that is true of an observation that opens a version, whatever its values. */
    static String keepsBounds(String alias) {
      return anyOf(alias, ADOPTED, PINNED, PINNED_TIMELINE);
    }

    private static String anyOf(String alias, Provenance... origins) {
      return Stream.of(origins)
          .map(Provenance::sql)
          .collect(joining(", ", alias + "." + ORIGIN + " in (", ")"));
    }
  }

  /** SQL that is true of an observation that was taken over from another system. */
  public static String isAdopted(String alias) {
    return Provenance.ADOPTED.of(alias);
  }

  /** Stores rows with the observed columns; {@code at} and {@code isDeleted} are SQL over them. */
  public long add(Relation rows, String at, String isDeleted, Provenance origin) {
    List<String> columns = target.observedColumns();
    return context
        .session()
        .write(
            new Insert(
                target.observationTable(),
                Relations.plus(columns, Field.namesOf(FIELDS)),
                query(
                    "select %s, %s, %s, %s from %s as r",
                    names(columns), at, isDeleted, origin.sql(), rows)));
  }

  /** Has the observations at these moments, each a key and a time, open versions from now on. */
  void pin(Relation moments) {
    String pinned =
        "case when %s then %s else %s end"
            .formatted(
                Provenance.TIMELINE.of("t"),
                Provenance.PINNED_TIMELINE.sql(),
                Provenance.PINNED.sql());
    context
        .session()
        .execute(
            new Update(
                target.observationTable(),
                Map.of(ORIGIN, pinned),
                moments,
                equalOn("t", "s", Relations.plus(target.keyNames(), Markers.AT))
                    + " and not "
                    + Provenance.keepsBounds("t")));
  }

  /**
   * Observes what held at those of these moments that have no observation, since nothing changed.
   */
  void repeatAt(Relation moments) {
    List<String> key = target.keyNames();
    Relation earlier =
        query(
            "select e.*, m.__at as __moment from %s as m join %s as e on %s and e.__at < m.__at",
            Relations.notMatching(
                moments, target.observationTable(), Relations.plus(key, Markers.AT)),
            target.observationTable(),
            equalOn("m", "e", key));
    Relation held =
        Relations.latest(
            earlier,
            Relations.plus(key, "__moment"),
            Relations.plus(target.observedColumns(), "__moment", Markers.DELETED));
    add(Relations.where(held, "not " + Markers.DELETED), "__moment", "false", Provenance.TIMELINE);
  }

  /**
   * Gives these values to the observations of each member's current version.
   *
   * @param alike the columns in which an observation must agree with the present row
   */
  public void restateCurrent(Relation present, List<String> columns, List<String> alike) {
    List<String> key = target.keyNames();
    // A parent may have opened the current version, after the last observation.
    Relation withStart =
        query(
            """
            select p.*, least(d.valid_from, e.__last) as __start
            from %s as p
            join %s as d on %s and d.is_current
            join (select %s, max(__at) as __last from %s as e group by %s) as e on %s
            """,
            present,
            target.table(),
            equalOn("p", "d", key),
            names(key),
            target.observationTable(),
            names(key),
            equalOn("p", "e", key));
    context
        .session()
        .execute(
            Update.copying(
                target.observationTable(),
                columns,
                withStart,
                sameMemberAnd(alike) + " and t." + Markers.AT + " >= s.__start"));
  }

  private String sameMemberAnd(List<String> alike) {
    String sameKey = equalOn("t", "s", target.keyNames());
    return alike.isEmpty()
        ? sameKey
        : sameKey + " and " + KeyMatch.nullSafe(alike).condition(context.dialect(), "t", "s");
  }

  /** Removes the observations, alias {@code t}, of the keys in {@code rows}, alias {@code s}. */
  void remove(Relation rows, String condition) {
    context
        .session()
        .execute(
            new Delete(
                target.observationTable(),
                rows,
                equalOn("t", "s", target.keyNames()) + " and " + condition));
  }

  /**
   * Forgets overwritten values of columns that now keep history, which must not become versions.
   */
  void alignWithVersions() {
    List<String> columns =
        target.observedColumns().stream()
            .filter(context.table(target.name()).backfill().retracked()::contains)
            .toList();
    if (!columns.isEmpty()) {
      SpanJoin join =
          SpanJoin.holding(
              context.session(),
              SpanJoin.Side.keyedBy(
                      CountedRows.uncounted(target.observationTable()), "t", target.keyNames())
                  .at("t." + Markers.AT),
              SpanJoin.Side.keyedBy(CountedRows.uncounted(target.table()), "s", target.keyNames())
                  .versions());
      context
          .session()
          .execute(
              Update.copying(target.observationTable(), columns, join.spans(), join.condition()));
    }
  }

  /**
   * Takes present values for these columns as if they had been there all along, so that they open
   * no version. Closed versions keep their own history, and an earlier owner of the member keeps
   * her personal values, so that an erasure finds each by the key beside it.
   */
  void restate(Relation present, List<String> columns) {
    Map<String, List<String>> owners = context.table(target.name()).backfill().keptOwners();
    columns.stream()
        .collect(
            groupingBy(
                column -> owners.getOrDefault(column, List.of()), LinkedHashMap::new, toList()))
        .forEach((owner, owned) -> restate(present, owned, owner));
  }

  private void restate(Relation present, List<String> columns, List<String> owner) {
    List<String> key = target.keyNames();
    String sameKey = equalOn("t", "s", key);
    List<String> versioned =
        target.attributeNames(Tracking::opensVersions).stream().filter(columns::contains).toList();
    List<String> others = Relations.minus(Relations.minus(columns, versioned), key);
    Session session = context.session();
    if (!versioned.isEmpty()) {
      restateCurrent(present, versioned, owner);
    }
    if (!others.isEmpty()) {
      session.execute(
          Update.copying(target.observationTable(), others, present, sameMemberAnd(owner)));
    }
    if (!versioned.isEmpty() || !others.isEmpty()) {
      session.execute(
          Update.copying(
              target.table(),
              Relations.plus(versioned, others),
              present,
              sameKey + " and t.is_current"));
    }
  }

  /** Drops observations that only held type 1 values which have since been overwritten for good. */
  void prune(Relation observations) {
    if (target.attributeNames(Tracking.TYPE1::equals).isEmpty()) {
      return;
    }
    List<String> remembered =
        target.attributeNames(tracking -> tracking.opensVersions() || tracking == Tracking.TYPE3);
    Relation spent =
        query(
            """
            select * from (
              select %s, __at, not (__deleted or lag(__deleted) over w or lead(__deleted) over w or %s) and lead(__at) over w < %s as __spent
              from %s as e window w as (partition by %s order by __at)) as e
            where __spent
            """,
            names(target.keyNames()),
            ScdVersionSql.anyChanged(remembered),
            literal(context.runInfo().time()),
            observations,
            names(target.keyNames()));
    CountedRows found = context.session().materialize("spent", spent);
    if (!found.isEmpty()) {
      remove(found.rows(), "t.__at = s.__at and " + Provenance.RUN.of("t"));
    }
  }
}
