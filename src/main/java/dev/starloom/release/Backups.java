package dev.starloom.release;

import static java.util.Objects.requireNonNull;

import dev.starloom.delivery.Deliveries;
import dev.starloom.engine.CommittedRun;
import dev.starloom.engine.Warehouse;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.plan.catalog.CloneRecord;
import dev.starloom.plan.catalog.StoredFormat;
import dev.starloom.project.Project;
import dev.starloom.run.Progress;
import dev.starloom.run.erase.ErasureFile;
import dev.starloom.run.execute.Eraser;
import dev.starloom.run.execute.Housekeeping;
import dev.starloom.run.execute.Runner;
import dev.starloom.warehouse.Warehouses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Copies an embedded warehouse to a file that is itself a warehouse, and puts such a file back. */
public record Backups(Warehouses warehouses, Project project, Clock clock) {
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT);

  /**
   * A backup that was written or restored.
   *
   * @param lastRun the last committed run that it holds
   * @param replaced where a restore kept what it replaced
   * @param hasErasedValues whether it brought back values that only the next run can erase again
   */
  public record BackupFile(
      String file, long lastRun, @Nullable String replaced, boolean hasErasedValues) {}

  public Backups {
    if (!warehouses.isEmbedded(project)) {
      throw Failure.of(
          ErrorCode.NOT_EMBEDDED,
          "This warehouse is on a database server. Use that server's own tools, such as pg_dump and"
              + " pg_restore.");
    }
  }

  /** Writes the last committed state to a new file, by default in the project's backups folder. */
  public BackupFile backUp(@Nullable Path chosen) {
    Path file =
        chosen == null
            ? newFile(project.folder().resolve("backups"), "")
            : Files.isDirectory(chosen) ? newFile(chosen, "") : chosen.toAbsolutePath().normalize();
    if (Files.exists(file)) {
      throw Failure.of(
          ErrorCode.FILE_EXISTS, file + " exists, and is left alone. Name a new file.");
    }
    try (Warehouse warehouse = warehouses.open(project, Warehouse.Access.READ)) {
      if (!StoredFormat.isPresent(warehouse.session())) {
        throw Failure.of(
            ErrorCode.NOT_LOADED, "Nothing has been loaded yet, so there is nothing to back up.");
      }
      warehouse.copies().orElseThrow().backUp(file);
    }
    return new BackupFile(file.toString(), lastRunIn(file), null, /* hasErasedValues= */ false);
  }

  /** Replaces all that the warehouse holds, at once, after keeping a copy of it. */
  public BackupFile restore(Path chosen) {
    Path file = chosen.toAbsolutePath().normalize();
    if (file.equals(warehouseFile())) {
      throw Failure.of(ErrorCode.BAD_BACKUP, file + " is the warehouse itself.");
    }
    long lastRun = lastRunIn(file);
    Path replaced =
        Files.exists(warehouseFile())
            ? newFile(project.folder().resolve("backups"), "-replaced")
            : null;
    try (Warehouse warehouse = openKeeping(replaced)) {
      ErasureFile.of(project).exchangeWith(warehouse.session(), project.definition());
      replaceTables(warehouse, file);
      Project isolated = CloneRecord.isolate(project, warehouse);
      Eraser eraser =
          new Eraser(new Runner(warehouses, isolated, clock, Progress.SILENT), warehouse);
      Deliveries.forgetOutcomes(warehouse.session());
      eraser.catchUp(Set.of());
      boolean hasErasedValues = !eraser.exchangeKeys().pending().isEmpty();
      if (!hasErasedValues) {
        new Housekeeping(isolated, warehouse).publish();
      }
      return new BackupFile(
          file.toString(), lastRun, replaced == null ? null : replaced.toString(), hasErasedValues);
    }
  }

  /** A clone stays one, whichever warehouse the backup was taken of. */
  private static void replaceTables(Warehouse warehouse, Path backup) {
    CloneRecord before = CloneRecord.read(warehouse.session());
    warehouse.copies().orElseThrow().restore(backup);
    if (!before.originals().isEmpty()) {
      warehouse
          .session()
          .inTransaction(
              () -> {
                before.store(warehouse.session());
                return before;
              });
    }
  }

  private Warehouse openKeeping(@Nullable Path replaced) {
    Warehouse warehouse = null;
    try {
      warehouse = warehouses.open(project, Warehouse.Access.WRITE);
      if (replaced != null) {
        warehouse.copies().orElseThrow().backUp(replaced);
      }
      return warehouse;
    } catch (Failure e) {
      if (warehouse != null) {
        warehouse.close();
      }
      boolean hasNoRoom = e.is(ErrorCode.DISK_FULL);
      if (replaced == null
          || hasNoRoom
          || e.is(ErrorCode.WAREHOUSE_BUSY)
          || warehouses.isLeased(project)) {
        throw e;
      }
      // It is too damaged to open or copy, which is when a restore is needed most.
      moveAside(replaced);
      return warehouses.open(project, Warehouse.Access.WRITE);
    }
  }

  private void moveAside(Path place) {
    try {
      Files.createDirectories(requireNonNull(place.getParent()));
      for (String ending : List.of("", ".wal")) {
        Path part = Path.of(warehouseFile() + ending);
        if (Files.exists(part)) {
          Files.move(part, Path.of(place + ending));
        }
      }
    } catch (IOException e) {
      throw Failure.of(
              ErrorCode.UNWRITABLE,
              "Cannot move the damaged warehouse to " + place + ": " + e.getMessage())
          .causedBy(e);
    }
  }

  /** Also proves that the file opens, and is a warehouse that this Starloom knows. */
  private long lastRunIn(Path file) {
    try (Warehouse backup = warehouses.openBackup(project, file)) {
      if (StoredFormat.isPresent(backup.session())) {
        return CommittedRun.last(backup.session()).map(CommittedRun::runId).orElse(0L);
      }
    } catch (Failure e) {
      throw Failure.of(
              ErrorCode.BAD_BACKUP,
              file
                  + " cannot be read as a backup, so nothing was changed. "
                  + e.problems().get(0).message())
          .causedBy(e);
    }
    throw Failure.of(
        ErrorCode.BAD_BACKUP,
        file
            + (Files.exists(file) ? " is not a backup of a warehouse." : " does not exist.")
            + " Nothing was changed.");
  }

  private Path warehouseFile() {
    return warehouses.fileOf(project);
  }

  private Path newFile(Path folder, String remark) {
    String name =
        warehouseFile().getFileName().toString().replaceFirst("\\.\\w+$", "")
            + "-"
            + STAMP.format(clock.instant().atZone(project.zone()))
            + remark;
    return IntStream.iterate(1, n -> n + 1)
        .mapToObj(
            n ->
                folder
                    .toAbsolutePath()
                    .normalize()
                    .resolve(name + (n == 1 ? "" : "-" + n) + ".duckdb"))
        .filter(file -> !Files.exists(file))
        .findFirst()
        .orElseThrow();
  }
}
