package dev.starloom.run.diff;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Row;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.TableDescription;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Fact;
import dev.starloom.run.diff.TableDiff.MeasureTotal;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The number of some rows, and the sums of their measures. */
record MeasureSums(long rows, Map<String, Number> sums) {
  static final MeasureSums NONE = new MeasureSums(0, Map.of());

  /** A sum of doubles has noise beyond this, which depends on the order of the rows. */
  private static final MathContext SURE_DIGITS = new MathContext(12);

  static List<String> measuresOf(Definition definition, TableDescription table) {
    Fact fact = definition.facts().get(table.name());
    if (fact == null) {
      return List.of();
    }
    Set<String> measures = new HashSet<>(fact.measureColumns());
    measures.addAll(fact.aggregates().keySet());
    fact.milestones().values().forEach(milestone -> measures.addAll(milestone.measures().keySet()));
    return Column.namesOf(numbersAmong(table.columns(), measures));
  }

  private static List<Column> numbersAmong(List<Column> columns, Set<String> names) {
    return columns.stream()
        .filter(column -> names.contains(column.name()) && ColumnType.isNumber(column.type()))
        .toList();
  }

  /** It leaves out the measures that are no numbers among these columns. */
  static MeasureSums of(
      Session session, Relation rows, List<Column> columns, List<String> measures) {
    List<Column> summed = numbersAmong(columns, Set.copyOf(measures));
    Row found =
        session.onlyRow(
            query(
                "select count(*)%s from %s as q",
                summed.stream()
                    .map(each -> ", " + session.dialect().sum(quote(each.name()), each.type()))
                    .collect(joining()),
                rows));
    Map<String, Number> sums = new HashMap<>();
    for (int i = 0; i < summed.size(); i++) {
      sums.put(summed.get(i).name(), found.get(i + 1) instanceof Number sum ? sum : 0);
    }
    return new MeasureSums(found.number(0), sums);
  }

  MeasureSums plus(MeasureSums other, int times) {
    Map<String, Number> both = new HashMap<>(sums);
    other.sums.forEach((name, sum) -> both.put(name, plus(sums.getOrDefault(name, 0), sum, times)));
    return new MeasureSums(rows + times * other.rows, both);
  }

  private static Number plus(Number one, Number other, int times) {
    if (one instanceof Double || other instanceof Double) {
      return one.doubleValue() + times * other.doubleValue();
    }
    return exact(one).add(exact(other).multiply(BigDecimal.valueOf(times)));
  }

  private static BigDecimal exact(Number number) {
    return new BigDecimal(number.toString());
  }

  /** These sums, beside those from before. */
  MeasureTotal since(MeasureSums earlier, String measure) {
    Number after = rounded(sums.getOrDefault(measure, 0));
    Number before = earlier.sums.get(measure);
    if (before == null) {
      return new MeasureTotal(measure, null, Sql.text(after), null);
    }
    return new MeasureTotal(
        measure,
        Sql.text(rounded(before)),
        Sql.text(after),
        Sql.text(plus(after, rounded(before), -1)));
  }

  private static Number rounded(Number sum) {
    return sum instanceof Double inexact && Double.isFinite(inexact)
        ? BigDecimal.valueOf(inexact).round(SURE_DIGITS).stripTrailingZeros()
        : sum;
  }
}
