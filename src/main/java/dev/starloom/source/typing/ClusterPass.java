package dev.starloom.source.typing;

import static dev.starloom.engine.FileScanner.FILE_NO;
import static dev.starloom.engine.FileScanner.IS_LAST;
import static dev.starloom.engine.FileScanner.LINE;
import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.equalOn;
import static dev.starloom.engine.Sql.names;
import static dev.starloom.engine.Sql.noneNull;
import static dev.starloom.engine.Sql.or;
import static dev.starloom.engine.Sql.quote;
import static dev.starloom.source.typing.SharedInput.ORIGINAL;
import static dev.starloom.source.typing.Sifting.IS_KEPT;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Counted;
import dev.starloom.engine.FeedFiles;
import dev.starloom.engine.FileScanner;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Row;
import dev.starloom.engine.Session;
import dev.starloom.engine.Sql;
import dev.starloom.engine.Table;
import dev.starloom.engine.Warehouse;
import dev.starloom.project.Column;
import dev.starloom.project.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Has a cluster type an input's usual rows. The others, and all that share a key with another, come
 * to the workbench, and the {@link RejectingPass} judges them as it does a small input.
 */
public final class ClusterPass {
  /** So many lines may always come to this machine. */
  private static final long FEW_LINES = 10_000;

  /** Past one line in so many, the cluster's pass does not pay. */
  private static final int RARE = 10;

  /** In the memory while the last read had unusual lines, since the next is likely to have some. */
  private static final String HAD_ODD_LINES = "cluster:odd-lines";

  private final Job job;
  private final Input input;
  private final SharedInput shared;
  private final Warehouse warehouse;
  private final FileScanner scanner;
  private final Session cluster;
  private final RowRules rules;

  /**
   * The outcome.
   *
   * @param typed its {@code rows} and {@code corrected} are in the warehouse
   * @param judgedHere how many lines came to this machine
   */
  public record Outcome(Typed typed, long judgedHere) {}

  /**
   * One pass's rows.
   *
   * @param odd the lines that are not usual, headers aside
   */
  private record Sifted(
      Sifting sifting,
      Relation rows,
      long lines,
      long kept,
      long odd,
      long keys,
      long belowHeader) {
    Relation keptRows() {
      return query("select * from %s as r where %s", rows, IS_KEPT);
    }

    boolean mayRepeatKeys() {
      return keys < kept;
    }

    boolean isTooOdd() {
      return odd > Math.max(FEW_LINES, lines / RARE);
    }
  }

  public ClusterPass(Job job, Input input, Warehouse warehouse, FileScanner scanner) {
    Stream.concat(
            job.source().checks().values().stream(), Stream.ofNullable(job.source().deletedWhen()))
        .filter(condition -> !PlainConditions.isPlain(condition, job.columns()))
        .findFirst()
        .ifPresent(
            condition -> {
              throw new Unsure(
                  "the condition " + condition.strip() + " may mean something else on the cluster");
            });
    this.job = job;
    this.input = input;
    this.shared = input.sharedWith(scanner);
    this.warehouse = warehouse;
    this.scanner = scanner;
    this.cluster = warehouse.session();
    this.rules = new RowRules(job, input);
  }

  /**
   * Throws {@link Unsure} if the input is to be read on this machine after all.
   *
   * @param isReadOnce whether the load scans the rows just once. Reading the files again is then
   *     cheaper than storing them, and the caller must see that they stay as they are.
   */
  public Outcome run(boolean isReadOnce) {
    boolean mayBeClean = job.memory().remove(HAD_ODD_LINES) == null;
    Outcome outcome = isReadOnce && mayBeClean ? inPlace().orElseGet(this::stored) : stored();
    if (outcome.judgedHere() > 0) {
      job.memory().put(HAD_ODD_LINES, "true");
    }
    return outcome;
  }

  /** The files themselves as the typed rows, if every line is usual and no key repeats. */
  private Optional<Outcome> inPlace() {
    Spellings spellings = Spellings.ofSample(job, input);
    Sifting sifting = siftingFor(spellings);
    Sifted all = survey(sifting, sifting.verdicts());
    if (all.odd() != 0 || all.mayRepeatKeys() || all.kept() != all.belowHeader()) {
      return Optional.empty();
    }
    spellings.remember();
    Table rows = union(new Counted(sifting.allRows(), all.kept()), null);
    return Optional.of(new Outcome(Typed.clean(rows, all.kept(), all.kept(), Repeats.NONE), 0));
  }

