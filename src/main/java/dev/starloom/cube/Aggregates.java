package dev.starloom.cube;

import static dev.starloom.engine.Query.query;
import static java.util.Objects.requireNonNull;

import dev.starloom.cube.AggregateCatalog.Entry;
import dev.starloom.engine.Session;
import dev.starloom.engine.Statement;
import dev.starloom.load.Changes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The step, last in a run's transaction, that keeps every aggregate equal to its fact. */
public final class Aggregates {
  /** A fact that has grown by this factor gets its aggregates chosen anew. */
  private static final int GROWTH = 3;

  private final Session session;
  private final List<Demand> demands;
  private final List<Entry> stored;
  private long written;

  public Aggregates(Session session, List<CubeModel> cubes) {
    this.session = session;
    this.demands = Demand.of(cubes);
    this.stored = AggregateCatalog.read(session);
  }

  /** The tables whose changed rows the step reads. */
  public Set<String> watched() {
    Set<String> tables = new LinkedHashSet<>();
    for (Demand demand : demands) {
      if (!entriesOf(demand).isEmpty()) {
        tables.add(demand.star().fact());
        tables.addAll(FactDelta.dimensionsOf(usedFields(demand)));
      }
    }
    return tables;
  }

  /**
   * Applies a run's changes, and drops the aggregates that no cube needs any more.
   *
   * @param renewed facts whose aggregates are chosen and computed anew
   * @return the number of aggregates that were written to
   */
  public long keepUp(Function<String, Changes> changes, Set<String> renewed) {
    List<Entry> now = new ArrayList<>();
    for (Demand demand : demands) {
      List<Entry> kept =
          renewed.contains(demand.star().fact()) ? List.of() : update(demand, changes);
      now.addAll(kept.isEmpty() ? build(demand) : kept);
    }
    for (Entry entry : stored) {
      if (now.stream().noneMatch(each -> each.table().name().equals(entry.table().name()))) {
        session.execute(new Statement.DropTable(entry.table().table()));
      }
    }
    if (!Set.copyOf(now).equals(Set.copyOf(stored))) {
      AggregateCatalog.write(session, now);
    }
    return written;
  }

  /** The fact's aggregates, if they were chosen for what the cubes ask now. */
  private List<Entry> entriesOf(Demand demand) {
    String digest = demand.digest();
    return stored.stream()
        .filter(
            entry ->
                entry.table().fact().equals(demand.star().fact()) && entry.demand().equals(digest))
        .toList();
  }

  private List<Field> usedFields(Demand demand) {
    return entriesOf(demand).stream()
        .flatMap(entry -> fieldsOf(entry, demand).stream())
        .distinct()
        .toList();
  }

  private static List<Field> fieldsOf(Entry entry, Demand demand) {
    Map<String, Field> byId = new HashMap<>();
    demand.fields().forEach(field -> byId.put(field.id(), field));
    return entry.table().fields().stream().map(id -> requireNonNull(byId.get(id))).toList();
  }

  /** The aggregates after the changes; none if they must be built instead. */
  private List<Entry> update(Demand demand, Function<String, Changes> changes) {
    List<Entry> entries = entriesOf(demand);
    List<Field> fields = usedFields(demand);
    Star star = demand.star();
    if (entries.isEmpty()
        || Stream.concat(Stream.of(star.fact()), FactDelta.dimensionsOf(fields).stream())
            .anyMatch(table -> changes.apply(table) instanceof Changes.Everything)
        || hasOutgrown(entries)) {
      return List.of();
    }
    FactDelta delta = FactDelta.find(session, star, fields, demand.parts(), changes).orElse(null);
    if (delta == null) {
      return entries;
    }
    List<Entry> updated = new ArrayList<>();
    List<FactDelta> deltas = new ArrayList<>(List.of(delta));
    // The finest first, since a coarser one can be added up from one that is smaller than the
    // change.
    for (Entry entry :
        entries.stream()
            .sorted(Comparator.comparingInt(each -> -each.table().fields().size()))
            .toList()) {
      AggregateWriter writer =
          new AggregateWriter(session, star, fieldsOf(entry, demand), demand.parts());
      RowSource finer =
          AggregateTable.best(
              updated.stream().map(Entry::table).toList(), star, writer.fields(), demand.parts());
      FactDelta nearest =
          deltas.stream()
              .filter(each -> each.fields().containsAll(writer.fields()))
              .min(Comparator.comparingLong(FactDelta::count))
              .orElseThrow();
      AggregateTable table;
      if (finer instanceof AggregateTable source && source.rows() <= nearest.count()) {
        table = writer.refill(source);
      } else {
        FactDelta own = nearest.by(session, writer.fields(), demand.parts());
        deltas.add(own);
        table = writer.apply(own, entry.table().rows());
      }
      updated.add(new Entry(table, entry.demand(), entry.chosenAtRows()));
      written++;
    }
    return updated;
  }

  private boolean hasOutgrown(List<Entry> entries) {
    Entry smallest =
        Collections.min(entries, Comparator.comparingLong(entry -> entry.table().rows()));
    long rows =
        session.rows(query("select sum(v1) from %s", smallest.table().table())).get(0).number(0);
    long then = smallest.chosenAtRows();
    return rows >= AggregateDesign.SMALLEST_FACT
        && (then < AggregateDesign.SMALLEST_FACT || rows > then * GROWTH);
  }

  private List<Entry> build(Demand demand) {
    Star star = demand.star();
    long factRows = session.count(star.table());
    List<List<Field>> shapes = new ArrayList<>(AggregateDesign.choose(session, demand, factRows));
    shapes.sort(Comparator.comparingInt(fields -> -fields.size()));
    List<AggregateTable> built = new ArrayList<>();
    for (List<Field> fields : shapes) {
      AggregateWriter writer = new AggregateWriter(session, star, fields, demand.parts());
      AggregateTable shape = writer.shape();
      RowSource source = AggregateTable.best(built, star, fields, demand.parts());
      if (stored.stream().anyMatch(entry -> entry.table().name().equals(shape.name()))) {
        built.add(writer.refill(source));
      } else {
        writer.create();
        built.add(writer.fill(source));
      }
      written++;
    }
    return built.stream().map(table -> new Entry(table, demand.digest(), factRows)).toList();
  }
}
