package dev.starloom.load.erase;

import static dev.starloom.engine.sql.Sql.and;
import static dev.starloom.engine.sql.Sql.equalOn;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.CountedRows;
import dev.starloom.engine.Row;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Permit;
import dev.starloom.error.Problem;
import dev.starloom.error.Words;
import dev.starloom.load.Changes;
import dev.starloom.load.DimensionReference;
import dev.starloom.load.DimensionTable;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.dimension.JunkTarget;
import dev.starloom.load.fact.RollbackCopies;
import dev.starloom.load.lineage.ColumnGraph;
import dev.starloom.load.lineage.PersonKey;
import dev.starloom.load.lineage.PersonalTie;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.schema.ScdColumns;
import dev.starloom.load.vault.HubOrLink;
import dev.starloom.load.view.ViewTarget;
import dev.starloom.type.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Removes some keys' personal values from every target, in load order, within the caller's
 * transaction. Stored values are blanked where they lie. Views and snapshots are computed again by
 * their ordinary loads, so the tables end as a later run would leave them.
 */
public final class StoredErasure {
  private final LoadContext context;
  private final ColumnGraph graph;
  private final List<Target> targets;
  private final Relation keys;
  private final ErasedValues values;
  private final Map<String, PersonRows> rows = new LinkedHashMap<>();
  private final Map<Table, Touched> touched = new LinkedHashMap<>();
  private final Map<String, EarlyRows> earlyRows = new LinkedHashMap<>();
  private final List<Touched> dropped = new ArrayList<>();
  private final Erasable erasable;

  /** One of a target's tables, with how many of its rows lose values in which columns. */
  public record Touched(String target, Table table, List<String> columns, long rows) {
    Touched plus(Touched more) {
      return new Touched(
          target, table, Relations.plus(columns, more.columns), Math.max(rows, more.rows));
    }
  }

  /**
   * @param targets those of the graph, under their {@link ErasureGuards}
   * @param backfills of each target, by its name
   * @param ties the same, as the last run recorded them
   */
  public StoredErasure(
      LoadContext context,
      ColumnGraph graph,
      List<Target> targets,
      Erasable erasable,
      List<ErasedKey> erased,
      Function<String, ColumnBackfills> backfills,
      Function<String, List<PersonalTie>> ties) {
    this.erasable = erasable;
    this.context = context;
    this.graph = graph;
    this.targets = targets;
    this.keys =
        context
            .session()
            .materialize("keys", ErasedKeys.rowsOf(context.dialect(), erasable.source(), erased))
            .rows();
    this.values = new ErasedValues(context.session());
    for (Target target : targets) {
      PersonRows hers = new PersonRows(context, graph, erasable, target, keys);
      rows.put(target.name(), hers);
      earlyRows.put(
          target.name(),
          new EarlyRows(
              context, target, hers, backfills.apply(target.name()), ties.apply(target.name())));
    }
  }

  /** The keys that no stored row has, as far as a table can tell. */
  public List<Row> unknownKeys() {
    Relation unknown = keys;
    List<String> names = Column.namesOf(context.session().describe(keys));
    Set<Map.Entry<Table, List<String>>> places = new LinkedHashSet<>();
    for (Target target : targets) {
      for (PersonKey key : rowsOf(target).keys()) {
        List<Table> tables =
            target.layout().parts().stream()
                .filter(part -> Field.namesOf(part.fields()).containsAll(key.columns()))
                .map(Layout.Part::table)
                .toList();
        PersonKey inner = key;
        while (inner instanceof PersonKey.Referred referred) {
          tables = List.of(Table.model(referred.parent()));
          inner = referred.inParent();
        }

        for (Table table : tables) {
          places.add(Map.entry(table, inner.columns()));
        }
      }
    }
    for (Map.Entry<Table, List<String>> place : places) {
      unknown =
          Relations.whereOuter(
              unknown,
              "not "
                  + Relations.exists(
                      place.getKey(), equalOn(Relations.OUTER, names, "o", place.getValue())));
    }
    return places.isEmpty() ? List.of() : context.session().rows(unknown);
  }

