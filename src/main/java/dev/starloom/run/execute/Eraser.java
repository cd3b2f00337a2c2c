package dev.starloom.run.execute;

import dev.starloom.engine.Warehouse;
import dev.starloom.error.Failure;
import dev.starloom.error.Problem;
import dev.starloom.error.Problems;
import dev.starloom.load.erase.ErasedKey;
import dev.starloom.load.erase.ErasedKeys;
import dev.starloom.plan.migrate.DataLossGuard;
import dev.starloom.run.RunOptions;
import dev.starloom.run.RunReport;
import dev.starloom.run.erase.ErasureFile;
import dev.starloom.run.erase.ErasureReport;
import dev.starloom.run.erase.ErasureRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Erases people from an open warehouse, and sees that they stay erased. */
public record Eraser(Runner runner, Warehouse warehouse) {
  /** Erases; {@code shown} is told first what that touches. */
  public static RunReport erase(
      Runner runner, ErasureRequest request, Consumer<ErasureReport> shown) {
    try (Warehouse warehouse = open(runner, request)) {
      Eraser eraser = new Eraser(runner.isolatedIn(warehouse), warehouse);
      ErasedKeys erased = eraser.exchangeKeys();
      ErasureRun run = new ErasureRun(eraser.runner(), warehouse, erased, request.source());
      List<ErasedKey> keys =
          Stream.concat(
                  run.keysOf(request).stream(),
                  erased.pending().getOrDefault(request.source(), List.of()).stream())
              .distinct()
              .toList();
      Supplier<RunReport> commit = () -> run.commit(keys, request.allowed(), shown);
      RunReport committed =
          warehouse.copies().map(copies -> copies.withoutCheckpoint(commit)).orElseGet(commit);
      return eraser.finish(run, run.withShortfalls(committed), erased);
    }
  }

  /**
   * Shows what an erasure would touch, and changes nothing.
   *
   * @return why it would leave values in the warehouse
   */
  public static List<Problem> tryOut(
      Runner runner, ErasureRequest request, Consumer<ErasureReport> shown) {
    try (Warehouse warehouse = open(runner, request)) {
      ErasedKeys erased = new Eraser(runner, warehouse).storedKeys();
      ErasureRun run = new ErasureRun(runner, warehouse, erased, request.source());
      run.tryOut(run.keysOf(request), request.allowed(), shown);
      return run.shortfalls();
    }
  }

  private static Warehouse open(Runner runner, ErasureRequest request) {
    request.sourceIn(runner.project());
    return runner.warehouses().open(runner.project(), Warehouse.Access.WRITE);
  }

  private ErasedKeys storedKeys() {
    return ErasedKeys.read(warehouse.session(), runner.project().definition());
  }

  /** Makes the warehouse's erased keys and those beside the project the same. */
  public ErasedKeys exchangeKeys() {
    return ErasureFile.of(runner.project())
        .exchangeWith(warehouse.session(), runner.project().definition());
  }

  /**
   * Carries out the erasures that the stored rows lack, as after a restore or a crash.
   *
   * @return why it could not; empty once no erased value is left
   */
  public List<Problem> catchUp(Set<String> allowed) {
    return catchUp(exchangeKeys(), allowed);
  }

  private List<Problem> catchUp(ErasedKeys erased, Set<String> allowed) {
    try {
      List<Problem> problems = new ArrayList<>();
      for (Map.Entry<String, List<ErasedKey>> pending : erased.pending().entrySet()) {
        ErasureRun run = new ErasureRun(runner, warehouse, erased, pending.getKey());
        problems.addAll(
            finish(run, run.commit(pending.getValue(), allowed, report -> {}), erased).problems());
      }
      purge(erased);
      return problems;
    } catch (Failure e) {
      return e.reworded(runner.project().secrets()::hide).problems();
    }
  }

  /** A run, with the erasures that are owed: before it if the tables allow, and else after it. */
  RunReport around(Function<ErasedKeys, RunReport> run, RunOptions options) {
    Set<String> allowed = options.planRequest().allowed();
    ErasedKeys erased = storedKeys();
    requireStillPersonal(erased, allowed);
    boolean isOwed = false;
    if (!runner.warehouses().isStandIn()) {
      ErasureFile.of(runner.project()).exchangeWith(warehouse.session(), erased);
      isOwed = !catchUp(erased, allowed).isEmpty();
    }
    RunReport report = run.apply(erased);
    return isOwed && report.status() != RunReport.Status.FAILED
        ? report.withProblems(
            afterCommit(
                catchUp(allowed), "The run is committed, but erased values are still stored: "))
        : report;
  }

  /** A read blanks only the columns that are personal now. */
  private void requireStillPersonal(ErasedKeys erased, Set<String> allowed) {
    Set<String> unmarked = erased.unmarkedColumns();
    Problems refusals = new Problems();
    for (String column : unmarked) {
      new DataLossGuard(allowed, refusals)
          .requireAllowed(
              column,
              runner.project().place(),
              column + " is no longer personal, so a read would bring back its erased values.",
              "Put it back in personal.");
    }
    refusals.throwIfAny();
    if (!unmarked.isEmpty() && !runner.warehouses().isStandIn()) {
      erased.forgetUnmarkedColumns();
      erased.commit(warehouse.session());
    }
  }

  private RunReport finish(ErasureRun run, RunReport committed, ErasedKeys erased) {
    RunReport report = run.afterCommit(committed);
    try {
      ErasureFile.of(runner.project()).write(erased.all());
      purge(erased);
      return report;
    } catch (Failure e) {
      return report.withProblems(
          afterCommit(
              e.problems(),
              "The erasure is committed, but the next run must finish it in the files: "));
    }
  }

  private static List<Problem> afterCommit(List<Problem> problems, String start) {
    return problems.stream()
        .map(problem -> problem.withMessage(start + problem.message()).afterCommit())
        .toList();
  }

  private void purge(ErasedKeys erased) {
    if (erased.needsPurge()) {
      warehouse.copies().ifPresent(copies -> runner.warehouses().withoutLogWrites(copies::rewrite));
      erased.markPurged();
      erased.commit(warehouse.session());
    }
  }
}
