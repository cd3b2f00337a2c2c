package dev.starloom.run.erase;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.literal;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.erase.ErasedKey;
import dev.starloom.load.lineage.ColumnGraph;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.source.typing.RejectReasons;
import dev.starloom.type.Column;
import dev.starloom.type.TypedInput;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Removes the text of rejects that are, or may be, an erased person's.
 *
 * @param source whose keys are erased
 * @param reader whose rejects they are: that source, or another of the same rows, since a reject
 *     has its whole line
 */
public record RejectErasure(SourceTarget source, SourceTarget reader, Mentions mentions) {
  public static final List<String> COLUMNS = List.of("reason", "raw", "cells");

  private static final String DIGEST = "md5(concat_ws('|', reason, raw, cells))";
  private static final String REASON =
      "the row may be that of an erased key, so its text is not kept";

  /**
   * Erases from those of a table's rejects that meet a condition, and gives their number.
   *
   * @param values is given each personal value of the rejects whose key is an erased one
   */
  public long apply(Session session, Table rejects, String condition, Consumer<String> values) {
    ObjectMapper json = new ObjectMapper();
    List<String> found = new ArrayList<>();
    session.stream(
        query(
            "select %s, reason, coalesce(raw, ''), coalesce(cells, '{}') from %s where %s and reason <> %s",
            DIGEST, rejects, condition, literal(REASON)),
        row -> {
          JsonNode cells = parse(json, row.text(3));
          boolean hasKey = mentions.isKey(keyIn(cells));
          if (hasKey || (!tellsKey(row.text(1)) && mentions.isIn(row.text(2)))) {
            found.add(row.text(0));
          }
          if (hasKey) {
            source.source().personal().stream()
                .map(cells::path)
                .filter(JsonNode::isTextual)
                .forEach(cell -> values.accept(cell.asText().toLowerCase(Locale.ROOT)));
          }
        });
    if (!found.isEmpty()) {
      session.execute(
          withoutText(
              reader,
              rejects,
              REASON,
              condition
                  + " and "
                  + DIGEST
                  + found.stream()
                      .distinct()
                      .map(Sql::literal)
                      .collect(joining(", ", " in (", ")"))));
    }
    return found.size();
  }

  /** Whether the cells of a reject with this reason have the erased source's key for certain. */
  private boolean tellsKey(String reason) {
    return reader.columnNames().containsAll(source.source().key())
        && !reader.source().key().isEmpty()
        && RejectReasons.knowsKey(reason, reader.source());
  }

  /** A graph's sources that have the same rows as this one, itself too. */
  public static List<SourceTarget> readersOf(SourceTarget source, ColumnGraph graph) {
    return graph.targets().stream()
        .filter(SourceTarget.class::isInstance)
        .map(SourceTarget.class::cast)
        .filter(other -> other.source().sharesRowsWith(source.source()))
        .toList();
  }

  /** Gives the rejects that meet a condition this reason, and no other text. */
  static Statement.Update withoutText(
      SourceTarget source, Table rejects, String reason, String condition) {
    ObjectNode blank = JsonNodeFactory.instance.objectNode();
    source.columnNames().forEach(blank::putNull);
    return new Statement.Update(
        rejects,
        new TreeMap<>(Map.of("reason", literal(reason), "raw", "''", "cells", literal(blank))),
        null,
        condition);
  }

  private List<String> keyIn(JsonNode cells) {
    return Column.pick(source.columns(), source.source().key()).stream()
        .map(
            column ->
                TypedInput.parse(cells.path(column.name()).asText().strip(), column.type())
                    .map(ErasedKey::textOf)
                    .orElse(""))
        .toList();
  }

  private static JsonNode parse(ObjectMapper json, String cells) {
    try {
      return json.readTree(cells);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
