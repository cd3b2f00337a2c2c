package dev.starloom.load;

import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Relation;
import dev.starloom.engine.Table;
import dev.starloom.load.ControlLedger.Balance;
import dev.starloom.load.Totals.Total;
import dev.starloom.project.Column;
import dev.starloom.project.Fact;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One table's control totals during a run: where they stood, and what came and went. */
final class ControlTotals {
  private final Flow flow;
  private final Target target;
  private final Totals totals;
  private final Map<String, Balance> opening = new LinkedHashMap<>();
  private final Map<String, BigDecimal> added = new HashMap<>();
  private final Map<String, BigDecimal> removed = new HashMap<>();
  private boolean hasNews;

  /** One total's line in the ledger. */
  record Entry(String total, BigDecimal added, BigDecimal removed, Balance balance) {}

  ControlTotals(Flow flow, Target target, Totals totals) {
    this.flow = flow;
    this.target = target;
    this.totals = totals;
  }

  Table table() {
    return totals.table();
  }

  void startEmpty() {
    totals.all(flow.dialect()).forEach(total -> openAt(total, BigDecimal.ZERO, null));
  }

  private void openAt(Total total, BigDecimal value, @Nullable Long run) {
    opening.put(
        total.name(),
        new Balance(value, Column.namesOf(total.columns()), flow.ledger().methodOf(total), run));
    hasNews = true;
  }

  /**
   * Goes on from the stored balances. A total that has none can only be opened from the table, and
   * says so from then on.
   *
   * @param gaps what the totals lacked before this run changed the table's columns, which they must
   *     still lack afterwards
   */
  void carryOn(Map<String, Balance> stored, Map<String, Balance> gaps) {
    Fill fill = flow.fill(target.name());
    boolean hasOtherLinks =
        !fill.rewrittenAmong(totals.links().stream().map(Link::column).toList()).isEmpty();
    Predicate<Total> goesOn = total -> !(hasOtherLinks && total.name().equals(Totals.REFERENCES));
    List<Total> all = totals.all(flow.dialect());
    for (Total total : all) {
      Balance balance = stored.get(total.name());
      if (balance != null
          && flow.ledger().isBalanceOf(total, balance)
          && goesOn.test(total)
          && !gaps.containsKey(total.name())) {
        opening.put(total.name(), balance);
      }
    }
    // Consent to an edit is none to a difference.
    boolean acceptsStoredRows = fill.mayMix() && !fill.isNeeded();
    if (opening.size() == all.size() && !acceptsStoredRows) {
      return;
    }
    Map<String, BigDecimal> found = totals.ofStored(flow.session(), table());
    Long run =
        requireNonNull(found.get(Totals.ROWS)).signum() == 0 ? null : flow.occasion().runId();
    for (Total total : all) {
      if (!opening.containsKey(total.name())) {
        BigDecimal value = requireNonNull(found.get(total.name()));
        Balance gap = goesOn.test(total) ? gaps.get(total.name()) : null;
        openAt(
            total,
            gap == null ? value : value.add(gap.value()),
            gap == null ? run : gap.openedByRun());
      }
    }
    if (acceptsStoredRows
        && opening.entrySet().stream()
            .anyMatch(each -> each.getValue().value().compareTo(found.get(each.getKey())) != 0)) {
      all.forEach(total -> openAt(total, requireNonNull(found.get(total.name())), run));
      flow.tally(target.name())
          .note("its control totals differed, and start again from the stored rows");
    }
  }

  /** Takes off stored rows that are about to be deleted or overwritten. */
  void remove(Relation stored) {
    post(removed, totals.ofStored(flow.session(), stored));
  }

  /** Adds rows that were read, all of which the table now has. */
  void add(Relation read) {
    post(added, totals.ofRead(flow.session(), read));
  }

  /** Adds what a merge made of the rows that were read. */
  void add(Relation read, Merged merged) {
    Relation written = merged.written();
    if (coversTable(merged)) {
      startAgainFrom(read);
    } else if (merged.inserted() + merged.updated() > 0) {
      post(
          added,
          written == null
              ? totals.ofRead(flow.session(), read)
              : totals.ofStored(flow.session(), written));
    }
  }

  /** Whether a read that was asked to be whole holds every row of the table, as it is stored. */
  private boolean coversTable(Merged merged) {
    Fill fill = flow.fill(target.name());
    long read = merged.inserted() + merged.updated() + merged.unchanged();
    long before = requireNonNull(opening.get(Totals.ROWS)).value().longValue();
    String source = target instanceof FactTarget fact ? fact.shape().from().name() : target.name();
    boolean isPartlyWritten =
        target instanceof FactTarget fact
            && fact.fact().style() == Fact.Style.APPEND
            && fill.reason() != Fill.Reason.REBUILD
            && merged.updated() + merged.ignored() > 0;
    return before > 0
        && !isPartlyWritten
        && (fill.isNeeded() || (flow.ledger().isPassing(source) && read >= before))
        && flow.arrival(source).filter(Arrival::holdsHistory).isPresent()
        && flow.session().count(table()) == read;
  }

  private void startAgainFrom(Relation read) {
    added.clear();
    opening.forEach((total, balance) -> removed.put(total, balance.value()));
    opening.replaceAll((total, old) -> new Balance(old.value(), old.columns(), old.method(), null));
    add(read);
    hasNews = true;
  }

  private void post(Map<String, BigDecimal> side, Map<String, BigDecimal> amounts) {
    amounts.forEach((total, amount) -> side.merge(total, amount, BigDecimal::add));
    hasNews |= requireNonNull(amounts.get(Totals.ROWS)).signum() != 0;
  }

  /** None if this run changed nothing. */
  List<Entry> entries() {
    return opening.entrySet().stream()
        .filter(unused -> hasNews)
        .map(
            each -> {
              Balance old = each.getValue();
              BigDecimal plus = added.getOrDefault(each.getKey(), BigDecimal.ZERO);
              BigDecimal minus = removed.getOrDefault(each.getKey(), BigDecimal.ZERO);
              return new Entry(each.getKey(), plus, minus, old.plus(plus.subtract(minus)));
            })
        .toList();
  }
}
