package dev.starloom.load.totals;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.literal;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.DimensionReference;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.fact.FactTarget;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.schema.ModelInput;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.load.vault.HashKeys;
import dev.starloom.load.vault.HubOrLink;
import dev.starloom.project.spec.Fact;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import dev.starloom.type.Digest;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stored control totals of the tables whose inputs cannot give every row again. A run carries
 * them forward from the rows that it reads and replaces, so that they can be held against the table
 * when those inputs are gone.
 */
public final class ControlLedger {
  public static final Table TABLE = Table.internal("control_totals");
  private static final List<String> COLUMNS =
      List.of(
          "run_id",
          "table_name",
          "total",
          "added",
          "removed",
          "balance",
          "opened_by_run",
          "covers",
          "method");
  private static final String SEPARATOR = "\n";

  private final Session session;
  private final Relation entries;
  private final Set<String> transientSources = new HashSet<>();
  private final Map<String, RunningTotals> open = new TreeMap<>();
  private @Nullable Map<String, Map<String, Balance>> balances;
  private @Nullable String hashSample;

  /**
   * Where one total stands.
   *
   * @param method a fingerprint of how it is computed; under another, the value says nothing
   * @param openedByRun the run that took it from stored rows, if it does not come from rows read
   */
  public record Balance(
      BigDecimal value, List<String> columns, String method, @Nullable Long openedByRun) {
    Balance plus(BigDecimal amount) {
      return new Balance(value.add(amount), columns, method, openedByRun);
    }
  }

  /** A ledger of these rows of {@link #TABLE}, which an older warehouse may not have. */
  public ControlLedger(Session session, Relation entries) {
    this.session = session;
    this.entries = entries;
  }

  /** Each table's entries of the last run that changed it. */
  public static Relation latestOf(Relation entries) {
    return query(
        "select * from (select *, max(run_id) over (partition by table_name) as __last from %s as e) as e where run_id = __last",
        entries);
  }

  /** The counts and sums among some entries, for people to read. */
  public static Relation listing(Relation entries) {
    return query(
        "select table_name, run_id, total, added, removed, balance, opened_by_run from %s as e where total not like %s order by table_name, run_id desc, total",
        entries, literal(TotalsDefinition.CHECKSUM + "%"));
  }

  /** How a target is totalled, if it needs to be. Targets must be asked about in load order. */
  public Optional<TotalsDefinition> totalsOf(LoadContext context, Target target) {
    if (target instanceof SourceTarget source
        && (source.source().isDelta() || source.source().isDated())) {
      transientSources.add(source.name());
      return Optional.of(
              new TotalsDefinition(
                  source.stageTable(), source.columns(), source.source().key(), List.of()))
          .filter(unused -> source.isStaged());
    }
    if (target instanceof FactTarget fact
        && fact.snapshot() == null
        && outlivesInput(context, fact)) {
      return Optional.of(
          new TotalsDefinition(
              fact.table(), Field.columnsOf(fact.values()), fact.fact().key(), fact.references()));
    }
    return target instanceof HubOrLink hubOrLink
        ? Optional.of(
            new TotalsDefinition(
                hubOrLink.table(),
                Field.columnsOf(hubOrLink.fields()),
                hubOrLink.layout().key(),
                List.of()))
        : Optional.empty();
  }

  /** Whether a source gives each of its rows or changes only for a while. */
  boolean isTransient(String source) {
    return transientSources.contains(source);
  }

  private boolean outlivesInput(LoadContext context, FactTarget fact) {
    ModelInput from = fact.transform().from();
    return fact.fact().style() == Fact.Style.APPEND
        || context.table(fact.name()).state().outlivesInput()
        || (isTransient(from.name())
            && (from.table() == null || context.source(from.name()).isNewlyStaged()));
  }

  /** Takes up a target's totals for this run, across the statements that change its tables. */
  public void open(
      LoadContext context, Target target, @Nullable String formerName, List<Statement> migration) {
    String name = target.name();
    String storedName = Objects.requireNonNullElse(formerName, name);
    Map<String, Balance> stored = balancesOf(storedName);
    TotalsDefinition totals = totalsOf(context, target).orElse(null);
    if (totals == null ? !stored.isEmpty() : formerName != null) {
      forget(name);
    }
    if (formerName != null && !stored.isEmpty() && totals != null) {
      session.execute(
          new Statement.Update(
              TABLE,
              Map.of("table_name", literal(name)),
              null,
              "table_name = " + literal(formerName)));
    }
    Runnable migrate = () -> migration.forEach(session::execute);
    if (totals == null) {
      migrate.run();
      return;
    }
    RunningTotals running = new RunningTotals(this, context, target, totals);
    open.put(name, running);
    context.table(name).keepControlTotals(running);
    if (context.table(name).backfill().newParts().contains(Layout.Part.MAIN)) {
      migrate.run();
      running.startEmpty();
    } else if (migration.isEmpty()) {
      running.resumeFrom(stored, Map.of());
    } else {
      Map<String, Balance> gaps =
          gapsIn(new Table(totals.table().schema(), storedName), totals.references(), stored);
      migrate.run();
      running.resumeFrom(stored, gaps);
    }
  }

