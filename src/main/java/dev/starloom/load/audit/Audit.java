package dev.starloom.load.audit;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.names;

import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Relation;
import dev.starloom.error.Words;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Target;
import dev.starloom.load.totals.ControlLedger;
import java.util.ArrayList;
import java.util.List;

/**
 * Tests what is stored: against the warehouse's own rules, against what its sources hold now, and
 * against its records of what they held.
 */
public final class Audit {
  /** Sums of doubles depend on the order of adding. */
  static final double DOUBLE_TOLERANCE = 1e-9;

  private final Session session;
  private final List<Finding> findings = new ArrayList<>();

  /** How a test ended. */
  public enum Result {
    OK("ok"),
    FAILED("FAILED"),
    /** A check of the project's does not hold, and asks for no more than a warning. */
    WARNING("warning"),
    /** There is nothing to hold the rows against, which is no pass. */
    NOT_COMPARED("not compared");

    private final String label;

    Result(String label) {
      this.label = label;
    }

    @Override
    public String toString() {
      return label;
    }
  }

  /** The outcome of one test of one table. */
  public record Finding(String table, String test, Result result, String detail) {}

  private Audit(Session session) {
    this.session = session;
  }

  /** Audits targets, given in load order, without changing them. */
  public static List<Finding> of(LoadContext context, ControlLedger ledger, List<Target> targets) {
    Audit audit = new Audit(context.session());
    for (Target target : targets) {
      new IntegrityChecks(context.dialect(), audit, target).test();
      new Reconciliation(
              context, audit, target, new LoadRecordChecks(context, ledger, audit, target).test())
          .test();
    }
    return List.copyOf(audit.findings);
  }

  void add(String table, String test, Result result, String detail) {
    findings.add(new Finding(table, test, result, detail));
  }

  void expectSame(String table, String test, RowComparison comparison) {
    if (comparison.agrees()) {
      add(table, test, Result.OK, Words.count(comparison.stored(), "row"));
    } else {
      add(table, test, Result.FAILED, comparison.describe());
    }
  }

  void expectNone(String table, String test, Relation faults, List<String> shown) {
    session
        .first(query("select %s, count(*) over () from %s as f", names(shown), faults))
        .map(
            row ->
                Words.count(row.number(shown.size()), "fault") + ", such as " + row.describe(shown))
        .ifPresentOrElse(
            fault -> add(table, test, Result.FAILED, fault), () -> add(table, test, Result.OK, ""));
  }
}
