package dev.starloom.load.scd;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.or;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.CountedRows;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.DimensionReference;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Relations;
import dev.starloom.load.SpanJoin;
import dev.starloom.load.SurrogateKeyLookup;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.ScdColumns;
import dev.starloom.project.spec.Dimension.Tracking;
import dev.starloom.type.Column;
import java.util.ArrayList;
import java.util.List;

/** The SQL that turns members' observations into the versions that they should have. */
public record ScdVersionSql(LoadContext context, ScdTable target) {
  private static final String PINNED = "__pinned";

  private String key() {
    return names(target.keyNames());
  }

  /** The versions, with all of the table's columns but the insert-only ones. */
  public Relation versionsOf(Relation observations) {
    return versions(withVersionStarts(withParents(withLastValuesInDeletes(observations))));
  }

  /** The same for members that have been seen just once, which needs no windows. */
  Relation singleVersionsOf(Relation observations) {
    List<String> selected =
        new ArrayList<>(
            List.of("*", ScdColumns.openVersionFrom(target.firstValidFrom(Markers.AT))));
    for (ScdAttribute attribute : target.allAttributes()) {
      if (attribute.tracking() == Tracking.TYPE3) {
        selected.add(
            context.dialect().cast("null", attribute.field().type())
                + " as "
                + quote(ScdAttribute.PREVIOUS + attribute.name()));
      } else if (attribute.tracking() == Tracking.TYPE6) {
        selected.add(
            quote(attribute.name()) + " as " + quote(ScdAttribute.CURRENT + attribute.name()));
      }
    }
    return query("select %s from %s as o", String.join(", ", selected), observations);
  }

  /** A delete keeps the values before it. One that comes first says nothing. */
  private Relation withLastValuesInDeletes(Relation observations) {
    Relation marked =
        query(
            "select *, max(case when not __deleted then __at end) over (partition by %s order by __at) as __live_at from %s as e",
            key(), observations);
    String values =
        target.attributes().stream()
            .map(ScdAttribute::name)
            .map(column -> ", first_value(" + quote(column) + ") over w as " + quote(column))
            .collect(joining());
    return query(
        """
        select %s%s, __at, __deleted, %s as %s
        from %s as __e where __live_at is not null
        window w as (partition by %s, __live_at order by __at)
        """,
        key(), values, ObservationLog.Provenance.keepsBounds("__e"), PINNED, marked, key());
  }

  /** A parent's new version is one more moment at which its children are observed. */
  private Relation withParents(Relation observations) {
    if (target.references().isEmpty()) {
      return observations;
    }
    List<String> columns = Relations.plus(target.observedColumns(), Markers.DELETED, PINNED);
    SurrogateKeyLookup parents = new SurrogateKeyLookup(context, target.references(), Markers.AT);
    // Members of the first load were there before it, under their parents' earlier versions.
    Relation timed =
        !target.isDated()
            ? withFirstLoadAtBeginning(observations, columns, target.observationTable())
            : observations;
    CountedRows rows = context.session().materialize("observed", timed);

    for (DimensionReference reference : target.references()) {
      if (reference.isVersioned()) {
        rows =
            context
                .session()
                .materialize(
                    "split",
                    splitAt(
                        context.session(),
                        new SpanJoin.Side(rows, "r", reference.keyValues(context.dialect(), "r")),
                        target.keyNames(),
                        columns,
                        SpanJoin.Side.keyedBy(
                                CountedRows.uncounted(reference.dimension().table()),
                                "l",
                                Column.namesOf(reference.dimension().key()))
                            .at("l." + ScdColumns.VALID_FROM)));
      }
    }
    return parents.withSurrogateKeys(rows, Relations.plus(columns, Markers.AT));
  }

