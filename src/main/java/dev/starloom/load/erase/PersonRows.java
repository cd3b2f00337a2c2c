package dev.starloom.load.erase;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.anyDiffers;
import static dev.starloom.engine.sql.Sql.equalOn;
import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.or;

import dev.starloom.engine.sql.Relation;
import dev.starloom.load.DimensionReference;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.lineage.ColumnGraph;
import dev.starloom.load.lineage.PersonKey;
import dev.starloom.load.lineage.PersonalTrace;
import dev.starloom.load.lineage.TracedColumn;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.transform.DeltaSelector;
import dev.starloom.load.transform.HasTransform;
import dev.starloom.load.transform.RowTransform;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the rows of a table that hold an erased person's values. Mostly a key in the row tells.
 * Where none does, they are the rows whose input has just changed, and those with one of her values
 * that the input no longer has for anybody.
 */
final class PersonRows {
  private final LoadContext context;
  private final Erasable erasable;
  private final Target target;
  private final Relation keys;
  private final ErasedValues values;

  /** The columns, by how a row tells whose value it has. */
  private final Map<PersonKey, List<String>> exact = new LinkedHashMap<>();

  private final Map<PersonKey, List<String>> inexact = new LinkedHashMap<>();
  private final Set<String> untold = new LinkedHashSet<>();

  PersonRows(
      LoadContext context,
      ColumnGraph graph,
      Erasable erasable,
      Target target,
      Relation keys,
      ErasedValues values) {
    this.context = context;
    this.erasable = erasable;
    this.target = target;
    this.keys = keys;
    this.values = values;
    graph
        .columnsOf(target.name())
        .forEach((name, column) -> erasable.tracesIn(column).forEach(trace -> add(name, trace)));
  }

  private void add(String column, PersonalTrace trace) {
    Map<PersonKey, List<String>> group = trace.exactKey().isPresent() ? exact : inexact;
    trace
        .anyKey()
        .ifPresentOrElse(
            key -> group.merge(key, List.of(column), Relations::plus), () -> untold.add(column));
  }

  List<String> columns() {
    return Relations.plus(
        exact.values().stream().flatMap(List::stream).toList(), uncertainColumns());
  }

  /** The columns of which no row tells whose they are. */
  List<String> untoldColumns() {
    return List.copyOf(untold);
  }

  private List<String> uncertainColumns() {
    return Relations.plus(inexact.values().stream().flatMap(List::stream).toList(), untold);
  }

  Set<PersonKey> keys() {
    Set<PersonKey> all = new LinkedHashSet<>(exact.keySet());
    all.addAll(inexact.keySet());
    return all;
  }

  /** The rows of one of its tables that a key gives away. */
  List<Blanking> byExactKey(Layout.Part part) {
    List<Blanking> all = new ArrayList<>();
    exact.forEach(
        (key, columns) ->
            all.add(
                new Blanking(
                    among(part, columns),
                    key.columns(),
                    Relations.distinct(key.valuesFor(keys), key.columns()))));
    return usableOn(part, all);
  }

  /**
   * The other rows that may be hers. Ask before the table is loaded.
   *
   * @param present the rows that its input gives now
   * @param changed its keys whose values the erasure has changed in that input
   */
  List<Blanking> byInput(Layout.Part part, Relation present, Optional<Relation> changed) {
    List<String> identity = target.asInput().key();
    List<Blanking> all = new ArrayList<>();
    changed.ifPresent(
        rows -> all.add(new Blanking(among(part, uncertainColumns()), identity, rows)));
    inexact.forEach(
        (key, columns) -> {
          List<String> on = Relations.plus(identity, key.columns());
          if (Field.namesOf(part.fields()).containsAll(on)) {
            Relation candidates =
                Relations.distinct(
                    Relations.matching(part.table(), key.valuesFor(keys), key.columns()), on);
            all.add(
                new Blanking(
                    among(part, columns),
                    on,
                    stored(withoutOthers(candidates, key, columns, present))));
          }
        });
    for (String column : withoutPointers(among(part, untold))) {
      List<String> on = List.of(column);
      Relation hers = Relations.distinct(values.among(part.table(), column), on);
      all.add(new Blanking(on, on, stored(Relations.notMatching(hers, present, on))));
    }
    return usableOn(part, all);
  }

  /** A row is somebody else's if the input still gives its value. */
  private Relation withoutOthers(
      Relation candidates, PersonKey key, List<String> columns, Relation present) {
    List<String> identity =
        target.asInput().key().isEmpty() ? key.columns() : target.asInput().key();
    List<String> compared = withoutPointers(columns);
    if (withoutPointers(identity).size() < identity.size()) {
      return candidates;
    }
    Relation hers =
        Relations.matching(target.asInput().currentRows(), key.valuesFor(keys), key.columns());
    Relation others =
        query(
            "select %s from %s as s join %s as p on %s where %s",
            names("s", identity),
            hers,
            present,
            equalOn("s", "p", identity),
            or(compared.stream().map(column -> equalOn("s", "p", List.of(column))).toList()));
    return Relations.notMatching(candidates, others, identity);
  }

  /** The keys of the stored rows whose uncertain values an input's changes take away. */
  Optional<Relation> changedBy(RowTransform transform) {
    List<String> key = target.asInput().key();
    List<String> columns = withoutPointers(uncertainColumns());
    if (key.isEmpty() || columns.isEmpty()) {
      return Optional.empty();
    }
    return new DeltaSelector(context, target.name(), transform)
        .byGroups(key)
        .map(
            delta ->
                stored(
                    query(
                        "select distinct %s from %s as s left join %s as p on %s where %s",
                        names("s", key),
                        delta.scope().within(context.dialect(), target.asInput().currentRows()),
                        delta.rows().rows(),
                        equalOn("s", "p", key),
                        anyDiffers("s", "p", columns))));
  }

  boolean isErased(TracedColumn value) {
    return !erasable.tracesIn(value).isEmpty();
  }

  boolean isCertain() {
    return inexact.isEmpty() && untold.isEmpty();
  }

  /**
   * Those that the input gives as they are stored: no surrogate key, and no value of another time.
   */
  List<String> withoutPointers(Collection<String> columns) {
    List<String> given = Field.namesOf(HasTransform.of(target).orElseThrow().fields());
    List<String> pointers = target.references().stream().map(DimensionReference::column).toList();
    return Relations.minus(columns, pointers).stream().filter(given::contains).toList();
  }

  private Relation stored(Relation rows) {
    return context.session().materialize("hers", rows).rows();
  }

  private static List<String> among(Layout.Part part, Collection<String> columns) {
    return Field.namesOf(part.fields()).stream().filter(columns::contains).toList();
  }

  private static List<Blanking> usableOn(Layout.Part part, List<Blanking> all) {
    return all.stream()
        .filter(
            each ->
                !each.columns().isEmpty() && Field.namesOf(part.fields()).containsAll(each.on()))
        .toList();
  }
}
