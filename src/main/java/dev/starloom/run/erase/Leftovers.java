package dev.starloom.run.erase;

import dev.starloom.engine.Warehouse;
import dev.starloom.error.Words;
import dev.starloom.load.Relations;
import dev.starloom.load.erase.Erasable;
import dev.starloom.load.schema.TableColumn;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Publication;
import dev.starloom.project.spec.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Says where erased values may remain, and which copies follow the warehouse. */
public record Leftovers(Project project, Warehouse warehouse) {
  public List<String> renewedCopies() {
    Publication publish = project.definition().publish();
    return publish == null
        ? List.of()
        : Stream.concat(
                Stream.of(publish.duckdb(), publish.parquet())
                    .filter(file -> file != null && warehouse.copies().isPresent()),
                project.deliveries().stream().map(delivery -> "the delivery " + delivery.name()))
            .toList();
  }

  /**
   * The values that may stay in the warehouse, each with what to do about it.
   *
   * @param remasked the source's columns whose mask was edited after they were loaded
   * @param copies the columns that may have copied what another had while it was personal
   */
  public static List<String> leftInWarehouse(
      Erasable erasable, List<String> remasked, Map<TableColumn, TableColumn> copies) {
    Source source = erasable.source().source();
    List<String> left = new ArrayList<>();
    for (String column : Relations.minus(remasked, erasable.columns())) {
      if (source.key().contains(column)) {
        left.add(
            "The rows that %s had before --allow %1$s.%s changed the mask of its key are stored under other keys, and keep their values. To be rid of them, load a new warehouse."
                .formatted(source.name(), column));
      } else if (erasable.source().columnNames().contains(column)) {
        left.add(
            "Earlier versions, archives and rejects keep what they had in %s.%s before --allow %1$s.%2$s changed its mask. To be rid of that, %s."
                .formatted(
                    source.name(),
                    column,
                    erasable.kept().containsKey(column)
                        ? "load a new warehouse"
                        : "add " + column + " to personal, and erase again"));
      }
    }
    copies.forEach(
        (copy, former) ->
            left.add(
                "%s may have copied the personal values that %s had before an edit, and nothing tells whose they are. To be rid of them, drop that column or all of %s, run, and erase again."
                    .formatted(copy, former, copy.table())));
    return left;
  }

  public List<String> outOfReach(Erasable erasable) {
    Source source = erasable.source().source();
    List<String> places = new ArrayList<>();
    erasable
        .kept()
        .forEach(
            (column, key) ->
                places.add(
                    "The hash in %s.%s, which stays since %s is a key."
                        .formatted(source.name(), column, key)));
    places.add(
        project
            .secrets()
            .hide(
                source.file() != null
                    ? "The source's own files, " + source.file() + "."
                    : "The source's own system"
                        + (source.connection() == null ? "." : ", " + source.connection() + ".")));
    if (warehouse.copies().isPresent()) {
      long backups = backups();
      places.add(
          "Backups"
              + (backups > 0
                  ? ", such as the " + Words.count(backups, "file") + " in backups/"
                  : "")
              + ". `starloom restore` erases the values again; after a restore by another tool, the next run does.");
    } else {
      places.add(
          "The database's old row versions, logs, snapshots and backups, until it vacuums or expires them. After a restore from those, the next run erases the values again.");
    }
    if (!project.deliveries().isEmpty()) {
      places.add("The same in the databases that are delivered to.");
    }
    places.add(
        "Clones, exported rejects, a server's console output, and reports and alerts that were downloaded or sent.");
    return places;
  }

  private long backups() {
    try (Stream<Path> files = Files.list(project.folder().resolve("backups"))) {
      return files.count();
    } catch (IOException none) {
      return 0;
    }
  }
}