  /**
   * Erases, and gives the tables that lost values.
   *
   * @param allowed the columns and rollbacks' copies that may lose the values of unknown people
   */
  public List<Touched> apply(Set<String> allowed) {
    Map<String, String> losses = new LinkedHashMap<>();
    earlyRows.forEach(
        (name, early) ->
            early
                .ownerless()
                .forEach(
                    (column, count) ->
                        losses.put(
                            name + "." + column,
                            "has a value in %s whose owner is not known, since it is older than the key beside it or than an edit of either. To blank it there, whoever's it is,"
                                .formatted(Words.count(count, "row")))));
    targets.forEach(this::collectValues);
    for (Table copy : RollbackCopies.in(context.session())) {
      if (!eraseFromCopy(copy)) {
        losses.put(
            copy.schema() + "." + copy.name(),
            "was kept by a rollback, and nothing tells whose its values are. To drop it,");
        dropCopy(copy);
      }
    }
    requireAllowed(losses, allowed);
    Map<String, Integer> positions = new HashMap<>();
    for (Target target : targets) {
      new TableErasure(context, graph, target, rowsOf(target), earlyRowsOf(target), this::note)
          .apply();
      positions.put(target.name(), context.outputs().position());
      if (target instanceof ViewTarget view
          && context.outputs().netChanges(view.name()) instanceof Changes.Some some
          && some.removed() != null) {
        collectRemoved(view, some.removed());
      }
    }
    for (Target target : targets) {
      if (target instanceof DimensionTable dimension
          && (dimension.infersMembers() || dimension instanceof JunkTarget)) {
        dropUnused(dimension);
      }
    }
    for (Target target : targets) {
      if (!(target instanceof HubOrLink)) {
        context
            .missedBy(target, requireNonNull(positions.get(target.name())))
            .ifPresent(target::load);
      }
    }
    return List.copyOf(touched.values());
  }

  private static void requireAllowed(Map<String, String> losses, Set<String> allowed) {
    List<Problem> refusals = new ArrayList<>();
    for (String name : Relations.minus(losses.keySet(), allowed)) {
      refusals.addAll(
          Failure.of(
                  ErrorCode.DATA_LOSS,
                  "%s %s add --allow %1$s. Nothing was changed.".formatted(name, losses.get(name)))
              .overridableBy(Permit.allowing(name))
              .problems());
    }
    if (!refusals.isEmpty()) {
      throw new Failure(refusals);
    }
  }

  private void dropCopy(Table copy) {
    Session session = context.session();
    dropped.add(
        new Touched(
            erasable.source().name(),
            copy,
            Column.namesOf(session.describe(copy)),
            session.count(copy)));
    session.execute(new Statement.DropTable(copy));
  }

  /** The copies that a rollback had kept, and that are gone. */
  public List<Touched> dropped() {
    return dropped;
  }

  /** Tells whether a copy is then sure to have none of the values. */
  private boolean eraseFromCopy(Table copy) {
    for (Target target : targets) {
      for (Layout.Part part : target.layout().parts()) {
        if (RollbackCopies.isOf(copy, part.table())) {
          return eraseFromCopy(copy, target, part);
        }
      }
    }
    return false;
  }

  private boolean eraseFromCopy(Table copy, Target target, Layout.Part part) {
    List<Column> columns = context.session().describe(copy);
    List<String> names = Column.namesOf(columns);
    // Nothing says what a column holds that the rollback took out of the project.
    List<String> unknown = Relations.minus(names, Field.namesOf(part.fields()));
    List<Blanking> byKey = rowsOf(target).in(part);
    List<Blanking> usable =
        byKey.stream()
            .filter(each -> columns.containsAll(Column.pick(part.columns(), each.on())))
            .toList();
    for (Blanking each : usable) {
      List<String> blanked =
          Relations.plus(each.columns().stream().filter(names::contains).toList(), unknown);
      long count = context.session().count(Blanking.matchedBy(List.of(each), copy));
      if (count > 0 && !blanked.isEmpty()) {
        Map<String, String> nulls = new LinkedHashMap<>();
        Column.pick(columns, blanked)
            .forEach(
                column -> nulls.put(column.name(), context.dialect().cast("null", column.type())));
        context
            .session()
            .execute(new Statement.Update(copy, nulls, each.rows(), equalOn("t", "s", each.on())));
        note(new Touched(target.name(), copy, blanked, count));
      }
    }
    return rowsOf(target).untoldIn(part).isEmpty()
        && !earlyRowsOf(target).wasKeyedLater()
        && usable.size() == byKey.size()
        && (unknown.isEmpty() || !usable.isEmpty());
  }

  public ErasedValues values() {
    return values;
  }

  /** A target's columns that are made from the erased ones, or once were. */
  public List<String> columnsOf(Target target) {
    return earlyRowsOf(target).columns();
  }

