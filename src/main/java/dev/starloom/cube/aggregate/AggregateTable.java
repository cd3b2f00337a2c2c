package dev.starloom.cube.aggregate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.starloom.cube.model.BridgeCrossing;
import dev.starloom.cube.model.CubeField;
import dev.starloom.cube.model.MeasureGroup;
import dev.starloom.cube.model.PartialAggregate;
import dev.starloom.cube.sql.BridgeRows;
import dev.starloom.cube.sql.RowSource;
import dev.starloom.cube.sql.SelectSql;
import dev.starloom.cube.sql.StarJoin;
import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.Table;
import dev.starloom.project.spec.Cube;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A fact's rows grouped by some fields. Its columns are {@code k1...} for the fields and {@code
 * v1...} for the partial aggregates, of which the first counts rows. A group may have several rows,
 * since a load appends to it. A {@link BitmapTable}, a {@link ValueDictionary} and a {@link
 * BalanceTable} are stored in the same form, with other values.
 *
 * @param fields each field's {@link CubeField#id}
 * @param partials each partial aggregate's {@link PartialAggregate#id}
 */
public record AggregateTable(
    String fact, List<String> fields, List<String> partials, long rows, String name)
    implements RowSource {

  /** Its name follows from its shape, so a reader never finds another shape under a known name. */
  static AggregateTable of(
      MeasureGroup measureGroup, List<CubeField> fields, List<String> partIds) {
    List<String> fieldIds = fields.stream().map(CubeField::id).toList();

    return new AggregateTable(
        measureGroup.fact(),
        fieldIds,
        partIds,
        0,
        "agg_" + digest(List.of(measureGroup.fact(), fieldIds, partIds)));
  }

  static String digest(Object description) {
    try {
      byte[] text = description.toString().getBytes(StandardCharsets.UTF_8);
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text), 0, 8);
    } catch (NoSuchAlgorithmException e) {
      throw new LinkageError("Every Java has SHA-256", e);
    }
  }

  /** The smallest of the aggregates that gives the exact answer, or else the fact. */
  public static RowSource smallestSource(
      Dialect dialect,
      List<AggregateTable> all,
      MeasureGroup measureGroup,
      Collection<CubeField> fields,
      List<PartialAggregate> partials) {
    if (partials.size() == 1 && partials.get(0).balance() != null) {
      return BalanceTable.smallestSource(all, measureGroup, fields, partials.get(0));
    }
    List<CubeField> wanted = List.copyOf(fields);
    for (AggregateTable each :
        all.stream().sorted(Comparator.comparingLong(AggregateTable::rows)).toList()) {
      Map<BridgeCrossing, BridgeRows> ways = BridgedAggregate.ways(each, all, measureGroup, wanted);
      List<CubeField> stored = BridgedAggregate.storedFields(wanted, ways);
      if (each.canAnswer(measureGroup, stored, partials)) {
        RowSource rows = TreeJoin.ifNeeded(each, stored);
        RowSource found = each.countsRows() ? rows : new BitmapTable(each, rows, dialect);
        return ways.isEmpty() ? found : new BridgedAggregate(found, ways);
      }
    }
    return StarJoin.ofFact(measureGroup);
  }

  /** Whether it is an ordinary aggregate. */
  boolean countsRows() {
    return partials.get(0).equals(PartialAggregate.ROWS.id());
  }

  AggregateTable withRows(long count) {
    return new AggregateTable(fact, fields, partials, count, name);
  }

  public Table table() {
    return Table.internal(name);
  }

  List<String> keyColumns() {
    return SelectSql.numbered("k", fields.size());
  }

  List<String> columnNames() {
    return SelectSql.concat(keyColumns(), SelectSql.numbered("v", partials.size()));
  }

  /** Without bitmaps, a distinct count is exact only if the counted column is grouped by. */
  private boolean canAnswer(
      MeasureGroup measureGroup,
      Collection<CubeField> wantedFields,
      List<PartialAggregate> wantedPartials) {
    if (!measureGroup.fact().equals(fact) || !wantedFields.stream().allMatch(this::has)) {
      return false;
    }
    if (!countsRows()) {
      return wantedPartials.size() == 1
          && partials.equals(BitmapTable.columnsFor(wantedPartials.get(0)));
    }
    return wantedPartials.stream()
        .allMatch(
            partial ->
                partial.rollup() == Cube.Rollup.DISTINCT_COUNT
                    ? has(requireNonNull(partial.field()))
                        && partials.contains(partial.rowCount().id())
                    : partials.contains(partial.id()));
  }

  boolean has(CubeField field) {
    return fields.contains(field.beforeTree().id());
  }

  @Override
  public String column(CubeField field) {
    return "k" + (fields.indexOf(field.id()) + 1);
  }

  @Override
  public String aggregateSql(PartialAggregate partial) {
    if (partial.isAdditive()) {
      return partial.rollupFunction() + "(" + valueOf(partial) + ")";
    }
    String counted = column(requireNonNull(partial.field()));
    return partial.where() == null
        ? "count(distinct " + counted + ")"
        : "count(distinct case when %s > 0 then %s end)"
            .formatted(valueOf(partial.rowCount()), counted);
  }

  private String valueOf(PartialAggregate partial) {
    return "v" + (partials.indexOf(partial.id()) + 1);
  }

  @Override
  public String from() {
    return table().toString();
  }

  @Override
  public String describe() {
    String by =
        fields.stream()
            .map(id -> id.replaceFirst("_sk>starloom\\..*", "'s member set"))
            .map(id -> id.replaceAll("_sk>[^.]*\\.", ".").replaceFirst("\"(.*)\" .*", "$1"))
            .collect(joining(", "));
    return String.format(
        Locale.ROOT, "aggregate starloom.%s (%,d rows of %s by %s)", name, rows, fact, by);
  }
}
