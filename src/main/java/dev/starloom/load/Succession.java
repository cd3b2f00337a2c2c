package dev.starloom.load;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.equalOn;
import static dev.starloom.engine.Sql.literal;
import static dev.starloom.engine.Sql.names;
import static dev.starloom.engine.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Counted;
import dev.starloom.engine.Markers;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Session;
import dev.starloom.engine.Statement.Insert;
import dev.starloom.engine.Statement.Update;
import dev.starloom.project.Dimension.Tracking;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A short cut past {@link History} for a night's usual changes: a new member, and a live one whose
 * change only closes its version and opens the next. Neither needs a look at the member's past.
 */
record Succession(Flow flow, Tracked target) {
  private static final String CLOSES = "__closes";

  /** Whether what this run observes comes after all else that shapes the versions. */
  boolean isPossible() {
    return target.isVersioned()
        && target.links().isEmpty()
        && !flow.occasion().isRepeat()
        && !flow.fill(target.name()).isNeeded()
        && flow.session()
            .first(query("select 1 as found from %s where __at >= %s", target.evidence(), now()))
            .isEmpty();
  }

  /** What it needs of the versions that it closes, so that it need not read them again. */
  List<String> recalled() {
    List<String> columns = new ArrayList<>(target.namesOf(Tracking.TYPE0::equals));
    target
        .namesOf(Tracking.TYPE3::equals)
        .forEach(column -> columns.add(Attribute.PREVIOUS + column));
    if (target instanceof DimensionTarget dimension) {
      columns.add(dimension.surrogateKey());
    }
    return target.isVersioned() ? columns : List.of();
  }

  /** Writes the usual changes, and gives the keys of the others. */
  Optional<Relation> write(Difference difference) {
    Session session = flow.session();
    List<String> key = target.keyNames();
    List<String> columns = Field.namesOf(target.fields());
    Counted numbered =
        session.keep(
            "opened", session.numbered(nextVersions(difference), List.of(names(key))).rows());
    if (numbered.isEmpty()) {
      return Optional.of(difference.table());
    }
    Counted opened = new Counted(stamped(numbered.rows()), numbered.count());
    Relation successors = Relations.where(opened.rows(), CLOSES);
    long closed =
        difference.changed() + difference.gone() == 0
            ? 0
            : session.write(
                new Update(
                    target.table(),
                    new TreeMap<>(Map.of(Versions.VALID_TO, now(), Versions.IS_CURRENT, "false")),
                    successors,
                    equalOn("t", "s", key) + " and t.is_current"));
    Relation added = Relations.project(opened.rows(), columns);
    session.execute(new Insert(target.table(), columns, added));
    flow.useKeysUpTo(target.name(), flow.marks(target.name()).lastKey() + opened.count());
    new Merged(
            opened.count() - closed,
            closed - difference.gone(),
            difference.gone(),
            closed == 0 ? new Changes.Some(added, null) : changes(added, successors))
        .report(flow, target.name());
    if (closed > 0 && target instanceof DimensionTarget dimension) {
      Relation moves =
          query(
              "select %s, %s, %s as %s, valid_from, valid_to from %s as m",
              names(key),
              Moves.OLD_KEY,
              quote(dimension.surrogateKey()),
              Moves.NEW_KEY,
              successors);
      flow.handOnMoves(target.name(), Moves.between(moves, flow.occasion().time()));
    }
    return opened.count() == difference.size()
        ? Optional.empty()
        : Optional.of(
            session
                .keep(
                    "unusual",
                    Relations.notMatching(
                        Relations.project(difference.table(), key), opened.rows(), key))
                .rows());
  }

  private Relation stamped(Relation versions) {
    return query(
        "select %s, * from %s as v",
        listed(new TreeMap<>(target.stamps(flow, Markers.NUMBER))), versions);
  }

  private static String listed(Map<String, String> values) {
    return values.entrySet().stream()
        .map(each -> "(" + each.getValue() + ") as " + quote(each.getKey()))
        .collect(joining(", "));
  }

  private Relation nextVersions(Difference difference) {
    List<String> key = target.keyNames();
    String isNew = Difference.ADDED;
    Map<String, String> values = new LinkedHashMap<>();
    target.observedColumns().forEach(column -> values.put(column, quote("d", column)));
    for (String column : target.namesOf(Tracking.TYPE0::equals)) {
      values.put(column, choice(isNew, quote("d", column), difference.columns().oldOf(column)));
    }
    for (String column : target.namesOf(Tracking.TYPE3::equals)) {
      values.put(
          Attribute.PREVIOUS + column, difference.columns().oldOf(Attribute.PREVIOUS + column));
    }
    for (String column : target.namesOf(Tracking.TYPE6::equals)) {
      values.put(Attribute.CURRENT + column, quote("d", column));
    }
    values.put(Versions.VALID_FROM, choice(isNew, target.firstStart(now()), now()));
    values.put(Versions.VALID_TO, Versions.END);
    values.put(Versions.IS_CURRENT, "true");
    values.put(Versions.IS_DELETED, Difference.GONE);
    values.put(CLOSES, "not " + isNew);
    if (target instanceof DimensionTarget dimension) {
      values.put(Versions.IS_INFERRED, "false");
      values.put(Moves.OLD_KEY, difference.columns().oldOf(dimension.surrogateKey()));
    }
    List<String> overwritten =
        target.namesOf(tracking -> tracking != Tracking.TYPE0 && tracking != Tracking.TYPE2);
    // A member that is deleted or inferred only seems new.
    Relation dormant =
        Relations.project(
            Relations.where(
                target.table(), "is_current and not (" + target.asInput().filter() + ")"),
            key);
    return query(
        """
        select %s
        from %s as d
        where %s or %s or (%s and not (%s))
        """,
        listed(values),
        Relations.notMatching(difference.table(), dormant, key),
        isNew,
        Difference.GONE,
        Difference.CHANGED,
        difference.flags().anyOf(overwritten));
  }

  private Changes changes(Relation added, Relation successors) {
    List<String> columns = Field.namesOf(target.fields());
    Relation closed =
        Relations.matching(
            Relations.where(Relations.project(target.table(), columns), "valid_to = " + now()),
            successors,
            target.keyNames());
    if (flow.isWatched(target.name())) {
      closed = flow.session().keep("closed", closed).rows();
    }
    return new Changes.Some(
        Relations.union(List.of(added, closed)),
        query("select %s from %s as c", Versions.whileOpen(columns), closed));
  }

  private static String choice(String condition, String ifSo, String otherwise) {
    return "case when " + condition + " then " + ifSo + " else " + otherwise + " end";
  }

  private String now() {
    return literal(flow.occasion().time());
  }
}