  /** The names of all targets' columns that are made from the erased ones. */
  public Set<String> valueNames() {
    return earlyRows.values().stream()
        .flatMap(each -> each.columns().stream())
        .collect(Collectors.toSet());
  }

  /** The names of the columns that hold a copy of the key. */
  public Set<String> keyNames() {
    return rows.values().stream()
        .flatMap(each -> each.keys().stream())
        .filter(PersonKey.Copied.class::isInstance)
        .flatMap(key -> key.columns().stream())
        .collect(Collectors.toSet());
  }

  private PersonRows rowsOf(Target target) {
    return requireNonNull(rows.get(target.name()));
  }

  private EarlyRows earlyRowsOf(Target target) {
    return requireNonNull(earlyRows.get(target.name()));
  }

  private void note(Touched table) {
    touched.merge(table.table(), table, Touched::plus);
  }

  private void collectValues(Target target) {
    for (Layout.Part part : target.layout().parts()) {
      for (Blanking each :
          Stream.concat(rowsOf(target).in(part).stream(), earlyRowsOf(target).in(part).stream())
              .toList()) {
        Relation hers =
            context
                .session()
                .materialize(
                    "hers",
                    Relations.project(
                        Blanking.matchedBy(List.of(each), part.table()), each.columns()))
                .rows();
        values.add(hers, Field.pick(part.fields(), each.columns()));
      }
    }
  }

  /** What a view no longer has was hers, though no row may have said so. */
  private void collectRemoved(ViewTarget view, Relation removed) {
    for (Field field :
        Field.pick(view.fields(), rowsOf(view).untoldIn(view.layout().parts().get(0)))) {
      values.add(
          Relations.notMatching(removed, view.table(), List.of(field.name())), List.of(field));
    }
  }

  /** Whether a personal reference may have added members. An edited one may have led anywhere. */
  private boolean mayHaveMembersFromValues(DimensionTable dimension) {
    for (Target target : targets) {
      for (DimensionReference reference : target.references()) {
        if (reference.dimension().name().equals(dimension.name())
            && columnsOf(target).contains(reference.column())) {
          return true;
        }
      }
    }
    return earlyRows.values().stream().anyMatch(EarlyRows::hasFormer);
  }

  /**
   * Drops all inferred members or junk rows that nothing points at. None tells whose it was, and
   * the reference that added it may have left the project.
   */
  private void dropUnused(DimensionTable dimension) {
    String key = quote(Relations.OUTER, dimension.surrogateKey());
    List<String> conditions = new ArrayList<>(List.of(key + " > 0"));
    if (dimension.infersMembers()) {
      conditions.add(ScdColumns.IS_INFERRED);
    }
    Session session = context.session();
    Map<Table, List<String>> copies = new LinkedHashMap<>();
    RollbackCopies.in(session)
        .forEach(copy -> copies.put(copy, Column.namesOf(session.describe(copy))));
    for (Target other : targets) {
      Map<Table, List<String>> tables = new LinkedHashMap<>(copies);
      other
          .layout()
          .parts()
          .forEach(part -> tables.put(part.table(), Field.namesOf(part.fields())));
      for (DimensionReference each : other.references()) {
        tables.forEach(
            (table, columns) -> {
              if (each.dimension().name().equals(dimension.name())
                  && columns.contains(each.column())) {
                conditions.add(
                    "not " + Relations.exists(table, quote("o", each.column()) + " = " + key));
              }
            });
      }
    }
    drop(
        dimension,
        Relations.whereOuter(
            Relations.project(dimension.table(), Field.namesOf(dimension.asInput().fields())),
            and(conditions)));
  }

  private void drop(DimensionTable dimension, Relation members) {
    CountedRows gone = context.session().materialize("deserted", members);
    if (!gone.isEmpty()) {
      if (mayHaveMembersFromValues(dimension)) {
        values.add(
            gone.rows(), Field.pick(dimension.asInput().fields(), Column.namesOf(dimension.key())));
      }
      context
          .session()
          .execute(
              new Statement.Delete(
                  dimension.table(), gone.rows(), equalOn("t", "s", dimension.primaryKey())));
      context
          .outputs()
          .publishChanges(
              dimension.name(),
              new Changes.Some(Relations.where(gone.rows(), "false"), gone.rows()));
      note(
          new Touched(
              dimension.name(), dimension.table(), Column.namesOf(dimension.key()), gone.count()));
    }
  }
}
