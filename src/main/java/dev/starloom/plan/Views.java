package dev.starloom.plan;

import static dev.starloom.engine.Sql.quote;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Relation;
import dev.starloom.engine.duckdb.SyntaxTree;
import dev.starloom.load.DatedQuery;
import dev.starloom.load.Field;
import dev.starloom.load.Input;
import dev.starloom.load.Target;
import dev.starloom.load.VaultViews;
import dev.starloom.load.ViewTarget;
import dev.starloom.project.Column;
import dev.starloom.project.ColumnType;
import dev.starloom.project.Findings;
import dev.starloom.project.View;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Resolves a view: its columns from the engine, and its {@code refresh_by}.
 *
 * @param tree the query, if a user wrote it
 */
record Views(Resolver resolver, View view, @Nullable SyntaxTree tree) {
  Optional<ViewTarget> resolve(String sql, List<String> inputNames, @Nullable VaultViews vault) {
    List<Target> targets = inputNames.stream().map(resolver::target).toList();
    DatedQuery dated =
        view.timeColumn()
            .map(column -> withJoins(DatedQuery.of(column, sql, targets), targets))
            .orElse(null);
    List<Input> inputs =
        targets.stream().map(dated == null ? Target::asInput : DatedQuery::seen).toList();
    Map<String, Relation> empty = new LinkedHashMap<>();
    inputs.forEach(
        input ->
            empty.put(
                input.name(),
                resolver.engine().dialect().nothing(Field.columnsOf(input.fields()))));
    return resolver
        .describe(ViewTarget.over(sql, empty), view.sqlFile() == null ? "sql" : "sql_file")
        .map(
            columns -> {
              List<Field> fields = fieldsOf(sql, columns, inputs);
              Map<String, String> storedAs = new HashMap<>();
              for (int i = 0; i < fields.size(); i++) {
                String name = fields.get(i).name();
                storedAs.put(name, resolver.stored(quote(name), columns.get(i).type()));
              }
              return new ViewTarget(
                  view.name(),
                  sql,
                  inputs,
                  fields,
                  refreshBy(inputs, fields),
                  storedAs,
                  dated,
                  vault);
            })
        .filter(target -> dated == null || canBeDated(dated.column(), target.fields(), inputNames));
  }

  private DatedQuery withJoins(DatedQuery dated, List<Target> inputs) {
    Optional<Set<String>> joined =
        new AsOfJoins(requireNonNull(tree), dated, inputs.stream().map(DatedQuery::seen).toList())
            .inputs();
    resolver
        .findings()
        .require(
            joined.isPresent(),
            "changed_at",
            "joins dated inputs by their times, but does not show which of them dates its rows, so a row that leaves it would go unnoticed. In the outermost select, take "
                + dated.column()
                + " straight from an input; or join with a lookup instead.");
    return joined.map(dated::joiningAsOf).orElse(dated);
  }

  private boolean canBeDated(String column, List<Field> fields, List<String> inputNames) {
    Findings findings = resolver.findings();
    for (String input : inputNames) {
      findings.require(
          !resolver.dating().dropsDates(input),
          "changed_at",
          "reads every change, but "
              + input
              + " has only the latest. Give that view changed_at too: its column, or run.");
    }
    return findings.requireKnown("column", column, Field.namesOf(fields), "changed_at")
        && findings.require(
            ColumnType.isTime(Field.find(fields, column).orElseThrow().type()),
            "changed_at",
            "needs a date or timestamp column as changed_at, or run.");
  }

  private static List<Field> fieldsOf(String sql, List<Column> columns, List<Input> inputs) {
    List<Field> fields =
        columns.stream()
            .map(
                column ->
                    Field.plain(
                        column.name().toLowerCase(Locale.ROOT), Types.stored(column.type())))
            .toList();
    String logic = ViewLogic.of(sql, Field.namesOf(fields), inputs);
    return fields.stream().map(field -> field.madeBy(logic)).toList();
  }

  /**
   * Turns the setting inside out: by input first, then by the view's column. Empty if the query
   * cannot be refreshed in part.
   */
  private Map<String, Map<String, String>> refreshBy(List<Input> inputs, List<Field> fields) {
    Findings findings = resolver.findings();
    Map<String, Map<String, String>> byInput = new LinkedHashMap<>();
    Map<String, Input> named = new LinkedHashMap<>();
    inputs.forEach(input -> named.put(input.name(), input));
    view.refreshBy()
        .forEach(
            (column, matches) -> {
              boolean isColumn =
                  findings.requireKnown("column", column, Field.namesOf(fields), "refresh_by");
              matches.forEach(
                  (input, own) -> {
                    if (findings.requireKnown(
                            "input of the query", input, named.keySet(), "refresh_by", column)
                        && findings.requireKnown(
                            "column",
                            own,
                            Field.namesOf(requireNonNull(named.get(input)).fields()),
                            "refresh_by",
                            column,
                            input)
                        && isColumn) {
                      byInput
                          .computeIfAbsent(input, unused -> new LinkedHashMap<>())
                          .put(column, own);
                    }
                  });
            });
    findings.require(
        view.refreshBy().values().stream().map(Map::keySet).distinct().count() <= 1,
        "refresh_by",
        "must name the same inputs for each column in refresh_by.");
    boolean isSafe =
        tree == null
            || view.refreshBy().entrySet().stream()
                .allMatch(
                    each ->
                        Field.find(fields, each.getKey())
                            .filter(
                                column ->
                                    RefreshSafety.holds(
                                        requireNonNull(tree), column, each.getValue()))
                            .isPresent());
    return isSafe ? byInput : Map.of();
  }
}
