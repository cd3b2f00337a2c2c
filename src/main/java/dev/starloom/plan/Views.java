package dev.starloom.plan;

import static dev.starloom.engine.Sql.quote;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Relation;
import dev.starloom.load.Field;
import dev.starloom.load.Input;
import dev.starloom.load.ViewTarget;
import dev.starloom.project.Column;
import dev.starloom.project.Findings;
import dev.starloom.project.View;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Resolves a view: its columns from the engine, and its {@code refresh_by}. */
record Views(Resolver resolver, View view) {
  Optional<ViewTarget> resolve(String sql, List<String> inputNames) {
    List<Input> inputs = inputNames.stream().map(name -> resolver.target(name).asInput()).toList();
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
                  view.name(), sql, inputs, fields, refreshBy(inputs, fields), storedAs);
            });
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

  /** Turns the setting inside out: by input first, then by the view's column. */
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
    return byInput;
  }
}
