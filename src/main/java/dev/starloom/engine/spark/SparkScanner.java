package dev.starloom.engine.spark;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.names;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.ClusterTask;
import dev.starloom.engine.CountedRows;
import dev.starloom.engine.FileScanner;
import dev.starloom.engine.Row;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Sql;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.io.File;
import java.io.Serializable;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Has the cluster read files on shared storage. */
record SparkScanner(SparkSession session, SparkTasks tasks) implements FileScanner {
  /** Spark fills a column of this name with the row's place in its Parquet file, from 0. */
  private static final Column ROW_INDEX = new Column("_tmp_metadata_row_index", ColumnType.BIGINT);

  @Override
  public boolean canRead(Path file) {
    return session.storage().mayHold(file);
  }

  @Override
  public void requireShared(List<Path> files) {
    numbersOf(files);
  }

  @Override
  public Path newFolder() {
    return SharedStorage.create(
        session.workTables().folderOf(session.workTables().sessionTable("files")));
  }

  @Override
  public <R extends Serializable> List<R> run(List<? extends ClusterTask<R>> all) {
    return tasks.run(all, newFolder());
  }

  @Override
  public Relation parquet(List<Path> files, List<Column> columns) {
    Table view = session.workTables().sessionTable("files");
    // Stated, so that no timestamp passes through the session's zone.
    String schema =
        columns.stream()
            .map(
                column ->
                    SparkSqlText.name(column.name()) + " " + session.dialect().name(column.type()))
            .collect(joining(", "));
    session
        .iceberg()
        .run(
            "create temporary view %s (%s) using parquet options (recursiveFileLookup 'true', path %s)"
                .formatted(
                    SparkSqlText.name(view.name()), schema, SparkSqlText.text(patternOf(files))));
    return view;
  }

  @Override
  public Relation numberedParquet(List<Path> files, List<Column> columns) {
    List<String> numbers = numbersOf(files);
    Relation view = parquet(files, Stream.concat(columns.stream(), Stream.of(ROW_INDEX)).toList());
    String line = ROW_INDEX.name() + " + 1 as " + LINE;
    if (files.size() == 1) {
      return query("select *, 0 as %s, %s from %s", FILE_NO, line, view);
    }
    return query(
        """
        select /*+ broadcast(f) */ r.*, f.%s from (select *, input_file_name() as __url, %s from %s) as r
        join (values %s) as f (__url, %1$s) on f.__url = r.__url
        """,
        FILE_NO, line, view, String.join(", ", numbers));
  }

  /** Rows of Spark's name for a file and its number. Spark skips some names without a word. */
  private List<String> numbersOf(List<Path> files) {
    Map<String, Row> seen = new HashMap<>();
    session
        .iceberg()
        .rows(
            "select path, input_file_name(), length, unix_seconds(modificationTime) from binaryFile."
                + SparkSqlText.name(patternOf(files)))
        .forEach(row -> seen.put(withoutServer(row.text(0)), row));
    List<String> numbers = new ArrayList<>();
    for (Path path : files) {
      File file = path.toFile();
      Row there = seen.get(withoutServer(urlOf(path)));
      // A mount may tell other times than its store does.
      boolean isSame =
          there != null
              && there.number(2) == file.length()
              && (session.storage().isStated() || there.number(3) == file.lastModified() / 1000);
      if (there != null && isSame) {
        numbers.add("(" + literal(there.text(1)) + ", " + numbers.size() + ")");
      } else {
        throw Failure.of(
            ErrorCode.NOT_SHARED,
            "the cluster does not see " + urlOf(path) + " as this machine does");
      }
    }
    return numbers;
  }

  @Override
  public String urlOf(Path file) {
    return session.storage().urlOf(file.toAbsolutePath().normalize());
  }

  private static String withoutServer(String url) {
    return url.replaceFirst("^[^:/]+:(//[^/]*)?", "");
  }

  /** Hadoop's pattern for exactly these files. */
  private String patternOf(List<Path> files) {
    List<String> urls = files.stream().map(file -> escaped(urlOf(file))).toList();
    if (urls.size() == 1) {
      return urls.get(0);
    }
    String folder = urls.get(0);
    for (String url : urls) {
      while (!folder.endsWith("/") || !url.startsWith(folder)) {
        folder = folder.substring(0, folder.length() - 1);
      }
    }
    int length = folder.length();
    List<String> names = urls.stream().map(url -> url.substring(length)).toList();
    // Choices that span folders are written out first, which takes one level of escapes away.
    boolean spansFolders = names.stream().anyMatch(name -> name.contains("/"));
    return names.stream()
        .map(name -> spansFolders ? escaped(name) : name)
        .collect(joining(",", folder + "{", "}"));
  }

  private static String escaped(String name) {
    return name.replaceAll("[\\\\*?\\[\\]{},]", "\\\\$0");
  }

  @Override
  public CountedRows store(Relation rows) {
    Table table = session.workTables().sessionTable("scanned");
    return new CountedRows(table, session.write(new Statement.CreateWorkTable(table, rows)));
  }

  @Override
  public Table name(CountedRows rows) {
    return session.workTables().name(rows);
  }

  @Override
  public List<Path> storeAsCsv(Relation rows, List<String> values) {
    Path folder = newFolder();
    String line =
        values.stream()
            .map(
                value ->
                    "coalesce('\"' || replace(validate_utf8(cast("
                        + value
                        + " as text)), '\"', '\"\"') || '\"', '')")
            .collect(joining(", ", "concat_ws(',', ", ")"));
    session.execute(
        "insert overwrite directory %s using text options (compression 'none') select %s from %s as r"
            .formatted(literal(urlOf(folder)), line, rows));
    List<Path> files = SharedStorage.list(folder, "part-");
    // Spark writes one even for no rows, so the listing is a cached one.
    if (files.isEmpty()) {
      throw SharedStorage.unusable(folder, new NoSuchFileException(folder + "/part-*"));
    }
    return files;
  }

  @Override
  public Relation fetch(Relation rows) {
    return session.workTables().inStaging((Table) store(rows).rows());
  }

  @Override
  public String matches(String text, String pattern) {
    // Without the caret, a miss would be tried again from every character.
    return "rlike(" + text + ", " + literal("^(?:" + pattern + ")\\z") + ")";
  }

  @Override
  public String element(List<?> values, String index) {
    return values.stream()
        .map(Sql::literal)
        .collect(joining(", ", "get(array(", "), " + index + ")"));
  }

  @Override
  public String hash(List<String> values) {
    return "xxhash64(" + String.join(", ", values) + ")";
  }

  /** With 64 neighbouring numbers to a bitmap, dense keys make few groups to shuffle. */
  @Override
  public Relation countDistinct(Relation rows, String number, List<String> conditions) {
    return query(
        """
        select sum(bit_count(bits))%s from (
          select bit_or(shiftleft(1L, cast(%s & 63 as int))) as bits%s
          from %s as r group by shiftright(%2$s, 6)) as g
        """,
        IntStream.range(0, conditions.size()).mapToObj(i -> ", sum(n" + i + ")").collect(joining()),
        "(" + number + ")",
        IntStream.range(0, conditions.size())
            .mapToObj(i -> ", " + Session.countOf(conditions.get(i)) + " as n" + i)
            .collect(joining()),
        rows);
  }
}
