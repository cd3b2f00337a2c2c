package dev.starloom.run.erase;

import dev.starloom.engine.Warehouse;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.Words;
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

  public List<String> outOfReach(Erasable erasable, List<TableColumn> untold, List<Table> copies) {
    Source source = erasable.source().source();
    List<String> places = new ArrayList<>();
    erasable
        .kept()
        .forEach(
            (column, key) ->
                places.add(
                    "The hash in %s.%s, which stays since %s is a key."
                        .formatted(source.name(), column, key)));
    untold.forEach(
        column ->
            places.add(
                "Earlier values of %s that no other table had. Its rows do not have the key of %s, so they were found by their values."
                    .formatted(column, source.name())));
    copies.forEach(
        copy ->
            places.add(
                "%s.%s, which a rollback kept. Nothing tells whose its values are, so drop it."
                    .formatted(copy.schema(), copy.name())));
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
              + ". `starloom restore` erases the values again.");
    } else {
      places.add(
          "The database's old row versions, logs, snapshots and backups, until it vacuums or expires them.");
    }
    if (!project.deliveries().isEmpty()) {
      places.add("The same in the databases that are delivered to.");
    }
    places.add("Clones, exported rejects, and reports and alerts that were downloaded or sent.");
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
