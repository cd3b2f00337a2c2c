package dev.starloom.source.format.parquet;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.and;
import static dev.starloom.engine.sql.Sql.quote;
import static dev.starloom.source.typing.ParsedRows.FILE_NO;
import static dev.starloom.source.typing.ParsedRows.LINE;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.sql.Query;
import dev.starloom.engine.sql.Relation;
import dev.starloom.source.cluster.ClusterParser;
import dev.starloom.source.format.parquet.ParquetColumn.AsStored;
import dev.starloom.source.format.parquet.ParquetRawRows.SchemaGroup;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.source.value.CellKind;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Parquet files that a cluster decodes: as they are stored if no cell would change, else as text.
 */
final class ClusterParquet {
  /** DuckDB's names for the types of which every reader makes the same. */
  private static final String PLAIN_TYPES =
      "BOOLEAN|TINYINT|SMALLINT|INTEGER|BIGINT|FLOAT|DOUBLE|DECIMAL[(0-9,)]+|DATE|VARCHAR|TIMESTAMP";

  private final ReadContext context;
  private final List<SchemaGroup> groups;
  private final ClusterParser parser;

  ClusterParquet(ReadContext context, List<SchemaGroup> groups, ClusterParser parser) {
    this.context = context;
    this.groups = groups;
    this.parser = parser;
  }

  static Optional<String> whyNot(List<SchemaGroup> groups) {
    return groups.stream()
        .flatMap(group -> group.columns().stream())
        .filter(column -> !column.isAbsent() && !column.stored().matches(PLAIN_TYPES))
        .filter(column -> !(isZoned(column) && ColumnType.isTime(column.wanted())))
        .findFirst()
        .map(column -> "a column is stored as " + column.stored());
  }

  Optional<Relation> inPlace() {
    if (groups.stream()
        .flatMap(group -> group.columns().stream())
        .map(this::asStored)
        .anyMatch(Optional::isEmpty)) {
      return Optional.empty();
    }
    Relation rows =
        select(
            columns -> {
              List<AsStored> stored =
                  columns.stream().map(this::asStored).map(Optional::orElseThrow).toList();
              return IntStream.range(0, stored.size())
                      .mapToObj(
                          i ->
                              stored.get(i).value()
                                  + " as "
                                  + quote(context.columnNames().get(i))
                                  + ", ")
                      .collect(joining())
                  + and(stored.stream().map(AsStored::isValue).toList())
                  + " as __is_value";
            });
    return parser.ofValues(rows, "__is_value");
  }

  private Optional<AsStored> asStored(ParquetColumn column) {
    boolean isUtc = context.clock().zone().normalized().equals(ZoneOffset.UTC);
    ParquetColumn read =
        isZoned(column) && isUtc
            ? new ParquetColumn(column.cell(), "TIMESTAMP", column.wanted())
            : column;
    String isPlainText =
        "coalesce("
            + parser.scanner().matches(column.cell(), "(?:" + ParquetColumn.PLAIN_TEXT + ")?")
            + ", true)";
    return read.asStored(context.source().nulls(), /* clock= */ null)
        .map(
            each ->
                column.stored().equals("VARCHAR") ? new AsStored(each.value(), isPlainText) : each);
  }

  Relation parsed(List<CellKind> kinds) {
    List<String> cells = IntStream.range(0, kinds.size()).mapToObj(i -> "c" + i).toList();
    Relation rows =
        select(
            columns ->
                IntStream.range(0, cells.size())
                    .mapToObj(i -> textOf(columns.get(i), kinds.get(i)) + " as " + cells.get(i))
                    .collect(joining(", ")));
    return parser.parseCells(rows, cells);
  }

  private static String textOf(ParquetColumn column, CellKind kind) {
    if (isZoned(column)) {
      return column.cell() + "::text || 'Z'";
    }
    String text = column.cellAs(kind);
    return column.stored().matches("FLOAT|DOUBLE")
        ? "lower(replace(" + text + ", 'Infinity', 'inf'))"
        : text;
  }

  private Relation select(Function<List<ParquetColumn>, String> list) {
    return new Query(
        groups.stream()
            .map(
                group ->
                    "select %s, %s, %s from %s as r"
                        .formatted(list.apply(group.columns()), FILE_NO, LINE, cellsOf(group)))
            .collect(joining(" union all ")));
  }

  /** The files' columns under the names that {@link ParquetColumn} has for them. */
  private Relation cellsOf(SchemaGroup group) {
    List<Column> stored = new ArrayList<>();
    StringBuilder cells = new StringBuilder();
    for (int at = 0; at < group.names().size(); at++) {
      for (ParquetColumn column : group.columns()) {
        if (column.cell().equals(ParquetColumn.nameAt(at))) {
          String type = isZoned(column) ? "timestamp" : column.stored().replace("VARCHAR", "text");
          stored.add(new Column(group.names().get(at), ColumnType.named(type)));
          cells.append(quote(group.names().get(at)) + " as " + column.cell() + ", ");
        }
      }
    }
    return query(
        "select %1$s%2$s + %3$s as %2$s, %4$s from %5$s as r",
        cells,
        FILE_NO,
        group.firstFileNo(),
        LINE,
        parser.scanner().numberedParquet(group.paths(), stored));
  }

  private static boolean isZoned(ParquetColumn column) {
    return column.stored().equals(ParquetColumn.ZONED);
  }
}