  private Outcome stored() {
    Spellings spellings = Spellings.ofSample(job, input);
    Sifted sifted = sift(siftingFor(spellings), null);
    if (sifted.isTooOdd() && guess(spellings, sifted.sifting())) {
      sifted = sift(siftingFor(spellings), null);
    }
    OddCells odd = sifted.odd() == 0 ? null : oddCellsOf(sifted, spellings);
    spellings.remember();
    if (!sifted.sifting().holdsIn(siftingFor(spellings))) {
      // The spelling that the odd cells overturned is now remembered, and so stands.
      return stored();
    }
    Counted suspects = suspectsIn(sifted, odd);
    if (suspects != null && !suspects.isEmpty()) {
      sifted = sift(sifted.sifting(), suspects.rows());
      odd = oddCellsOf(sifted, Spellings.ofSample(job, input));
    }
    Typed here = odd == null ? null : new RejectingPass(job, odd.input()).run(odd);
    if (here != null) {
      job.instants().countIn(job, here.rows());
    }
    return new Outcome(united(sifted, here), sifted.odd());
  }

  private Sifting siftingFor(Spellings spellings) {
    return new Sifting(job, input, shared, scanner.sql(), spellings);
  }

  private Sifted sift(Sifting sifting, @Nullable Relation suspects) {
    return survey(sifting, scanner.store(sifting.rows(suspects)).rows());
  }

  private Sifted survey(Sifting sifting, Relation rows) {
    String key = "case when " + IS_KEPT + " then " + keyAsNumber() + " end";
    Row survey =
        cluster
            .rows(
                scanner
                    .sql()
                    .countDistinct(
                        rows,
                        key,
                        List.of(
                            IS_KEPT, ORIGINAL + " is not null", "true", Sifting.IS_BELOW_HEADER)))
            .get(0);
    long kept = survey.number(1);
    return new Sifted(
        sifting,
        rows,
        survey.number(3),
        kept,
        survey.number(2) - shared.linesAbove(),
        job.source().key().isEmpty() ? kept : survey.number(0),
        survey.number(4));
  }

  private String keyAsNumber() {
    List<String> grain = rules.grain();
    if (job.source().key().isEmpty()) {
      return cluster.dialect().cast("null", ColumnType.BIGINT);
    }
    return rules.isGrainOneNumber()
        ? cluster.dialect().cast(quote(grain.get(0)), ColumnType.BIGINT)
        : scanner.sql().hash(grain.stream().map(Sql::quote).toList());
  }

  /** Takes all rows for the sample of the columns that the first rows leave open. */
  private boolean guess(Spellings spellings, Sifting sifting) {
    return spellings.guess(evidence -> weigh(evidence, sifting::allKinds));
  }

  private void weigh(Map<Column, Evidence> evidence, Function<List<Column>, Relation> kindsOf) {
    List<Evidence> each = List.copyOf(evidence.values());
    if (!each.isEmpty()) {
      cluster.rows(kindsOf.apply(List.copyOf(evidence.keySet()))).stream()
          .filter(kind -> kind.get(1) != null)
          .forEach(kind -> each.get((int) kind.number(0)).add(kind.text(1), kind.number(2)));
    }
  }

  private OddCells oddCellsOf(Sifted sifted, Spellings spellings) {
    if (sifted.isTooOdd()) {
      throw new Unsure(
          sifted.odd() + " of " + sifted.lines() + " lines are unusual or repeat a key");
    }
    Relation lines =
        scanner.fetch(
            query(
                "select %s, %s, %s, %s from %s as r where %4$s is not null",
                FILE_NO, LINE, IS_LAST, ORIGINAL, scanner.numbered(sifted.rows())));
    Input remainder = new Remainder(input, shared.recover(lines), keptIn(sifted));
    return OddCells.find(job, remainder, spellings, null);
  }

