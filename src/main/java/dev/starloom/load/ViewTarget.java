package dev.starloom.load;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.and;
import static dev.starloom.engine.Sql.names;
import static dev.starloom.engine.Sql.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Dialect;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Table;
import dev.starloom.load.DatedQuery.Reading;
import dev.starloom.sql.UserSql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A user's query, stored as a table.
 *
 * @param refreshBy for each input that has it, its columns that match the view's, by view column
 * @param storedAs SQL for what is stored of each column of the query
 * @param dated how it reads every change; null if it reads its inputs' current state
 * @param vault what it joins, if it is a vault's view
 */
public record ViewTarget(
    String name,
    String sql,
    List<Input> reads,
    List<Field> fields,
    Map<String, Map<String, String>> refreshBy,
    Map<String, String> storedAs,
    @Nullable DatedQuery dated,
    @Nullable VaultViews vault)
    implements Target {
  Table table() {
    return Table.model(name);
  }

  public ViewTarget withFields(List<Field> others) {
    return new ViewTarget(name, sql, reads, others, refreshBy, storedAs, dated, vault);
  }

  public boolean isPointInTime() {
    return vault != null && vault.isPointInTime();
  }

  /** A vault's view has a key to look up by; other views have none. */
  public Input asLookedUp() {
    return vault == null
        ? asInput()
        : new Input(
            name,
            fields,
            vault.key(),
            table(),
            isPointInTime()
                ? "valid_to = " + Versions.END + " and not is_deleted"
                : Input.ALL_ROWS);
  }

  private List<Reading> readings() {
    return dated == null ? List.of(Reading.STARTS) : dated.readings();
  }

  private List<String> refreshColumns() {
    return refreshBy.values().stream()
        .findFirst()
        .map(columns -> List.copyOf(columns.keySet()))
        .orElse(List.of());
  }

  @Override
  public Layout layout() {
    return new Layout(
        Layout.Kind.VIEW,
        List.of(),
        dated == null
            ? Fingerprint.ofSql(sql)
            : Fingerprint.of(
                Fingerprint.ofSql(sql),
                dated.column(),
                dated.dated().stream().map(Target::name).toList()),
        readings().stream()
            .map(
                reading ->
                    new Layout.Part(
                        reading.role(), reading.tableOf(name), fields, List.of(refreshColumns())))
            .toList());
  }

  @Override
  public Input asInput() {
    return new Input(name, fields, List.of(), table(), Input.ALL_ROWS);
  }

  @Override
  public List<String> inputs() {
    return reads.stream().map(Input::name).toList();
  }

  /** To a view, a dimension's name means all of its rows. */
  @Override
  public boolean isAffectedBy(Flow.Handover handover) {
    return inputs().contains(handover.name());
  }

  /** The user's query with each input's name standing for the rows given. */
  public static Relation over(String sql, Map<String, Relation> inputs) {
    List<String> definitions = new ArrayList<>();
    // In two steps, because a definition may not read the table whose name it takes.
    inputs.forEach(
        (name, rows) ->
            definitions.add(
                quote("__in_" + name) + " as not materialized (" + rows.select() + ")"));
    inputs.forEach(
        (name, rows) ->
            definitions.add(
                quote(name)
                    + " as not materialized (select * from "
                    + quote("__in_" + name)
                    + ")"));
    return query(
        "%sselect * from (\n%s\n) as v",
        definitions.isEmpty() ? "" : "with " + String.join(",\n", definitions) + "\n",
        UserSql.of(sql).embeddable());
  }

  @Override
  public void load(Flow flow) {
    List<Input> changed =
        reads.stream().filter(input -> !(changesOf(flow, input) instanceof Changes.None)).toList();
    boolean needsAll = flow.fill(name).isNeeded() || UserSql.of(sql).readsClock();
    if (changed.isEmpty() && !needsAll) {
      return;
    }
    Scope scope = needsAll ? Scope.everything() : touchedBy(flow, changed);
    for (Reading reading : readings()) {
      Destination stored =
          new Destination(name, reading.tableOf(name), Field.namesOf(fields), flow.isWatched(name));
      Merged merged =
          new KeylessMerge(flow, stored)
              .merge(rowsIn(flow.dialect(), scope, reading), scope, DeleteGuard.NONE);
      if (reading == Reading.STARTS) {
        merged.report(flow, name);
      } else {
        flow.handOnEvents(name, Changes.touched(merged.changes(), rows -> rows));
      }
    }
    if (dated != null) {
      Checks.run(
          flow,
          name,
          Map.of("changed_at", quote(dated.column()) + " is not null"),
          scope.within(flow.dialect(), table()),
          Field.namesOf(fields.subList(0, 1)),
          fields);
    }
    if (flow.fill(name).isNew()) {
      // It may replace a table whose rows its readers still have.
      flow.handOn(name, Changes.EVERYTHING);
    }
  }

  private Changes changesOf(Flow flow, Input input) {
    return dated == null
        ? flow.changes(input.name())
        : dated.changesOf(flow, input, refreshBy.getOrDefault(input.name(), Map.of()).values());
  }

  private Scope touchedBy(Flow flow, List<Input> changed) {
    List<Relation> values = new ArrayList<>();
    for (Input input : changed) {
      if (!refreshBy.containsKey(input.name())
          || !(changesOf(flow, input) instanceof Changes.Some some)) {
        return Scope.everything();
      }
      values.add(
          query(
              "select %s from %s as %s",
              refreshColumns().stream()
                  .map(column -> valueOf(flow.dialect(), input, column) + " as " + quote(column))
                  .collect(joining(", ")),
              some.both(),
              Relations.OUTER));
    }
    Relation touched =
        flow.session()
            .keep("touched", Relations.distinct(Relations.union(values), refreshColumns()))
            .rows();
    return new Scope.Groups(touched, Match.of(flow.session(), touched, refreshColumns()));
  }

  /** SQL for the view's column as an input's row, alias {@link Relations#OUTER}, gives it. */
  private String valueOf(Dialect dialect, Input input, String column) {
    return dialect.cast(
        quote(
            Relations.OUTER,
            requireNonNull(requireNonNull(refreshBy.get(input.name())).get(column))),
        Field.find(fields, column).orElseThrow().type());
  }

  Relation rowsIn(Dialect dialect, Scope scope) {
    return rowsIn(dialect, scope, Reading.STARTS);
  }

  private Relation rowsIn(Dialect dialect, Scope scope, Reading reading) {
    Map<String, Relation> inputs = new LinkedHashMap<>();
    for (Input input : reads) {
      Relation rows =
          Relations.project(
              dated == null ? requireNonNull(input.table()) : dated.rowsOf(dialect, input, reading),
              Field.namesOf(input.fields()));
      if (scope instanceof Scope.Groups groups && refreshBy.containsKey(input.name())) {
        boolean hasNulls = groups.match().hasNulls();
        String isTouched =
            and(
                refreshColumns().stream()
                    .map(
                        column ->
                            hasNulls
                                ? dialect.sameValue(
                                    valueOf(dialect, input, column), quote("o", column))
                                : valueOf(dialect, input, column) + " = " + quote("o", column))
                    .toList());
        rows = Relations.whereOuter(rows, Relations.exists(groups.values(), isTouched));
      }
      inputs.put(input.name(), rows);
    }
    String typed =
        fields.stream()
            .map(
                field ->
                    dialect.cast(requireNonNull(storedAs.get(field.name())), field.type())
                        + " as "
                        + quote(field.name()))
            .collect(joining(", "));
    return scope.within(
        dialect,
        query(
            "select %s from %s as v(%s)", typed, over(sql, inputs), names(Field.namesOf(fields))));
  }
}
