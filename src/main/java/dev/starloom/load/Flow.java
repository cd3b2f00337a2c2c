package dev.starloom.load;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.names;

import dev.starloom.engine.Counted;
import dev.starloom.engine.Dialect;
import dev.starloom.engine.Markers;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Session;
import dev.starloom.engine.Statement;
import dev.starloom.engine.Table;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the steps of one transaction are given, and what they hand each other. */
public final class Flow {
  private final Session session;
  private final Occasion occasion;
  private final Map<String, Arrival> arrivals;
  private final Map<String, Fill> fills;
  private final Map<String, Marks> marks;
  private final Set<String> watched;
  private final ControlLedger ledger;
  private final Set<String> stagedLate = new HashSet<>();
  private final Map<String, Tally> tallies;
  private final List<Handover> handovers;
  private final int seen;
  private final Map<String, Deliveries> deliveries = new HashMap<>();

  /** A source's rows for tables that are up to date, and for those that need a fill. */
  record Deliveries(@Nullable Delivery news, @Nullable Delivery whole) {}

  /**
   * One thing that a step did to a table.
   *
   * @param isInference whether it only added inferred members, which most readers leave out
   */
  public record Handover(
      String name, Changes changes, Changes events, @Nullable Moves moves, boolean isInference) {}

  /**
   * Starts a flow.
   *
   * @param watched the tables whose changed rows a later step reads
   */
  public Flow(
      Session session,
      Occasion occasion,
      Map<String, Arrival> arrivals,
      Map<String, Fill> fills,
      Map<String, Marks> marks,
      Set<String> watched,
      ControlLedger ledger) {
    this.session = session;
    this.occasion = occasion;
    this.arrivals = arrivals;
    this.fills = fills;
    this.marks = new HashMap<>(marks);
    this.watched = watched;
    this.ledger = ledger;
    this.tallies = new HashMap<>();
    this.handovers = new ArrayList<>();
    this.seen = 0;
  }

  private Flow(Flow first, int seen) {
    this.session = first.session;
    this.occasion = first.occasion.repeated();
    this.arrivals = Map.of();
    this.fills = Map.of();
    this.marks = first.marks;
    this.watched = first.watched;
    this.ledger = first.ledger;
    this.tallies = first.tallies;
    this.handovers = first.handovers;
    this.seen = seen;
  }

  /** How much has been handed on so far. */
  public int position() {
    return handovers.size();
  }

  /** A flow that has only what was handed on from a position, if that matters to the target. */
  public Optional<Flow> missedBy(Target target, int position) {
    Flow later = new Flow(this, position);
    return later.unseen().anyMatch(target::isAffectedBy) ? Optional.of(later) : Optional.empty();
  }

  private Stream<Handover> unseen() {
    return handovers.stream().skip(seen);
  }

  private Stream<Handover> unseen(String name) {
    return unseen().filter(each -> each.name().equals(name));
  }

  public Session session() {
    return session;
  }

  public Dialect dialect() {
    return session.dialect();
  }

  public Occasion occasion() {
    return occasion;
  }

  public Fill fill(String name) {
    return fills.getOrDefault(name, Fill.NONE);
  }

  public Tally tally(String name) {
    return tallies.computeIfAbsent(name, unused -> new Tally());
  }

  public ControlLedger ledger() {
    return ledger;
  }

  public Marks marks(String name) {
    return marks.getOrDefault(name, Marks.NONE);
  }

  public Changes changes(String name) {
    return unseen(name).map(Handover::changes).reduce(Changes.NONE, Changes::combine);
  }

  /** Whether a step handed on anything that its readers could not get again from a source. */
  public boolean hasChanged(String name) {
    return !(changes(name) instanceof Changes.None && events(name) instanceof Changes.None);
  }

  boolean isWatched(String name) {
    return watched.contains(name);
  }

  /** Whether a target's table has no rows yet, so that they can go straight in. */
  boolean isEmpty(String name, Relation rows) {
    return fill(name).isNew() || !session.hasRows(rows);
  }

  void handOn(String name, Changes more) {
    if (!(more instanceof Changes.None)) {
      handovers.add(new Handover(name, more, Changes.NONE, null, false));
    }
  }

  void handOnInferred(String dimension, Relation members) {
    handovers.add(
        new Handover(dimension, new Changes.Some(members, null), Changes.NONE, null, true));
  }

  Optional<Arrival> arrival(String source) {
    return Optional.ofNullable(arrivals.get(source));
  }

  void deliver(String source, Deliveries rows) {
    deliveries.put(source, rows);
  }

  /** A source's rows, as a table with this fill needs them. */
  Optional<Delivery> delivery(String source, Fill fill) {
    return Optional.ofNullable(deliveries.get(source))
        .map(rows -> fill.isNeeded() ? rows.whole() : rows.news());
  }

  /** The changes to a source's timeline. */
  Changes events(String source) {
    return unseen(source).map(Handover::events).reduce(Changes.NONE, Changes::combine);
  }

  void handOnEvents(String source, Changes more) {
    if (!(more instanceof Changes.None)) {
      handovers.add(new Handover(source, Changes.NONE, more, null, false));
    }
  }

  Optional<Moves> moves(String dimension) {
    return unseen(dimension).flatMap(each -> Stream.ofNullable(each.moves())).reduce(Moves::plus);
  }

  void handOnMoves(String dimension, Moves moved) {
    handovers.add(new Handover(dimension, Changes.NONE, Changes.NONE, moved, false));
  }

  /** Inserts rows under new surrogate keys, which go in the column named. */
  long insertNumbered(
      String name, Table table, String keyColumn, List<String> columns, Relation rows) {
    Counted numbered = session.numbered(Relations.project(rows, columns), List.of());
    if (numbered.isEmpty()) {
      return 0;
    }
    long lastKey = marks(name).lastKey();
    long inserted =
        session.write(
            new Statement.Insert(
                table,
                Relations.plus(List.of(keyColumn), columns),
                query(
                    "select %s + %s, %s from %s as n",
                    lastKey, Markers.NUMBER, names(columns), numbered)));
    useKeysUpTo(name, lastKey + inserted);
    return inserted;
  }

  void mark(String name, UnaryOperator<Marks> change) {
    marks.put(name, change.apply(marks(name)));
  }

  void useKeysUpTo(String name, long lastKey) {
    mark(name, old -> old.withKeysUpTo(lastKey));
  }

  void carryTo(String name, @Nullable LocalDate day) {
    mark(name, old -> old.withCarriedTo(day));
  }

  /** Notes that a source, which tables have been taking rows from directly, is now staged. */
  void stageLate(String source) {
    stagedLate.add(source);
  }

  void markOutlivingInput(String name, boolean outlives) {
    mark(name, old -> old.withOutlivesInput(outlives));
  }

  boolean isStagedInThisRun(String source) {
    return stagedLate.contains(source);
  }
}
