package dev.starloom.source.file;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.FileScanner;
import dev.starloom.engine.Query;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Row;
import dev.starloom.engine.Session;
import dev.starloom.project.Column;
import dev.starloom.project.ColumnType;
import dev.starloom.project.Failure;
import dev.starloom.source.typing.Header;
import dev.starloom.source.typing.Input;
import dev.starloom.source.typing.Job;
import dev.starloom.source.typing.SharedInput;
import dev.starloom.source.typing.Spool;
import dev.starloom.source.typing.SpooledRows;
import dev.starloom.source.typing.Unsure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Parquet files, which DuckDB reads itself. A row's line is its number in its file. */
final class ParquetInput implements Input {
  private static final String FILE_INDEX = "file_index";

  private final Job job;
  private final List<SourceFile> files;
  private final List<Group> groups = new ArrayList<>();
  private @Nullable List<Row> sample;

  /** Stands for a column that a file does not have. */
  private static final Column ABSENT = new Column("", ColumnType.TEXT);

  /** Neighbouring files of one schema, and its column for each of the source's. */
  private record Group(int firstFileNo, List<Path> paths, List<Column> columns) {}

  ParquetInput(Job job, List<SourceFile> files, FileColumns columns) {
    this.job = job;
    this.files = files;
    List<Path> paths = new ArrayList<>();
    for (SourceFile file : files) {
      try {
        paths.add(file.unpacked(job.workbench()));
      } catch (IOException e) {
        throw file.unreadable(e);
      }
    }
    Map<String, String> schemas = schemasOf(paths);
    String previous = null;
    List<Column> all = List.of();
    for (int i = 0; i < paths.size(); i++) {
      String schema = schemas.get(paths.get(i).toAbsolutePath().toString());
      // A column of that name hides DuckDB's own, so such a file is read alone.
      if (schema == null
          || !schema.equals(previous)
          || schema.toLowerCase(Locale.ROOT).contains(FILE_INDEX)) {
        all = columnsOf(job.session(), paths.get(i), files.get(i));
        groups.add(new Group(i, new ArrayList<>(), wantedAmong(all, files.get(i), columns)));
      }
      columns.note(files.get(i), Column.namesOf(all));
      groups.get(groups.size() - 1).paths().add(paths.get(i));
      previous = schema;
    }
  }

  private Map<String, String> schemasOf(List<Path> paths) {
    Map<String, String> schemas = new HashMap<>();
    try {
      job.session().stream(
          query(
              "select file_name, list((name, duckdb_type, logical_type) order by"
                  + " column_id)::varchar from parquet_schema(%s) group by all",
              Spool.paths(paths)),
          row -> schemas.put(row.text(0), row.text(1)));
    } catch (Failure damaged) {
      // Each file is then described alone, which names the one at fault.
    }
    return schemas;
  }

  static List<Column> columnsOf(Session session, Path path, SourceFile file) {
    try {
      return session.describe(
          query("from read_parquet(%s, hive_partitioning = false)", Spool.paths(List.of(path))));
    } catch (Failure e) {
      throw file.unreadable(
          new IOException("it is cut off or no Parquet file. " + e.problems().get(0).message(), e));
    }
  }

  private static List<Column> wantedAmong(List<Column> all, SourceFile file, FileColumns columns) {
    Header header = columns.header();
    List<String> names = Column.namesOf(all);
    int[] positions =
        header
            .positionsIn(names, file.name())
            .or(
                () ->
                    columns
                        .withoutMissing(file, header, header.notFound(file.name(), ""))
                        .positionsIn(names, file.name()))
            .orElseThrow();
    return Arrays.stream(positions)
        .mapToObj(at -> at == Header.ABSENT ? ABSENT : all.get(at))
        .toList();
  }

  @Override
  public List<String> files() {
    return files.stream().map(SourceFile::name).toList();
  }

  @Override
  public Form formOf(String column) {
    int index = job.names().indexOf(column);
    ColumnType wanted = job.columns().get(index).type();
    List<ColumnType> stored =
        groups.stream()
            .map(group -> group.columns().get(index))
            .filter(each -> !each.equals(ABSENT))
            .map(Column::type)
            .toList();
    if (stored.contains(ColumnType.TEXT)) {
      return Form.WRITTEN;
    }
    // A double may be a widened float, whose text says what was meant.
    boolean fits =
        !wanted.equals(ColumnType.DOUBLE)
            && stored.stream()
                .allMatch(
                    type ->
                        type.equals(wanted)
                            || (type.equals(ColumnType.INT) && wanted.equals(ColumnType.BIGINT)));
    return fits ? Form.TYPED : Form.EXACT;
  }

  @Override
  public Relation located() {
    return new Query(groups.stream().map(this::select).collect(joining(" union all ")));
  }

  /** A select list of the cells, from a file's column for each of the source's. */
  String cellsOf(List<Column> columns) {
    List<String> list = new ArrayList<>();
    for (int i = 0; i < job.columns().size(); i++) {
      Column wanted = job.columns().get(i);
      Column stored = columns.get(i);
      String cell =
          stored.type().toString().matches("STRUCT.*|MAP.*|.*]")
              ? "to_json(" + quote(stored.name()) + ")"
              : stored.equals(ABSENT) ? "null" : quote(stored.name());
      list.add(
          cell
              + "::"
              + (formOf(wanted.name()) == Form.TYPED ? wanted.type() : "varchar")
              + " as "
              + quote(wanted.name()));
    }
    return String.join(", ", list);
  }

  private String select(Group group) {
    return query(
            """
            select %s, (%s + %s)::int as %s, file_row_number + 1 as %s, null::varchar as %s
            from read_parquet(%s, hive_partitioning = false)
            """,
            cellsOf(group.columns()),
            group.paths().size() == 1 ? "0" : FILE_INDEX,
            group.firstFileNo(),
            FILE_NO,
            LINE,
            FAULT,
            Spool.paths(group.paths()))
        .select();
  }

  @Override
  public Optional<Relation> ifFaultless() {
    return Optional.of(located());
  }

  @Override
  public SharedInput sharedWith(FileScanner scanner) {
    if (files.stream().anyMatch(SourceFile::isPacked)) {
      throw new Unsure("the cluster unpacks no Parquet file");
    }
    List<Column> stored = groups.get(0).columns();
    for (Group group : groups) {
      if (!group.columns().equals(stored) || stored.contains(ABSENT)) {
        throw new Unsure(
            files.get(group.firstFileNo()).name()
                + " has other names or types than "
                + files.get(0).name());
      }
      SharedParquet.requirePlainTypes(job, group.paths().get(0), stored);
    }
    return new SharedParquet(this, files.stream().map(SourceFile::path).toList(), stored, scanner);
  }

  @Override
  public List<String> sample(String column) {
    if (sample == null) {
      sample = job.session().rows(query("from %s limit %s", located(), SpooledRows.SAMPLE_SIZE));
    }
    int index = job.names().indexOf(column);
    return sample.stream()
        .filter(row -> row.get(index) != null)
        .map(row -> row.text(index))
        .toList();
  }
}