  /**
   * Repeats each live observation, alias {@code r}, at the moments within its span when a row that
   * it refers to starts.
   *
   * @param observations keyed by what they refer to
   * @param key their own key
   */
  static Relation splitAt(
      Session session,
      SpanJoin.Side observations,
      List<String> key,
      List<String> columns,
      SpanJoin.Moments starts) {
    Relation live =
        query(
            "select * from (select *, coalesce(lead(__at) over (partition by %s order by __at), %s) as __next from %s as e) as e where not __deleted",
            names(key), ScdColumns.END, observations.rows());
    SpanJoin join =
        SpanJoin.holding(
            session,
            starts,
            new SpanJoin.Side(CountedRows.uncounted(live), "r", observations.key())
                .between(Markers.AT, "__next")
                .countedBy(observations.rows()));
    return query(
        """
        select %s, __at from %s as r
        union all
        select %s, %s from %s as r join %s as %s on %s and %4$s > r.__at
        """,
        names(columns),
        observations.rows(),
        columns.stream()
            .map(column -> column.equals(PINNED) ? "false" : quote("r", column))
            .collect(joining(", ")),
        starts.time(),
        join.spans(),
        starts.side().rows(),
        starts.side().alias(),
        join.condition());
  }

  /** Moves the rows that have the earliest time in {@code all} back to the beginning of time. */
  static Relation withFirstLoadAtBeginning(Relation rows, List<String> columns, Table all) {
    return query(
        "select %s, case when __at = (select min(__at) from %s) then %s else __at end as __at from %s as f",
        names(columns), all, ScdColumns.BEGINNING, rows);
  }

  /** SQL that is true if any column differs from the row before it in window {@code w}. */
  static String anyChanged(List<String> columns) {
    return or(
        columns.stream()
            .map(column -> quote(column) + " is distinct from lag(" + quote(column) + ") over w")
            .toList());
  }

  /** Marks the observations that open a version, and gives each column its member-wide value. */
  private Relation withVersionStarts(Relation observations) {
    List<String> versioned =
        target.allAttributes().stream()
            .filter(attribute -> attribute.tracking().opensVersions())
            .map(ScdAttribute::name)
            .toList();
    String isFirst = "lag(__at) over w is null";
    List<String> selected = new ArrayList<>(List.of(key(), Markers.AT));
    selected.add(
        (!target.isVersioned()
                ? isFirst
                : or(
                    List.of(
                        isFirst, PINNED, anyChanged(Relations.plus(versioned, Markers.DELETED)))))
            + " as __opens");
    selected.add(
        (!target.isVersioned() ? "last_value(__deleted) over whole" : Markers.DELETED)
            + " as "
            + ScdColumns.IS_DELETED);
    List<String> previous = new ArrayList<>(List.of("*"));
    for (ScdAttribute attribute : target.allAttributes()) {
      String name = attribute.name();
      String last = "last_value(" + quote(name) + ") over whole as ";
      selected.add(
          switch (attribute.tracking()) {
            case TYPE0 -> "first_value(" + quote(name) + ") over whole as " + quote(name);
            case TYPE1, TYPE3 -> last + quote(name);
            case TYPE2 -> quote(name);
            case TYPE6 -> quote(name) + ", " + last + quote(ScdAttribute.CURRENT + name);
          });
      if (attribute.tracking() == Tracking.TYPE3) {
        int n = previous.size();
        String column = quote("e", name);
        selected.add(
            "lag("
                + column
                + ") over w as __before_"
                + n
                + ", "
                + column
                + " is distinct from lag("
                + column
                + ") over w as __changed_"
                + n);
        previous.add(
            "first_value(__before_"
                + n
                + ") over (partition by "
                + key()
                + " order by __changed_"
                + n
                + " desc, __at desc) as "
                + quote(ScdAttribute.PREVIOUS + name));
      }
    }
    Relation marked =
        query(
            """
            select %s from %s as e
            window w as (partition by %s order by __at),
              whole as (partition by %s order by __at rows between unbounded preceding and unbounded following)
            """,
            String.join(", ", selected), observations, key(), key());
    return previous.size() == 1
        ? marked
        : query("select %s from %s as m", String.join(", ", previous), marked);
  }

  private Relation versions(Relation marked) {
    List<String> own =
        Relations.plus(
            Relations.plus(
                target.keyNames(),
                Field.namesOf(
                    target.allAttributes().stream().flatMap(ScdAttribute::storedFields).toList())),
            ScdColumns.IS_DELETED);
    return query(
        """
        select %s, case when lag(__at) over w is null then %s else __at end as valid_from,
          coalesce(lead(__at) over w, %s) as valid_to, lead(__at) over w is null as is_current, false as is_inferred
        from %s as m where __opens window w as (partition by %s order by __at)
        """,
        names(own), target.firstValidFrom(Markers.AT), ScdColumns.END, marked, key());
  }
}
