package dev.starloom.projecttest;

import dev.starloom.project.spec.Source;
import dev.starloom.project.yaml.YamlValue;
import dev.starloom.type.ColumnType;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The columns of a source that leaves them to its database, which a test may not ask. */
final class GuessedColumns {
  private static final String WHOLE = "-?(0|[1-9]\\d{0,17})";
  private static final String DAY = "\\d{4}-\\d\\d-\\d\\d";
  private static final int WHOLE_DIGITS = 18;

  private GuessedColumns() {}

  /** Those that its settings or the rows name, with the source's {@code types} or their values'. */
  static Map<String, ColumnType> of(Source source, List<Map<String, YamlValue>> rows) {
    Map<String, List<String>> values = new LinkedHashMap<>();
    source.key().forEach(column -> values.put(column, new ArrayList<>()));
    for (Map<String, YamlValue> row : rows) {
      row.forEach(
          (column, value) -> {
            List<String> seen = values.computeIfAbsent(column, unused -> new ArrayList<>());
            Stream.ofNullable(value.text()).forEach(seen::add);
          });
    }
    Map<String, ColumnType> columns = new LinkedHashMap<>();
    values.forEach((column, texts) -> columns.put(column, typeOf(texts)));
    Stream.concat(Stream.ofNullable(source.cursor()), Stream.ofNullable(source.changedAt()))
        .filter(column -> values.getOrDefault(column, List.of()).isEmpty())
        .forEach(column -> columns.put(column, ColumnType.TIMESTAMP));
    columns.putAll(source.types());
    return columns;
  }

  private static ColumnType typeOf(List<String> texts) {
    if (allMatch(texts, WHOLE)) {
      return ColumnType.BIGINT;
    }
    if (allMatch(texts, WHOLE + "(\\.\\d{1,18})?")) {
      int scale = texts.stream().mapToInt(text -> new BigDecimal(text).scale()).max().orElseThrow();
      return new ColumnType.Decimal(WHOLE_DIGITS + scale, scale);
    }
    if (allMatch(texts, DAY)) {
      return ColumnType.DATE;
    }
    if (allMatch(texts, DAY + "([ T]\\d\\d:\\d\\d.*)?")) {
      return ColumnType.TIMESTAMP;
    }
    return allMatch(texts, "true|false") ? ColumnType.BOOLEAN : ColumnType.TEXT;
  }

  private static boolean allMatch(List<String> texts, String pattern) {
    return !texts.isEmpty() && texts.stream().allMatch(text -> text.matches(pattern));
  }
}
