package dev.starloom.load;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.names;

import dev.starloom.engine.Relation;
import dev.starloom.engine.Row;
import dev.starloom.engine.Session;
import dev.starloom.project.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Tests what is stored: against the warehouse's own rules, and against what its sources hold now.
 */
public final class Audit {
  /** Sums of doubles depend on the order of adding. */
  static final double DOUBLE_TOLERANCE = 1e-9;

  private final Session session;
  private final List<Finding> findings = new ArrayList<>();

  /** The outcome of one test of one table. */
  public record Finding(String table, String test, boolean passed, String detail) {}

  private Audit(Session session) {
    this.session = session;
  }

  /** Audits targets, given in load order, without changing them. */
  public static List<Finding> of(Flow flow, List<Target> targets) {
    Audit audit = new Audit(flow.session());
    for (Target target : targets) {
      new Integrity(flow.dialect(), audit, target).test();
      new Reconciliation(flow, audit).test(target);
    }
    return List.copyOf(audit.findings);
  }

  void add(Finding finding) {
    findings.add(finding);
  }

  void expectNone(String table, String test, Relation faults, List<String> shown) {
    Optional<Row> fault =
        session.first(query("select %s, count(*) over () from %s as f", names(shown), faults));
    findings.add(
        new Finding(
            table,
            test,
            fault.isEmpty(),
            fault
                .map(
                    row ->
                        Words.count(row.number(shown.size()), "fault")
                            + ", such as "
                            + row.describe(shown))
                .orElse("")));
  }
}
