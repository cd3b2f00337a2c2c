package dev.starloom.engine.duckdb;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Warehouse;
import dev.starloom.engine.WarehouseCopies;
import dev.starloom.engine.WarehouseSession;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Backups and published copies, written by attaching a second DuckDB file. */
record DuckCopies(Path warehouseFile, WarehouseSession session) implements WarehouseCopies {
  private static final String PARQUET = ".parquet";

  /** The key in a Parquet file's metadata which says that it may be replaced. */
  private static final String PARQUET_MARK = "starloom_copy";

  @Override
  public void backUp(Path file) {
    writeDatabase(
        file,
        draftOf(file, UUID.randomUUID()),
        draft -> {},
        copy -> copyTables(DuckWarehouse.CATALOG, copy, tablesIn(DuckWarehouse.CATALOG)));
  }

  @Override
  public void rewrite() {
    Path file;
    try {
      file = warehouseFile.toRealPath();
    } catch (IOException e) {
      throw unwritable(warehouseFile, e);
    }
    Path draft = draftOf(file, file.getFileName());
    discard(draft);
    try {

      fillDraft(
          draft,
          copy -> session.execute("copy from database " + DuckWarehouse.CATALOG + " to " + copy));
      session.cancellation().despite(() -> swapIn(draft, file));
    } finally {
      discard(draft);
    }
  }

  @Override
  public <T> T withoutCheckpoint(Supplier<T> work) {
    String usual = session.onlyRow(query("select current_setting('checkpoint_threshold')")).text(0);
    session.execute("set checkpoint_threshold = '1TB'");
    try {
      return work.get();
    } finally {
      session
          .cancellation()
          .despite(() -> session.execute("set checkpoint_threshold = " + literal(usual)));
    }
  }

  /** While the old file is open, no other process can start to write to it. */
  private void swapIn(Path draft, Path file) {
    // The draft has all that the log does, which must not be replayed on it. Windows neither
    // deletes
    // nor replaces an open file, and that keeps others out just as well.
    File log = new File(file + ".wal");
    boolean isInPlace = (!log.exists() || log.delete()) && draft.toFile().renameTo(file.toFile());
    String detach = "use memory; detach " + DuckWarehouse.CATALOG;
    // A checkpoint of the old file would take as long again as the copy.
    session.execute(
        isInPlace
            ? "pragma disable_checkpoint_on_shutdown; "
                + detach
                + "; pragma enable_checkpoint_on_shutdown"
            : detach);
    try {
      if (!isInPlace) {
        rename(draft, file);
      }
    } finally {
      session.execute(DuckWarehouse.attaching(warehouseFile, Warehouse.Access.WRITE));
    }
  }

  @Override
  public void publish(Path file) {
    publish(file, draft -> {}, copy -> copyTables(DuckWarehouse.CATALOG, copy, modelTables()));
  }

  @Override
  public void amend(Path file, Consumer<String> edit) {
    publish(
        file,
        draft -> {
          try {
            Files.copy(file, draft);
          } catch (IOException e) {
            throw Failure.ofFullDisk(e).orElseGet(() -> unwritable(file, e));
          }
        },
        edit);
  }

  @Override
  public String stampOf(Path file) {
    try {
      PosixFileAttributeView access =
          Files.getFileAttributeView(warehouseFile, PosixFileAttributeView.class);
      return Files.size(file)
          + " "
          + Files.getLastModifiedTime(file)
          + (access == null ? "" : " " + new TreeSet<>(access.readAttributes().permissions()));
    } catch (IOException absent) {
      return "";
    }
  }

  private void publish(Path file, Consumer<Path> begin, Consumer<String> fill) {
    Path mark = markOf(file);
    if (file.equals(warehouseFile) || (Files.exists(file) && !Files.exists(mark))) {
      throw notACopy(file, "file");
    }
    writeDatabase(
        file,
        draftOf(file, file.getFileName()),
        begin,
        copy -> {
          fill.accept(copy);
          try {
            Files.writeString(
                mark, "Starloom replaces " + file.getFileName() + " after each run.\n");
            // What a tool wrote to the old copy must not be replayed on the new.
            Files.deleteIfExists(Path.of(file + ".wal"));
          } catch (IOException e) {
            throw unwritable(mark, e);
          }
        });
  }

  private static Failure notACopy(Path file, String place) {
    return Failure.of(
        ErrorCode.FILE_EXISTS,
        "%s is not a copy that Starloom published, so it is left alone. Publish to another %s."
            .formatted(file, place));
  }

  private boolean isParquetCopy(Path file) {
    try {
      return Files.exists(file)
          && session.hasRows(
              query(
                  "select 1 from parquet_kv_metadata(%s) where key = cast(%s as blob)",
                  literal(file.toString().replaceAll("[*?\\[]", "[$0]")), literal(PARQUET_MARK)));
    } catch (Failure notParquet) {
      session.cancellation().check();
      return false;
    }
  }

  /** Says that a file may be replaced. The file itself cannot, while a tool has it locked. */
  private static Path markOf(Path file) {
    return file.resolveSibling(file.getFileName() + ".published");
  }

  @Override
  public void withdraw(Path file) {
    if (!Files.exists(markOf(file)) && !isParquetCopy(file)) {
      return;
    }
    try {
      for (Path part :
          List.of(
              file, Path.of(file + ".wal"), draftBeside(file, file.getFileName()), markOf(file))) {
        Files.deleteIfExists(part);
      }
    } catch (IOException e) {
      throw Failure.of(
              ErrorCode.UNWRITABLE,
              "Cannot delete " + file + ", which is no longer published: " + e.getMessage())
          .causedBy(e);
    }
  }

