package dev.starloom.release.clone;

import dev.starloom.engine.CommittedRun;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.engine.Warehouse;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Problem;
import dev.starloom.plan.catalog.CloneRecord;
import dev.starloom.plan.catalog.StoredFormat;
import dev.starloom.project.Project;
import dev.starloom.project.yaml.Setting;
import dev.starloom.projectfile.CloneIsolation;
import dev.starloom.run.Progress;
import dev.starloom.run.erase.ErasureFile;
import dev.starloom.run.execute.Eraser;
import dev.starloom.run.execute.Runner;
import dev.starloom.warehouse.Warehouses;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Puts a copy of one environment's warehouse in the place of another's, all of it or none. The
 * original is only read.
 *
 * @param backup a file to read instead of the original itself
 */
public record WarehouseClone(
    Warehouses warehouses,
    Project project,
    Project original,
    Clock clock,
    @Nullable Path backup,
    Set<Choice> choices) {
  /** What a clone may do beyond the usual. */
  public enum Choice {
    /** Discard a warehouse that has been loaded. */
    REPLACE,
    WITHOUT_PERSONAL,
    /** The copy is to go on in the original's place, with its deliveries, alerts and mail. */
    TAKE_OVER
  }

  public CloneReport make(Progress progress) {
    if (warehouses.haveSameWarehouse(project, original)) {
      throw sameWarehouse();
    }
    checkChoices();
    try (Warehouse origin =
        backup == null
            ? warehouses.open(original, Warehouse.Access.READ)
            : warehouses.openBackup(original, backup)) {
      if (!isLoaded(origin)) {
        throw Failure.of(
            ErrorCode.NOT_LOADED,
            (backup == null ? "The warehouse to clone" : backup)
                + " has no run, so there is nothing to clone.");
      }
      boolean hadWriter = origin.hasWriter();
      try (Warehouse warehouse = warehouses.open(project, Warehouse.Access.WRITE);
          ScratchDatabase scratch = warehouse.newScratchDatabase()) {
        // Two URLs can lead to one database.
        if (!hadWriter && origin.hasWriter()) {
          throw sameWarehouse();
        }
        boolean replaces = isLoaded(warehouse);
        if (replaces && !choices.contains(Choice.REPLACE)) {
          throw Failure.of(
              ErrorCode.DATA_LOSS,
              "The warehouse%s has been loaded, and a clone would replace all that it holds. To accept that, add --replace. Nothing was changed."
                  .formatted(
                      project.origin().environment() == null
                          ? ""
                          : " of " + project.origin().environment()));
        }
        WarehouseCopy copy = new WarehouseCopy(this, origin, warehouse, scratch, progress);
        copy.export();
        CloneReport report = copy.store();
        CloneIsolation.note(project, CloneRecord.read(warehouse.session()).originals());
        if (replaces && project.definition().hasPersonalData()) {
          // The file's free space has the values of the warehouse that was replaced.
          warehouse.copies().ifPresent(copies -> warehouses.withoutLogWrites(copies::rewrite));
        }
        eraseAgain(warehouse, progress);
        return report;
      }
    } catch (Failure e) {
      throw e.reworded(original.secrets()::hide);
    }
  }

  /** A backup, or an original that was restored, may be older than some erasures. */
  private void eraseAgain(Warehouse warehouse, Progress progress) {
    ErasureFile.of(original).exchangeWith(warehouse.session(), project.definition());
    Project unpublished = project.with(Setting.with(project.definition(), "publish", null));
    List<Problem> problems =
        new Eraser(new Runner(warehouses, unpublished, clock, progress), warehouse)
            .catchUp(Set.of());
    if (!problems.isEmpty()) {
      throw new Failure(problems)
          .afterCommit()
          .reworded(why -> "The clone is made, but has erased values until its next run: " + why);
    }
  }

  private void checkChoices() {
    if (!choices.contains(Choice.WITHOUT_PERSONAL)) {
      return;
    }
    if (choices.contains(Choice.TAKE_OVER)) {
      throw Failure.of(
          ErrorCode.BAD_CALL, "A copy without personal values cannot take the original's place.");
    }
    if (!project.definition().hasPersonalData() && !original.definition().hasPersonalData()) {
      throw Failure.of(
          ErrorCode.BAD_CALL,
          "No source says which of its columns are `personal`, so nothing would be left out. Nothing was changed.");
    }
  }

  private static boolean isLoaded(Warehouse warehouse) {
    return StoredFormat.isPresent(warehouse.session())
        && CommittedRun.last(warehouse.session()).isPresent();
  }

  private static Failure sameWarehouse() {
    return Failure.of(
        ErrorCode.BAD_CALL,
        "Both environments have the same warehouse. Name the original with --from and the copy with --env, and give each its own `warehouse`.");
  }
}
