package dev.starloom.delivery;

import static java.util.Objects.requireNonNull;

import dev.starloom.delivery.log.NetChanges;
import dev.starloom.delivery.log.TableVersions;
import dev.starloom.delivery.log.TableVersions.Version;
import dev.starloom.engine.Row;
import dev.starloom.engine.Session;
import dev.starloom.engine.WarehouseCopies;
import dev.starloom.engine.WarehouseSession;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.engine.sql.TableDescription;
import dev.starloom.plan.catalog.StoredFormat;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Renews an embedded warehouse's published files from the change log. A file is trusted only while
 * it is as Starloom left it; otherwise it is written anew.
 */
public final class CopyUpdates {
  private final WarehouseSession session;
  private final WarehouseCopies copies;
  private final Map<String, TableDescription> tables = new HashMap<>();
  private final TableVersions versions;
  private final List<Row> recorded;
  private final List<List<String>> renewed = new ArrayList<>();

  /** A table that is not among those described is written whole. */
  public CopyUpdates(
      WarehouseSession session, WarehouseCopies copies, List<TableDescription> described) {
    this.session = session;
    this.copies = copies;
    int format = described.isEmpty() ? 0 : StoredFormat.VERSION;
    this.versions = new TableVersions(session, format);
    this.recorded = session.rows(StoredFormat.read(session, format, StoredFormat.COPIES));
    described.stream()
        .filter(table -> versions.latest(table).isPresent())
        .forEach(table -> tables.put(table.name(), table));
  }

  /**
   * Applies the changes to a duplicate of the DuckDB file, if it has all tables in their shapes.
   */
  public void publish(Path file) {
    List<String> names = copies.modelTables().stream().map(Table::name).toList();
    Map<String, Version> held = versionsIn(file);
    if (held.isEmpty()
        || !held.keySet().equals(Set.copyOf(names))
        || recordsOf(file).count() != names.size()) {
      copies.publish(file);
    } else {
      List<TableDescription> changed =
          names.stream()
              .filter(name -> !isLatest(name, held))
              .map(name -> requireNonNull(tables.get(name)))
              .toList();
      if (!changed.isEmpty()) {
        copies.amend(
            file,
            copy ->
                changed.forEach(
                    table ->
                        NetChanges.since(
                                session, table, requireNonNull(held.get(table.name())).runId())
                            .applyTo(session, table, new Table(copy, table.name()))));
      }
    }
    names.forEach(name -> note(file, name));
  }

  /** A Parquet file cannot be amended, so a table that changed at all is written whole. */
  public void export(Path folder) {
    List<Table> all = copies.modelTables();
    copies.export(
        folder,
        all.stream()
            .filter(
                table ->
                    !isLatest(table.name(), versionsIn(copies.parquetFileOf(table.name(), folder))))
            .toList());
    all.forEach(table -> note(copies.parquetFileOf(table.name(), folder), table.name()));
  }

  /**
   * Has the DuckDB file written anew next time, since an amended one keeps old values in its bytes.
   */
  public static void distrustAmendedFiles(Session session) {
    session.execute(
        new Statement.Delete(StoredFormat.COPIES, "file not like '%' || table_name || '.parquet'"));
  }

  /** Stores what the files now hold. */
  public void record() {
    if (!renewed.isEmpty()) {
      session.inTransaction(
          () -> {
            session.replaceValues(
                StoredFormat.COPIES, StoredFormat.columnsOf(StoredFormat.COPIES), renewed);
            return renewed;
          });
    }
  }

  private Stream<Row> recordsOf(Path file) {
    String stamp = copies.stampOf(file);
    return recorded.stream()
        .filter(row -> row.text(0).equals(file.toString()) && row.text(1).equals(stamp));
  }

  /** The tables of a file that the change log can start from. */
  private Map<String, Version> versionsIn(Path file) {
    Map<String, Version> held = new HashMap<>();
    recordsOf(file)
        .filter(row -> tables.containsKey(row.text(2)))
        .forEach(
            row ->
                versions
                    .find(row.text(2), row.text(3))
                    .ifPresent(version -> held.put(row.text(2), version)));
    return held;
  }

  private boolean isLatest(String table, Map<String, Version> held) {
    return held.containsKey(table) && latestOf(table).equals(Optional.of(held.get(table)));
  }

  private Optional<Version> latestOf(String table) {
    return Optional.ofNullable(tables.get(table)).flatMap(versions::latest);
  }

  private void note(Path file, String table) {
    if (!tables.isEmpty()) {
      renewed.add(
          List.of(
              file.toString(),
              copies.stampOf(file),
              table,
              latestOf(table).map(Version::token).orElse("")));
    }
  }
}
