package dev.starloom.engine.spark;

import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Row;
import dev.starloom.engine.spark.CommitManifest.Placement;
import dev.starloom.engine.spark.CommitManifest.TableVersion;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.Failure;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Shows a commit to outside readers, and clears away what no commit took. Each step can be
 * repeated.
 */
record CommitPublisher(IcebergCatalog iceberg, CommitPointer pointer) {
  /**
   * Starts the names of replaced and dropped tables, which wait in {@code starloom} to be purged.
   */
  static final String TRASH = "dropped_";

  private static final String BRANCH = "starloom_";
  private static final Pattern DRAFT = Pattern.compile(".+__draft_[0-9a-f]{12}_\\d+");

  static String branchName(String unique) {
    return BRANCH + unique;
  }

  static String draftName(Table table, String unique) {
    return table.name() + "__draft_" + unique;
  }

  CommitManifest publish(CommitManifest manifest) {
    Map<String, Set<Table>> listings = new HashMap<>();
    // One listing tells both whether a draft is in place yet and whether a table is in its way.
    Predicate<Table> existed =
        table ->
            listings
                .computeIfAbsent(table.schema(), unused -> iceberg.tablesBeside(table))
                .contains(table);
    manifest.dropped().stream().filter(existed).forEach(table -> discard(table, manifest.madeAt()));
    CommitManifest published =
        manifest.published(
            version ->
                switch (version.place()) {
                  case PUBLISHED -> version;
                  case BRANCH -> version.at(Placement.PUBLISHED, advance(version));
                  case DRAFT -> {
                    if (existed.test(version.draft())) {
                      if (existed.test(version.table())) {
                        discard(version.table(), manifest.madeAt());
                      }
                      iceberg.rename(version.draft(), version.table());
                    }
                    yield version.at(Placement.PUBLISHED, iceberg.snapshotOf(version.table()));
                  }
                });
    pointer.record(published);
    manifest.versions().stream()
        .filter(version -> version.place() == Placement.BRANCH)
        .forEach(this::abandon);
    return published;
  }

  private String advance(TableVersion version) {
    String branch = SparkSqlText.text(version.ref());
    try {
      return iceberg
          .call("fast_forward", version.table(), "branch => 'main'", "`to` => " + branch)
          .get(0)
          .text(2);
    } catch (Failure e) {
      if (!e.causeMessage().contains("not an ancestor") || !pointer.isStillClaimed()) {
        throw e;
      }
      // Something else wrote after the commit, such as a catalog's own compaction. The commit
      // stands.
      return iceberg
          .call("set_current_snapshot", version.table(), "ref => " + branch)
          .get(0)
          .text(1);
    }
  }

  /** Removes a branch or a draft. */
  void abandon(TableVersion version) {
    if (version.place() == Placement.BRANCH) {
      dropBranch(version.table(), version.ref());
    } else {
      discard(version.draft(), 0);
    }
  }

  private void dropBranch(Table table, String branch) {
    iceberg.alter(table, "drop branch if exists " + SparkSqlText.name(branch));
  }

  /** The tables that were discarded before this time. */
  static List<Table> trashBefore(IcebergCatalog iceberg, Instant time) {
    return iceberg.tablesBeside(Table.internal(TRASH)).stream()
        .filter(table -> table.name().matches(TRASH + "\\d+_.+"))
        .filter(table -> Long.parseLong(table.name().split("_", -1)[1]) < time.toEpochMilli())
        .toList();
  }

  /** The name is the same at each try, so a second one cannot discard the table's successor. */
  private void discard(Table table, long millis) {
    iceberg.rename(
        table,
        Table.internal(TRASH + millis + "_" + iceberg.namespaceOf(table) + "_" + table.name()));
  }

  /** Removes the branches and drafts of writers that died. */
  void sweep(CommitManifest published) {
    Set<String> namespaces = iceberg.namespaces();
    List<Table> present =
        Table.SCHEMAS.stream()
            .map(schema -> new Table(schema, ""))
            .filter(place -> namespaces.contains(iceberg.namespaceOf(place)))
            .flatMap(place -> iceberg.tablesBeside(place).stream())
            .toList();
    List<Table> tables =
        present.stream().filter(table -> published.versionOf(table).isPresent()).toList();
    List<Row> branches =
        tables.isEmpty()
            ? List.of()
            : iceberg.rows(
                IntStream.range(0, tables.size())
                    .mapToObj(
                        i ->
                            "select "
                                + i
                                + ", name from "
                                + iceberg.nameOf(tables.get(i))
                                + ".refs where startswith(name, '"
                                + BRANCH
                                + "')")
                    .collect(joining("\nunion all ")));
    // A later writer makes nothing before it claims, so none of what was listed is then its.
    if (!pointer.isStillClaimed()) {
      throw CommitPointer.overtaken();
    }
    present.stream()
        .filter(table -> DRAFT.matcher(table.name()).matches() && !table.name().startsWith(TRASH))
        .forEach(draft -> discard(draft, 0));
    branches.forEach(row -> dropBranch(tables.get((int) row.number(0)), row.text(1)));
  }
}