  public void forget(String table) {
    session.execute(new Statement.Delete(TABLE, "table_name = " + literal(table)));
  }

  /**
   * Leaves only the latest balances of the totals over any of these columns, since the difference
   * between two may be one person's value.
   */
  public void forgetMovements(String table, List<String> columns) {
    String isOwn = "table_name = " + literal(table);
    String covers =
        Sql.or(
            columns.stream()
                .map(
                    column ->
                        "position(%s in %s || covers || %2$s) > 0"
                            .formatted(literal(SEPARATOR + column + SEPARATOR), literal(SEPARATOR)))
                .toList());
    long last =
        session
            .rows(query("select coalesce(max(run_id), 0) from %s where %s", TABLE, isOwn))
            .get(0)
            .number(0);
    String affected = "%s and (%s)".formatted(isOwn, covers);
    session.execute(new Statement.Delete(TABLE, affected + " and run_id < " + last));
    session.execute(
        new Statement.Update(
            TABLE, Map.of("added", "balance", "removed", literal("0")), null, affected));
  }

  /** What a table's totals lack of their balances, under the columns that it has so far. */
  private Map<String, Balance> gapsIn(
      Table table, List<DimensionReference> references, Map<String, Balance> stored) {
    Map<String, Balance> gaps = new HashMap<>();
    Balance checksum = stored.get(TotalsDefinition.CHECKSUM);
    if (checksum == null) {
      return gaps;
    }
    List<Column> present = session.describe(query("select * from %s", table));
    TotalsDefinition former =
        new TotalsDefinition(
            table,
            present.stream().filter(column -> checksum.columns().contains(column.name())).toList(),
            Stream.ofNullable(stored.get(TotalsDefinition.REFERENCES))
                .flatMap(each -> each.columns().stream())
                .toList(),
            references.stream()
                .filter(reference -> Column.find(present, reference.column()).isPresent())
                .toList());
    Map<String, BigDecimal> found = former.ofStored(session, table);
    for (TotalsDefinition.Total total : former.all(session.dialect())) {
      Balance balance = stored.get(total.name());
      if (balance != null && isBalanceOf(total, balance)) {
        gaps.put(total.name(), balance.plus(requireNonNull(found.get(total.name())).negate()));
      }
    }
    return gaps;
  }

  /** Whether a stored balance was computed as the total now is. */
  public boolean isBalanceOf(TotalsDefinition.Total total, Balance balance) {
    return balance.method().equals(methodOf(total));
  }

  /** Stores the totals that changed. Comes after every step, since a link adds to its hubs. */
  public void close(long runId) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    open.forEach(
        (table, running) -> {
          for (RunningTotals.LedgerLine entry : running.ledgerLines()) {
            Balance balance = entry.balance();
            rows.add(
                Arrays.asList(
                    runId,
                    table,
                    entry.total(),
                    entry.added().toPlainString(),
                    entry.removed().toPlainString(),
                    balance.value().toPlainString(),
                    balance.openedByRun(),
                    String.join(SEPARATOR, balance.columns()),
                    balance.method()));
          }
        });
    session.insertValues(TABLE, COLUMNS, rows);
  }

  /** A table's totals as the last run that changed them left them. */
  public Map<String, Balance> balancesOf(String table) {
    if (balances == null) {
      Map<String, Map<String, Balance>> read = new HashMap<>();
      session.stream(
          Relations.project(latestOf(entries), COLUMNS),
          row ->
              read.computeIfAbsent(row.text(1), unused -> new HashMap<>())
                  .put(
                      row.text(2),
                      new Balance(
                          new BigDecimal(row.text(5)),
                          List.of(row.text(7).split(SEPARATOR, -1)),
                          row.text(8),
                          row.get(6) == null ? null : row.number(6))));
      balances = read;
    }
    return balances.getOrDefault(table, Map.of());
  }

  /** A checksum also depends on the engine's hash function, which a sample of it stands for. */
  String methodOf(TotalsDefinition.Total total) {
    String hash = TotalsDefinition.isChecksum(total.name()) ? hashSample() : "";
    String types =
        total.columns().stream()
            .map(each -> each.name() + " " + each.type())
            .collect(joining(SEPARATOR));
    return Digest.of(hash + types);
  }

  private String hashSample() {
    if (hashSample == null) {
      Dialect dialect = session.dialect();
      List<String> values =
          List.of(
              dialect.cast("'short'", ColumnType.TEXT),
              dialect.cast("'a text of some length'", ColumnType.TEXT),
              dialect.cast("null", ColumnType.TEXT),
              dialect.cast("7", ColumnType.INT),
              dialect.cast("7", ColumnType.BIGINT),
              dialect.cast("7.5", ColumnType.DOUBLE),
              dialect.cast("7.5", new ColumnType.Decimal(9, 2)),
              dialect.cast("7.5", new ColumnType.Decimal(30, 2)),
              dialect.cast("'2000-01-02'", ColumnType.DATE),
              dialect.cast("'2000-01-02 03:04:05'", ColumnType.TIMESTAMP),
              dialect.cast("md5('')", HashKeys.TYPE),
              "true");
      hashSample =
          session
              .sums(query("select 1 as one"), List.of("max(" + dialect.hash(values) + ")"))
              .toString();
    }
    return hashSample;
  }
}
