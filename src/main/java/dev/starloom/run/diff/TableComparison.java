package dev.starloom.run.diff;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.ascending;
import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Row;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.TableDescription;
import dev.starloom.error.Words;
import dev.starloom.load.KeyMatch;
import dev.starloom.load.Relations;
import dev.starloom.run.diff.TableDiff.ChangedValue;
import dev.starloom.run.diff.TableDiff.ColumnDiff;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares a table's rows before and after a run. */
final class TableComparison {
  private static final int SAMPLES = 3;
  private static final int LONGEST_VALUE = 200;
  private static final String IS_ADDED = "__old is null";
  private static final String IS_REMOVED = "__new is null";
  private static final String IS_CHANGED = "__old and __new";

  private final Session session;
  private final TableDescription table;
  private final RowImages images;
  private final List<String> key;
  private final List<String> businessKey;

  private record RowChange(
      long added,
      long changed,
      long removed,
      List<ColumnDiff> columns,
      List<Map<String, @Nullable String>> addedRows,
      List<Map<String, @Nullable String>> removedRows) {}

  /**
   * @param businessKey what people know a row by; empty if nothing
   */
  TableComparison(
      Session session, TableDescription table, List<String> businessKey, RowImages images) {
    this.session = session;
    this.table = table;
    this.images = images;
    this.key =
        images.keepsKey() && Column.namesOf(images.columnsBefore()).containsAll(table.uniqueKey())
            ? table.uniqueKey()
            : List.of();
    this.businessKey =
        businessKey.isEmpty() || !Column.namesOf(table.columns()).containsAll(businessKey)
            ? key
            : businessKey;
  }

  TableDiff compare(List<String> measures) {
    MeasureSums after = MeasureSums.of(session, table.table(), table.columns(), measures);
    boolean isNew = images.columnsBefore().isEmpty();
    MeasureSums before =
        isNew
            ? MeasureSums.NONE
            : MeasureSums.of(session, images.before(), images.columnsBefore(), measures);
    if (!images.isWhole()) {
      before =
          before
              .plus(after, 1)
              .plus(MeasureSums.of(session, images.after(), table.columns(), measures), -1);
    }
    RowChange rows = isNew ? ofNewTable(after.rows()) : key.isEmpty() ? withoutKey() : byKey();
    MeasureSums earlier = before;
    return new TableDiff(
        table.name(),
        isNew ? TableDiff.Fate.CREATED : TableDiff.Fate.KEPT,
        before.rows(),
        rows.added(),
        rows.changed(),
        rows.removed(),
        rows.columns(),
        rows.addedRows(),
        rows.removedRows(),
        measures.stream().map(measure -> after.since(earlier, measure)).toList());
  }

  private RowChange ofNewTable(long rows) {
    List<String> columns = Column.namesOf(table.columns());
    return new RowChange(
        rows,
        0,
        0,
        List.of(),
        samples(table.table(), "true", columns, table.uniqueKey()),
        List.of());
  }

  private RowChange withoutKey() {
    List<String> shared =
        Column.namesOf(table.columns()).stream()
            .filter(Column.namesOf(images.columnsBefore())::contains)
            .toList();
    if (shared.isEmpty()) {
      RowChange all = ofNewTable(session.count(images.after()));
      return new RowChange(
          all.added(), 0, session.count(images.before()), List.of(), all.addedRows(), List.of());
    }
    Relation net = netOf(shared);
    List<Long> counts =
        session.totals(
            net,
            List.of(
                "sum(case when __copies > 0 then __copies end)",
                "sum(case when __copies < 0 then -__copies end)"));
    return new RowChange(
        counts.get(0),
        0,
        counts.get(1),
        Stream.concat(
                lostOrNew(images.after(), table.columns(), shared),
                lostOrNew(images.before(), images.columnsBefore(), shared))
            .toList(),
        samples(net, "__copies > 0", shared, shared),
        samples(net, "__copies < 0", shared, shared));
  }

  /** The columns that only one side has. Without a key, there is no row to show them in. */
  private Stream<ColumnDiff> lostOrNew(Relation rows, List<Column> own, List<String> shared) {
    return Relations.minus(Column.namesOf(own), shared).stream()
        .map(
            column ->
                new ColumnDiff(
                    column,
                    session.count(Relations.where(rows, quote(column) + " is not null")),
                    List.of()))
        .filter(column -> column.rows() > 0);
  }

  /** Each row that differs, with the number of copies that it gained. */
  private Relation netOf(List<String> columns) {
    return session
        .materialize(
            "net",
            query(
                """
                select %s, sum(__sign) as __copies from (
                  select *, -1 as __sign from %s as b union all select *, 1 from %s as a
                ) as u group by %1$s having sum(__sign) <> 0
                """,
                names(columns), before(columns), after(columns)))
        .rows();
  }

  private Relation before(List<String> columns) {
    return comparable(images.before(), images.columnsBefore(), columns);
  }

  private Relation after(List<String> columns) {
    return comparable(images.after(), table.columns(), columns);
  }

  /** One side's rows with columns that can be compared with the other's. */
  private Relation comparable(Relation rows, List<Column> own, List<String> columns) {
    List<String> values = new ArrayList<>();
    for (String name : columns) {
      Optional<Column> was = Column.find(images.columnsBefore(), name);
      ColumnType type = Column.find(table.columns(), name).or(() -> was).orElseThrow().type();
      String value =
          Column.find(own, name).isEmpty()
              ? session.dialect().cast("null", type)
              : areComparable(was.map(Column::type).orElse(type), type)
                  ? quote(name)
                  : session.dialect().cast(quote(name), ColumnType.TEXT);
      values.add(value + " as " + quote(name));
    }
    return query("select %s from %s as c", String.join(", ", values), rows);
  }

