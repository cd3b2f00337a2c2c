package dev.starloom.load.audit;

import static dev.starloom.engine.sql.Query.query;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Row;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Relation;
import dev.starloom.error.Words;
import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.ModelInput;
import dev.starloom.load.view.ViewTarget;
import dev.starloom.project.scalar.Tolerance;
import dev.starloom.project.spec.TableCheck;
import dev.starloom.type.Column;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * One of the project's checks on whole tables, with its queries over the stored tables.
 *
 * @param reads the sources, views and tables that it names, in load order
 */
public record BoundCheck(TableCheck settings, List<Target> reads) {
  private static final int ROWS_SHOWN = 3;
  private static final int LONGEST_ROW = 300;
  private static final Tolerance OF_DOUBLES =
      new Tolerance(BigDecimal.valueOf(Audit.DOUBLE_TOLERANCE * 100), /* isPercent= */ true);

  /** What is wrong, if the check does not hold. */
  public Optional<String> faultIn(Session session) {
    String noRows = settings.noRows();
    return (noRows == null ? differenceIn(session) : rowsIn(session, overStored(noRows)))
        .map(fault -> "Check " + settings.name() + " " + fault + ".");
  }

  /** As in a view, a dimension's name means all of its rows. */
  private Relation overStored(String sql) {
    Map<String, Relation> inputs = new LinkedHashMap<>();
    for (Target target : reads) {
      ModelInput input = target.asInput();
      inputs.put(
          input.name(),
          Relations.project(requireNonNull(input.table()), Field.namesOf(input.fields())));
    }
    return ViewTarget.queryOver(sql, inputs);
  }

  private static Optional<String> rowsIn(Session session, Relation query) {
    long count = session.count(query);
    if (count == 0) {
      return Optional.empty();
    }
    List<String> columns = Column.namesOf(session.describe(query));
    return Optional.of(
        session.rows(query("select * from %s as q limit %s", query, ROWS_SHOWN)).stream()
            .map(row -> Words.abbreviate(row.describe(columns), LONGEST_ROW))
            .collect(joining("; ", "finds " + Words.count(count, "row") + ", such as ", "")));
  }

  private Optional<String> differenceIn(Session session) {
    List<BigDecimal> totals = new ArrayList<>();
    Tolerance noise = Tolerance.NONE;
    for (Map.Entry<String, String> side : settings.queries().entrySet()) {
      List<Row> rows =
          session.rows(query("select * from %s as q limit 2", overStored(side.getValue())));
      if (rows.size() > 1) {
        return Optional.of("needs one number from " + side.getKey() + ", which gives several rows");
      }
      // The sum of no rows is NULL.
      Object value = rows.isEmpty() ? null : rows.get(0).get(0);
      if (value instanceof Double || value instanceof Float) {
        if (!Double.isFinite(((Number) value).doubleValue())) {
          return Optional.of("finds that " + side.getKey() + " is " + value);
        }
        noise = OF_DOUBLES;
      }
      totals.add(value == null ? BigDecimal.ZERO : new BigDecimal(value.toString()));
    }
    BigDecimal found = totals.get(0);
    BigDecimal expected = totals.get(1);
    return noise.allows(found, expected)
            || Objects.requireNonNullElse(settings.tolerance(), Tolerance.NONE)
                .allows(found, expected)
        ? Optional.empty()
        : Optional.of(
            "finds a total of %s, where %s is expected: they differ by %s"
                .formatted(
                    found.toPlainString(),
                    expected.toPlainString(),
                    found.subtract(expected).abs().toPlainString()));
  }

  /** Its line in {@code starloom check}. */
  public Audit.Finding audit(Session session) {
    Optional<String> fault = faultIn(session);
    Audit.Result broken = settings.onlyWarns() ? Audit.Result.WARNING : Audit.Result.FAILED;
    return new Audit.Finding(
        reads.stream().map(Target::name).collect(joining(", ")),
        settings.stepName(),
        fault.isPresent() ? broken : Audit.Result.OK,
        fault.orElse(""));
  }
}
