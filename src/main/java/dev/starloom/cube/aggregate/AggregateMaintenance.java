package dev.starloom.cube.aggregate;

import static dev.starloom.engine.sql.Query.query;

import dev.starloom.cube.aggregate.AggregateCatalog.StoredAggregate;
import dev.starloom.cube.model.CubeField;
import dev.starloom.cube.model.CubeModel;
import dev.starloom.cube.model.MeasureGroup;
import dev.starloom.cube.model.ParentChildTree;
import dev.starloom.cube.model.PartialAggregate;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Statement;
import dev.starloom.load.Changes;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The step, last in a run's transaction, that keeps every aggregate equal to its fact. */
public final class AggregateMaintenance {
  /** A fact that has grown by this factor gets its aggregates chosen anew. */
  private static final int GROWTH = 3;

  private final Session session;
  private final List<AggregateDemand> demands;
  private final Collection<ParentChildTree> trees;
  private final List<StoredAggregate> stored;
  private long written;

  public AggregateMaintenance(Session session, List<CubeModel> cubes) {
    this.session = session;
    this.demands = AggregateDemand.of(cubes);
    this.trees = TreeTables.treesOf(cubes);
    this.stored = AggregateCatalog.read(session);
  }

  /** The tables whose changed rows the step reads. */
  public Set<String> watchedTables() {
    Set<String> tables = new LinkedHashSet<>();
    trees.forEach(tree -> tables.addAll(TreeTables.inputsOf(tree)));
    for (AggregateDemand demand : demands) {
      if (!storedFor(demand).isEmpty()) {
        tables.add(demand.measureGroup().fact());
        tables.addAll(dimensionsOf(demand));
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
  public long refresh(Function<String, Changes> changes, Set<String> renewed) {
    List<StoredAggregate> now = new ArrayList<>();
    TreeTables treeTables = new TreeTables(session, stored);
    for (ParentChildTree tree : trees) {
      boolean isUnchanged =
          renewed.isEmpty()
              && TreeTables.inputsOf(tree).stream()
                  .map(changes)
                  .allMatch(Changes.None.class::isInstance);
      now.add(
          treeTables
              .find(tree)
              .filter(unused -> isUnchanged)
              .orElseGet(() -> treeTables.write(tree)));
    }
    for (AggregateDemand demand : demands) {
      List<StoredAggregate> kept =
          renewed.contains(demand.measureGroup().fact()) ? List.of() : update(demand, changes);
      now.addAll(kept.isEmpty() ? build(demand) : kept);
    }
    for (StoredAggregate aggregate : stored) {
      if (now.stream().noneMatch(each -> each.table().name().equals(aggregate.table().name()))) {
        session.execute(new Statement.DropTable(aggregate.table().table()));
      }
    }
    if (!Set.copyOf(now).equals(Set.copyOf(stored))) {
      AggregateCatalog.write(session, now);
    }
    return written;
  }

  /** Fails, as {@link #refresh} would, if changed rows no longer make a tree. It writes nothing. */
  public void checkTrees(Predicate<String> isChanged) {
    trees.stream()
        .filter(tree -> TreeTables.inputsOf(tree).stream().anyMatch(isChanged))
        .forEach(tree -> TreeCheck.depthOf(tree, session));
  }

  /** The fact's aggregates, if they were chosen for what the cubes ask now. */
  private List<StoredAggregate> storedFor(AggregateDemand demand) {
    String digest = demand.digest();
    return stored.stream()
        .filter(
            aggregate ->
                aggregate.table().fact().equals(demand.measureGroup().fact())
                    && aggregate.demand().equals(digest))
        .toList();
  }

  /** The bridges too. */
  private Set<String> dimensionsOf(AggregateDemand demand) {
    List<CubeField> fields = demand.fieldsOf(storedFor(demand));
    Set<String> tables = FactDelta.dimensionsOf(fields);
    tables.addAll(
        FactDelta.dimensionsOf(
            demand.partials().stream().flatMap(PartialAggregate::fields).toList()));
    demand.memberSetsAmong(fields).forEach(sets -> tables.addAll(sets.inputs()));
    return tables;
  }

  /** The aggregates after the changes; none if they must be built instead. */
  private List<StoredAggregate> update(AggregateDemand demand, Function<String, Changes> changes) {
    Map<Boolean, List<StoredAggregate>> byKind =
        storedFor(demand).stream()
            .collect(Collectors.partitioningBy(each -> each.table().countsRows()));
    List<StoredAggregate> ordinary = byKind.getOrDefault(true, List.of());
    if (ordinary.isEmpty()
        || Stream.concat(Stream.of(demand.measureGroup().fact()), dimensionsOf(demand).stream())
            .anyMatch(table -> changes.apply(table) instanceof Changes.Everything)
        || hasOutgrown(ordinary)) {
      return List.of();
    }
    AggregateUpdate update = new AggregateUpdate(session, demand, changes);
    List<StoredAggregate> others =
        update.updateMemberSets(
            demand.memberSetsAmong(demand.fieldsOf(storedFor(demand))),
            byKind.getOrDefault(false, List.of()));
    List<StoredAggregate> updated = new ArrayList<>(update.updateOrdinary(ordinary));
    updated.addAll(update.updateOthers(others));
    written += update.written();
    return updated;
  }

  private boolean hasOutgrown(List<StoredAggregate> aggregates) {
    StoredAggregate smallest =
        Collections.min(
            aggregates, Comparator.comparingLong(aggregate -> aggregate.table().rows()));
    long rows =
        session.rows(query("select sum(v1) from %s", smallest.table().table())).get(0).number(0);
    long then = smallest.chosenAtRows();
    return rows >= AggregateDesigner.SMALLEST_FACT
        && (then < AggregateDesigner.SMALLEST_FACT || rows > then * GROWTH);
  }

  private List<StoredAggregate> build(AggregateDemand demand) {
    long factRows = session.count(demand.measureGroup().table());
    List<MemberSets> tried =
        demand.memberSets().stream()
            .filter(
                sets ->
                    demand.declared().stream().anyMatch(fields -> fields.contains(sets.code()))
                        || (factRows >= AggregateDesigner.SMALLEST_FACT
                            && new MemberSetWriter(session, sets).isWorthBuilding()))
            .toList();
    // Two dimensions over one bridge can have the same sets.
    Map<AggregateTable, List<AggregateTable>> setTables = new LinkedHashMap<>();
    tried.forEach(
        sets ->
            setTables.computeIfAbsent(
                sets.members(),
                unused -> new MemberSetWriter(session, sets).build(this::makeEmpty)));
    List<AggregateTable> built = buildAggregates(demand.limitedTo(tried), factRows);
    setTables.forEach(
        (members, tables) -> {
          if (tried.stream()
              .filter(sets -> sets.members().equals(members))
              .anyMatch(sets -> built.stream().anyMatch(each -> each.has(sets.code())))) {
            built.addAll(tables);
          } else {
            tables.forEach(table -> session.execute(new Statement.DropTable(table.table())));
          }
        });
    written += built.size();
    return built.stream()
        .map(table -> new StoredAggregate(table, demand.digest(), factRows, table.rows()))
        .toList();
  }

  private List<AggregateTable> buildAggregates(AggregateDemand demand, long factRows) {
    MeasureGroup measureGroup = demand.measureGroup();

    CardinalityEstimator sizes =
        factRows < AggregateDesigner.SMALLEST_FACT || !demand.needsSizes()
            ? null
            : new CardinalityEstimator(session, measureGroup, demand.fields());
    List<List<CubeField>> shapes =
        new ArrayList<>(AggregateDesigner.choose(demand, sizes, factRows));
    shapes.sort(Comparator.comparingInt(fields -> -fields.size()));
    List<AggregateTable> built = new ArrayList<>();
    for (List<CubeField> fields : shapes) {
      AggregateWriter writer =
          new AggregateWriter(session, measureGroup, fields, demand.partials());
      makeEmpty(writer.shape(), writer.columnTypes());
      built.add(
          writer.fill(
              AggregateTable.smallestSource(
                  session.dialect(), built, measureGroup, fields, demand.partials())));
    }
    for (PartialAggregate counted :
        shapes.isEmpty() ? List.<PartialAggregate>of() : demand.counted()) {
      List<List<CubeField>> groups =
          BitmapDesigner.choose(
              new ValueDictionary(session, measureGroup, counted), demand, sizes, factRows, shapes);
      if (!groups.isEmpty()) {
        built.addAll(
            new BitmapWriter(session, measureGroup, counted, groups).build(this::makeEmpty));
      }
    }
    List<BalancePeriod> balances =
        demand.balances().stream()
            .filter(period -> sizes != null || period.isWithin(demand.declared()))
            .toList();
    if (!shapes.isEmpty() && !balances.isEmpty()) {
      BalanceWriter writer = new BalanceWriter(session, measureGroup);
      for (BalancePeriod period : balances) {
        AggregateCatalog.makeEmpty(session, stored, writer.shape(period), writer.columnsOf(period));
        built.add(writer.fill(period));
      }
    }
    return built;
  }

  private void makeEmpty(AggregateTable shape, List<ColumnType> types) {
    List<String> names = shape.columnNames();
    AggregateCatalog.makeEmpty(
        session,
        stored,
        shape,
        IntStream.range(0, names.size())
            .mapToObj(i -> new Column(names.get(i), types.get(i)))
            .toList());
  }
}