  private Remainder.Kept keptIn(Sifted sifted) {
    return new Remainder.Kept() {
      @Override
      public void weigh(Map<Column, Evidence> evidence) {
        ClusterPass.this.weigh(evidence, sifted.sifting()::usualKinds);
      }

      @Override
      public Relation totals(List<String> numbers) {
        return scanner.fetch(
            query(
                "select %s, max(%s) as %2$s, %s from %s as r where %s and %s group by %1$s",
                FILE_NO,
                LINE,
                numbers.stream()
                    .map(
                        each ->
                            "sum("
                                + cluster.dialect().cast(each, ColumnType.DOUBLE)
                                + ") as "
                                + each)
                    .collect(joining(", ")),
                scanner.numbered(sifted.rows()),
                IS_KEPT,
                or(numbers.stream().map(each -> each + " is not null").toList())));
      }
    };
  }

  /** The kept rows' keys that are repeated where they must agree, or that an odd row has. */
  private @Nullable Counted suspectsIn(Sifted sifted, @Nullable OddCells odd) {
    String grain = names(rules.grain());
    List<String> parts = new ArrayList<>();
    if (sifted.mayRepeatKeys()) {
      parts.add(
          query(
                  "select distinct %s from %s as r group by %s having count(*) > 1",
                  grain, sifted.keptRows(), names(new Copies(job, rules).scope()))
              .select());
    }
    if (odd != null && !job.source().key().isEmpty()) {
      Table keys =
          job.store(
              "odd_keys",
              query(
                  "select distinct %s from (select *%s from %s) as r where %s is null and %s",
                  grain,
                  rules.markerList(),
                  odd.converted(),
                  Input.FAULT,
                  noneNull("r", rules.grain())));
      if (job.session().first(keys).isPresent()) {
        parts.add(
            query(
                    "select distinct %s from %s as r join %s as k on %s",
                    names("r", rules.grain()),
                    sifted.keptRows(),
                    warehouse.bring(job.workbench(), keys),
                    equalOn("r", "k", rules.grain()))
                .select());
      }
    }
    return parts.isEmpty() ? null : scanner.store(query("%s", String.join(" union ", parts)));
  }

  /** No key is on both sides, and on the cluster's only a feed's files still share any. */
  private Typed united(Sifted sifted, @Nullable Typed here) {
    Counted latest = new Counted(sifted.keptRows(), sifted.kept());
    Counted corrected = null;
    if (sifted.mayRepeatKeys() && job.source().tracksFiles()) {
      Relation ranked =
          scanner
              .store(
                  job.feed()
                      .withLatestMarked(
                          query("select %s from %s as r", names(rules.stored()), latest),
                          rules.grain()))
              .rows();
      long count = cluster.counts(ranked, List.of(FeedFiles.IS_LATEST)).get(0);
      latest =
          new Counted(query("select * from %s as r where %s", ranked, FeedFiles.IS_LATEST), count);
      corrected =
          job.keepsCorrected()
              ? new Counted(
                  query("select * from %s as r where not %s", ranked, FeedFiles.IS_LATEST),
                  sifted.kept() - count)
              : null;
    }
    Repeats repeats = new Repeats(0, sifted.kept() - latest.count(), null);
    if (here == null) {
      return Typed.clean(
          union(latest, null),
          latest.count(),
          sifted.kept(),
          repeats.plus(Repeats.NONE, corrected == null ? null : union(corrected, null)));
    }
    return new Typed(
        union(latest, here.rowCount() == 0 ? null : here.rows()),
        latest.count() + here.rowCount(),
        sifted.kept() + here.read(),
        here.rejectedKeys(),
        here.rejects(),
        here.rejected(),
        here.hasUnreadableKey(),
        repeats.plus(
            here.repeats(),
            corrected == null
                ? brought(here.repeats().corrected())
                : union(corrected, here.repeats().corrected())));
  }

  private @Nullable Table brought(@Nullable Table table) {
    return table == null ? null : warehouse.bring(job.workbench(), table);
  }

  private Table union(Counted there, @Nullable Table here) {
    String select = "select " + names(rules.stored()) + " from ";
    Table more = brought(here);
    return scanner.name(
        more == null
            ? new Counted(query("%s%s as r", select, there), there.count())
            : new Counted(
                query("%s%s as r union all %1$s%s", select, there, more),
                there.count() + cluster.count(more)));
  }
}
