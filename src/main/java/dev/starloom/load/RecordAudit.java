package dev.starloom.load;

import static dev.starloom.engine.Sql.noneNull;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Relation;
import dev.starloom.load.Audit.Result;
import dev.starloom.load.ControlLedger.Balance;
import dev.starloom.load.Totals.Total;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Holds a table against what runs recorded of the rows that they read, which needs no source. */
record RecordAudit(Flow flow, Audit audit, Target target) {
  /** Tests it, and gives the reason why the records do not speak for every row, if they do not. */
  Optional<String> test() {
    if (target instanceof Tracked tracked) {
      testVersions(tracked);
      return Optional.empty();
    }
    Totals totals = flow.ledger().totalsOf(flow, target).orElse(null);
    return totals == null ? Optional.of("no control totals are kept of it") : testTotals(totals);
  }

  private void testVersions(Tracked tracked) {
    List<Field> fields =
        Field.pick(
            tracked.fields(),
            Relations.minus(Field.namesOf(tracked.fields()), tracked.stamps(flow, "0").keySet()));
    Relation stored =
        Relations.where(
            tracked.table(), tracked.isReal("r") + " and " + noneNull("r", tracked.keyNames()));
    audit.expectSame(
        target.name(),
        "versions agree with the changes read",
        Comparison.of(
            flow.session(),
            new Comparison.Sides(
                new Splice(flow, tracked).versionsOf(tracked.evidence()),
                stored,
                Field.columnsOf(fields),
                Relations.plus(tracked.keyNames(), Versions.VALID_FROM))));
  }

  private Optional<String> testTotals(Totals totals) {
    Map<String, Balance> balances = flow.ledger().balancesOf(target.name());
    if (balances.isEmpty()) {
      return Optional.of("they were loaded before control totals were kept");
    }
    Map<String, BigDecimal> found = totals.ofStored(flow.session(), totals.table());
    List<String> agreeing = new ArrayList<>();
    List<String> differences = new ArrayList<>();
    Optional<String> doubt = Optional.empty();
    for (Total total : totals.all(flow.dialect())) {
      String name = total.name();
      boolean isChecksum = Totals.isChecksum(name);
      Balance balance = balances.get(name);
      BigDecimal value = requireNonNull(found.get(name));
      if (balance == null || !flow.ledger().isBalanceOf(total, balance)) {
        doubt = Optional.of("its " + name + " was kept by another engine or version");
        continue;
      }
      if (value.compareTo(balance.value()) == 0) {
        agreeing.add(isChecksum ? name : name + " " + value.toPlainString());
      } else {
        differences.add(
            isChecksum
                ? name + " differs"
                : name
                    + ": "
                    + value.toPlainString()
                    + " stored, but "
                    + balance.value().toPlainString()
                    + " read");
      }
      if (isChecksum && balance.openedByRun() != null) {
        doubt =
            Optional.of(
                "its control totals took the rows from before run "
                    + balance.openedByRun()
                    + " as they were stored");
      }
    }
    audit.add(
        target.name(),
        "agrees with its control totals",
        differences.isEmpty() ? Result.OK : Result.FAILED,
        differences.isEmpty() ? String.join(", ", agreeing) : String.join("; ", differences));
    return doubt;
  }
}
