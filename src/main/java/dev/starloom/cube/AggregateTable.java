package dev.starloom.cube;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Table;
import dev.starloom.project.Cube;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/**
 * A fact's rows grouped by some fields. Its columns are {@code k1...} for the fields and {@code
 * v1...} for the parts, of which the first counts rows.
 *
 * @param fields each field's {@link Field#id}
 * @param parts each part's {@link Part#id}
 */
record AggregateTable(String fact, List<String> fields, List<String> parts, long rows, String name)
    implements RowSource {

  /** Its name follows from its shape, so a reader never finds another shape under a known name. */
  static AggregateTable of(Star star, List<Field> fields, List<Part> parts) {
    List<String> fieldIds = fields.stream().map(Field::id).toList();
    List<String> partIds = parts.stream().map(Part::id).toList();
    return new AggregateTable(
        star.fact(),
        fieldIds,
        partIds,
        0,
        "agg_" + digest(List.of(star.fact(), fieldIds, partIds)));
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
  static RowSource best(
      List<AggregateTable> all, Star star, Collection<Field> fields, List<Part> parts) {
    return all.stream()
        .filter(aggregate -> aggregate.answers(star, fields, parts))
        .min(Comparator.comparingLong(AggregateTable::rows))
        .map(RowSource.class::cast)
        .orElseGet(() -> new StarJoin(star.table()));
  }

  AggregateTable withRows(long count) {
    return new AggregateTable(fact, fields, parts, count, name);
  }

  Table table() {
    return Table.internal(name);
  }

  List<String> keyColumns() {
    return Select.numbered("k", fields.size());
  }

  List<String> columnNames() {
    return Select.both(keyColumns(), Select.numbered("v", parts.size()));
  }

  /** A distinct count is exact only where the counted column is one that is grouped by. */
  private boolean answers(Star star, Collection<Field> wantedFields, List<Part> wantedParts) {
    return star.fact().equals(fact)
        && wantedFields.stream().allMatch(this::has)
        && wantedParts.stream()
            .allMatch(
                part ->
                    part.rollup() == Cube.Rollup.DISTINCT_COUNT
                        ? has(requireNonNull(part.field()))
                        : parts.contains(part.id()));
  }

  private boolean has(Field field) {
    return fields.contains(field.id());
  }

  @Override
  public String column(Field field) {
    return "k" + (fields.indexOf(field.id()) + 1);
  }

  @Override
  public String compute(Part part) {
    return part.rollsUp()
        ? part.combiner() + "(v" + (parts.indexOf(part.id()) + 1) + ")"
        : "count(distinct " + column(requireNonNull(part.field())) + ")";
  }

  @Override
  public String from() {
    return table().toString();
  }

  @Override
  public String describe() {
    String by =
        fields.stream()
            .map(id -> id.replaceAll("_sk>[^.]*\\.", ".").replaceFirst("\"(.*)\" .*", "$1"))
            .collect(joining(", "));
    return String.format(
        Locale.ROOT, "aggregate starloom.%s (%,d rows of %s by %s)", name, rows, fact, by);
  }
}
