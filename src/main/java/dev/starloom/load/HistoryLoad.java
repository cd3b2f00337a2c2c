package dev.starloom.load;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.anyNull;
import static dev.starloom.engine.Sql.literal;
import static dev.starloom.engine.Sql.names;
import static dev.starloom.engine.Sql.noneNull;
import static dev.starloom.engine.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Markers;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Statement.Insert;
import dev.starloom.project.Dimension.Tracking;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Loads a table with history: records what its inputs show, then rewrites the touched members. */
record HistoryLoad(Flow flow, Tracked target) {
  /**
   * Loads it.
   *
   * @param isEmpty whether it has neither members yet nor parents
   * @param onLiveRows is shown the shaped rows that the members come from
   */
  void load(boolean isEmpty, Consumer<Relation> onLiveRows) {
    new Evidence(flow, target).alignWithVersions();
    if (target.isDated()) {
      rewrite(new DatedObservations(flow, target).record(onLiveRows));
      return;
    }
    Intake intake =
        Intake.of(flow, target.name(), target.shape(), target.keyNames(), Changes.NONE)
            .orElse(null);
    if (intake == null) {
      rewrite(Optional.empty());
      return;
    }
    onLiveRows.accept(intake.rows().rows());
    if (isEmpty) {
      begin(members(intake));
    } else {
      rewrite(observe(members(intake), intake));
    }
  }

  void follow() {
    rewrite(Optional.empty());
  }

  /** One checked row per key. */
  private Relation members(Intake intake) {
    Shape shape = target.shape();
    List<String> key = target.keyNames();
    Relation rows = intake.rows().rows();
    intake.account(flow, target.name(), shape);
    Checks.run(flow, target.name(), shape.checks(), rows, key, shape.fields());
    if (shape.keepsKey(key)) {
      return rows;
    }
    flow.tally(target.name())
        .add(
            Tally.Fate.FILTERED,
            flow.session().count(Relations.where(rows, anyNull("r", key))),
            "row skipped for a NULL key");
    return Checks.onePerKey(
            flow,
            target.name(),
            Relations.where(rows, noneNull("r", key)),
            target.observedColumns(),
            key)
        .rows();
  }

  /** The first members need no comparing: each is one version. */
  private void begin(Relation members) {
    String now = literal(flow.occasion().time());
    new Evidence(flow, target).add(members, now, "false", Evidence.Origin.RUN);
    Relation observed =
        query(
            "select %s, %s as %s, %s from %s as m",
            names(target.observedColumns()),
            now,
            Markers.AT,
            Markers.NUMBER,
            flow.dialect()
                .withOwnNumbers(members, Field.namesOf(target.shape().fields()))
                .orElseGet(() -> flow.session().numbered(members, List.of()).rows()));
    List<String> columns = Field.namesOf(target.fields());
    Map<String, String> stamps = target.stamps(flow, Markers.NUMBER);
    String values =
        columns.stream()
            .map(column -> stamps.getOrDefault(column, quote(column)))
            .collect(joining(", "));
    long inserted =
        flow.session()
            .write(
                new Insert(
                    target.table(),
                    columns,
                    query(
                        "select %s from %s as v",
                        values, new Splice(flow, target).onlyVersions(observed))));
    if (target instanceof DimensionTarget dimension) {
      flow.session()
          .first(query("select max(%s) from %s", quote(dimension.surrogateKey()), target.table()))
          .ifPresent(last -> flow.useKeysUpTo(target.name(), last.number(0)));
    }
    Merged.firstRows(inserted).account(flow.tally(target.name())).report(flow, target.name());
  }

  /** Records how the members differ from their current versions, and gives the keys to rewrite. */
  private Optional<Relation> observe(Relation members, Intake intake) {
    Evidence evidence = new Evidence(flow, target);
    Fill fill = flow.fill(target.name());
    Relation live = target.asInput().state();
    List<String> key = target.keyNames();
    if (fill.isNeeded() && !fill.isNew()) {
      new Coverage(flow, target.name()).require(intake, intake.scope(), live, key);
      evidence.restate(members, fill.rewrittenAmong(target.observedColumns()));
    }
    // A type 0 value can change only by a correction of the load that brought it.
    List<String> compared =
        target.namesOf(tracking -> tracking != Tracking.TYPE0 || flow.occasion().isRepeat());
    Succession succession = new Succession(flow, target);
    Difference difference =
        Difference.find(
            flow.session(),
            members,
            live,
            intake.scope(),
            Match.on(key),
            new Difference.Columns(target.observedColumns(), compared, succession.recalled()));
    Tally tally = flow.tally(target.name());
    tally.add(Tally.Fate.LOADED, difference.added() + difference.changed());
    tally.add(Tally.Fate.UNCHANGED, difference.unchanged());
    if (difference.isEmpty()) {
      return Optional.empty();
    }
    if (difference.gone() > 0) {
      intake.guard().check(flow, difference.rows(Difference.GONE), live);
    }
    String now = literal(flow.occasion().time());
    if (flow.occasion().isRepeat() || fill.isNew()) {
      evidence.remove(difference.table(), "t." + Markers.AT + " = " + now);
    }
    boolean isLatest = succession.isPossible();
    evidence.add(difference.table(), now, Difference.GONE, Evidence.Origin.RUN);
    return isLatest ? succession.write(difference) : Optional.of(difference.table());
  }

  /** Rewrites the members with new evidence, and those whose parent's history changed. */
  private void rewrite(Optional<Relation> observed) {
    List<String> key = target.keyNames();
    History history = new History(flow, target);
    Fill fill = flow.fill(target.name());
    if (fill.isNeeded() || !fill.converted().isEmpty()) {
      history.rewrite(Scope.everything());
      flow.handOn(target.name(), Changes.EVERYTHING);
      return;
    }
    List<Relation> touched = new ArrayList<>(observed.stream().toList());
    for (Link link : target.links()) {
      flow.moves(link.dimension().name())
          .ifPresent(
              moves ->
                  touched.add(link.pairedWith(flow.dialect(), target.evidence(), moves.rows())));
    }
    if (!touched.isEmpty()) {
      Relation keys =
          Relations.union(touched.stream().map(rows -> Relations.project(rows, key)).toList());
      history.rewrite(
          new Scope.Groups(
              observed.isPresent() && touched.size() == 1
                  ? keys
                  : flow.session().keep("touched", keys).rows(),
              Match.on(key)));
    }
  }
}