  @Override
  public Path parquetFileOf(String table, Path folder) {
    return folder.resolve(table + PARQUET);
  }

  @Override
  public void export(Path folder, List<Table> tables) {
    for (Table table : tables) {
      Path file = parquetFileOf(table.name(), folder);
      if (Files.exists(file) && !isParquetCopy(file)) {
        throw notACopy(file, "folder");
      }
    }
    Map<Path, Path> drafts = new LinkedHashMap<>();
    try {
      session.inTransaction(
          () -> {
            for (Table table : tables) {
              Path file = parquetFileOf(table.name(), folder);
              Path draft = draftOf(file, file.getFileName());
              drafts.put(draft, file);
              session.execute(
                  "copy %s to %s (format parquet, kv_metadata {%s: 'true'})"
                      .formatted(table, literal(draft), PARQUET_MARK));
              protectLikeWarehouse(draft);
            }
            return drafts;
          });
      drafts.forEach(DuckCopies::rename);
    } finally {
      drafts.keySet().forEach(DuckInstance::deleteTree);
    }
  }

  @Override
  public void writeParquet(Relation rows, Path file) {
    // In their order, by which a fact's periods lie together.
    session.execute(
        "copy " + rows + " to " + literal(file) + " (format parquet, preserve_order true)");
  }

  @Override
  public void restore(Path file) {
    reading(
        file,
        backup ->
            session.inTransaction(
                () -> {
                  tablesIn(DuckWarehouse.CATALOG)
                      .forEach(table -> session.execute(new Statement.DropTable(table)));
                  copyTables(backup, DuckWarehouse.CATALOG, tablesIn(backup));
                  return backup;
                }));
  }

  private <T> T reading(Path file, Function<String, T> work) {
    return attached(file, "read_only", work);
  }

  private void writeDatabase(Path file, Path draft, Consumer<Path> begin, Consumer<String> fill) {
    discard(draft);
    try {
      begin.accept(draft);
      fillDraft(draft, fill);
      rename(draft, file);
    } finally {
      discard(draft);
    }
  }

  private void fillDraft(Path draft, Consumer<String> fill) {
    attached(
        draft,
        // Else a reader who lists tables joins the draft too, and keeps it from its checkpoint.
        "hidden true, storage_version " + literal(DuckWarehouse.STORAGE_VERSION),
        copy -> {
          protectLikeWarehouse(draft);
          session.inTransaction(
              () -> {
                fill.accept(copy);
                return copy;
              });
          return session.execute("checkpoint " + copy);
        });
  }

  private static void discard(Path draft) {
    DuckInstance.deleteTree(draft);
    DuckInstance.deleteTree(Path.of(draft + ".wal"));
  }

  private <T> T attached(Path file, String option, Function<String, T> work) {
    String catalog = "copy_" + UUID.randomUUID().toString().replace("-", "");
    try {
      session.execute(
          "attach " + literal(file) + " as " + catalog + " (type duckdb, " + option + ")");
      return work.apply(catalog);
    } finally {
      session.cancellation().despite(() -> session.execute("detach database if exists " + catalog));
    }
  }

  private void copyTables(String from, String to, List<Table> tables) {
    session
        .rows(
            query(
                "select schema_name from duckdb_schemas() where database_name = %s", literal(from)))
        .stream()
        .map(row -> row.text(0))
        .filter(schema -> tables.stream().anyMatch(table -> !table.schema().equals("main")))
        .forEach(
            schema -> session.execute("create schema if not exists " + to + "." + quote(schema)));
    tables.forEach(
        table ->
            session.execute("create table " + to + "." + table + " as from " + from + "." + table));
  }

  @Override
  public List<Table> modelTables() {
    return tablesIn(DuckWarehouse.CATALOG).stream()
        .filter(table -> table.schema().equals("main"))
        .toList();
  }

  private List<Table> tablesIn(String catalog) {
    return session
        .rows(
            query(
                "select schema_name, table_name from duckdb_tables() where database_name = %s order"
                    + " by all",
                literal(catalog)))
        .stream()
        .map(row -> new Table(row.text(0), row.text(1)))
        .toList();
  }

  /** A copy must be no easier to read than its original. */
  private void protectLikeWarehouse(Path copy) {
    try {
      Files.setPosixFilePermissions(copy, Files.getPosixFilePermissions(warehouseFile));
    } catch (IOException | UnsupportedOperationException noPermissionsHere) {
      // On such a file system, the folder decides.
    }
  }

  /** A name that is the same each time lets the next run clear what a killed one left. */
  private static Path draftOf(Path file, Object name) {
    try {
      Files.createDirectories(requireNonNull(file.getParent()));
      return draftBeside(file, name);
    } catch (IOException e) {
      throw unwritable(file, e);
    }
  }

  private static Path draftBeside(Path file, Object name) {
    return file.resolveSibling("." + name + ".draft");
  }

  private static void rename(Path draft, Path file) {
    try {
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw unwritable(file, e);
    }
  }

  private static Failure unwritable(Path file, IOException cause) {
    return Failure.of(ErrorCode.UNWRITABLE, "Cannot write " + file + ": " + cause.getMessage())
        .causedBy(cause);
  }
}