  private static boolean areComparable(ColumnType one, ColumnType other) {
    return one.equals(other)
        || (ColumnType.isNumber(one) && ColumnType.isNumber(other))
        || (ColumnType.isTime(one) && ColumnType.isTime(other));
  }

  private RowChange byKey() {
    List<String> values =
        Relations.minus(
            Relations.plus(Column.namesOf(table.columns()), Column.namesOf(images.columnsBefore())),
            key);
    List<String> all = Relations.plus(key, values);
    Relation net = images.isWhole() ? null : netOf(all);
    Relation before = net == null ? before(all) : Relations.where(net, "__copies < 0");
    Relation after = net == null ? after(all) : Relations.where(net, "__copies > 0");
    KeyMatch match = table.primaryKey().isEmpty() ? KeyMatch.nullSafe(key) : KeyMatch.on(key);
    Relation flags = flagsOf(before, after, match, values);

    List<String> kinds = new ArrayList<>(List.of(IS_ADDED, IS_REMOVED));
    IntStream.range(0, values.size()).forEach(i -> kinds.add(IS_CHANGED + " and __differs" + i));
    List<Long> counts = session.counts(flags, Relations.plus(kinds, IS_CHANGED));
    List<Relation> picks =
        IntStream.range(0, kinds.size())
            .filter(kind -> counts.get(kind) > 0)
            .<Relation>mapToObj(
                kind ->
                    query(
                        "select %s as __kind, %s from %s as f where %s order by %s limit %s",
                        kind, names(key), flags, kinds.get(kind), orderBy(key), SAMPLES))
            .toList();
    Map<Long, List<Sample>> samples =
        picks.isEmpty() ? Map.of() : samplesOf(Relations.union(picks), before, after, match, all);

    List<ColumnDiff> columns = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      String column = values.get(i);
      if (counts.get(i + 2) > 0) {
        columns.add(
            new ColumnDiff(
                column,
                counts.get(i + 2),
                samples.getOrDefault(i + 2L, List.of()).stream()
                    .map(
                        each ->
                            new ChangedValue(
                                nameOf(each.after()),
                                each.before().get(column),
                                each.after().get(column)))
                    .toList()));
      }
    }
    return new RowChange(
        counts.get(0),
        counts.get(kinds.size()),
        counts.get(1),
        columns,
        samples.getOrDefault(0L, List.of()).stream().map(Sample::after).toList(),
        samples.getOrDefault(1L, List.of()).stream().map(Sample::before).toList());
  }

  /**
   * The keys of the rows that differ, and how. Their values would be many times as much to store.
   */
  private Relation flagsOf(Relation before, Relation after, KeyMatch match, List<String> values) {
    List<String> items = new ArrayList<>();
    key.forEach(column -> items.add("coalesce(a.%s, b.%1$s) as %1$s".formatted(quote(column))));
    for (int i = 0; i < values.size(); i++) {
      items.add(Sql.anyDiffers("a", "b", List.of(values.get(i))) + " as __differs" + i);
    }
    return session
        .materialize(
            "flags",
            query(
                """
                select %s, __old, __new from (select *, true as __old from %s as b) as b
                full join (select *, true as __new from %s as a) as a on %s
                where __old is null or __new is null or %s
                """,
                String.join(", ", items),
                before,
                after,
                match.condition(session.dialect(), "a", "b"),
                Sql.anyDiffers("a", "b", values)))
        .rows();
  }

  private record Sample(
      Map<String, @Nullable String> before, Map<String, @Nullable String> after) {}

  /** The picked keys' rows, by the kind of difference that each was picked for. */
  private Map<Long, List<Sample>> samplesOf(
      Relation picks, Relation before, Relation after, KeyMatch match, List<String> columns) {
    Relation picked = session.materialize("picked", picks).rows();
    String isPicked =
        Relations.exists(picked, match.condition(session.dialect(), Relations.OUTER, "o"));
    Map<Long, List<Sample>> samples = new HashMap<>();
    session.stream(
        query(
            "select p.__kind, %s, %s from %s as p left join %s as b on %s left join %s as a on %s order by %s",
            names("b", columns),
            names("a", columns),
            picked,
            Relations.whereOuter(before, isPicked),
            match.condition(session.dialect(), "p", "b"),
            Relations.whereOuter(after, isPicked),
            match.condition(session.dialect(), "p", "a"),
            ascending(key.stream().map(column -> quote("p", column)).toList())),
        row ->
            samples
                .computeIfAbsent(row.number(0), unused -> new ArrayList<>())
                .add(
                    new Sample(
                        textsOf(row, 1, columns), textsOf(row, 1 + columns.size(), columns))));
    return samples;
  }

  /** A surrogate key would tell nobody which member it is. */
  private String nameOf(Map<String, @Nullable String> row) {
    return businessKey.stream()
        .map(column -> column + " = " + Sql.text(row.get(column)))
        .collect(joining(", "));
  }

  private List<Map<String, @Nullable String>> samples(
      Relation rows, String condition, List<String> columns, List<String> order) {
    return session
        .rows(
            query(
                "select %s from %s as s where %s%s limit %s",
                names(columns),
                rows,
                condition,
                order.isEmpty() ? "" : " order by " + orderBy(order),
                SAMPLES))
        .stream()
        .map(row -> textsOf(row, 0, columns))
        .toList();
  }

  private static String orderBy(List<String> columns) {
    return ascending(columns.stream().map(Sql::quote).toList());
  }

  private static Map<String, @Nullable String> textsOf(Row row, int from, List<String> columns) {
    Map<String, @Nullable String> texts = new LinkedHashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      texts.put(
          columns.get(i),
          row.get(from + i) == null ? null : Words.abbreviate(row.text(from + i), LONGEST_VALUE));
    }
    return texts;
  }
}
