package dev.starloom.source.format.parquet;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.and;
import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.JdbcSession;
import dev.starloom.engine.Row;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Query;
import dev.starloom.engine.sql.Relation;
import dev.starloom.error.Failure;
import dev.starloom.source.cluster.ClusterParser;
import dev.starloom.source.cluster.ClusterReadable;
import dev.starloom.source.feed.FileColumns;
import dev.starloom.source.scratch.ScratchCsv;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.text.CsvLayout;
import dev.starloom.source.text.DelimitedText;
import dev.starloom.source.typing.HeaderMatcher;
import dev.starloom.source.typing.ParsedRows;
import dev.starloom.source.typing.RawRows;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.source.typing.RowSpool;
import dev.starloom.source.value.CellKind;
import dev.starloom.type.ColumnType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Parquet files, which DuckDB decodes. A row's line is its number in its file.
 *
 * <p>If every stored value is already the column's value, the files are read where they lie.
 * Otherwise DuckDB writes their cells to a scratch file, which is parsed as any other.
 */
final class ParquetRawRows implements RawRows, ClusterReadable {
  private static final String FILE_INDEX = "file_index";
  private static final String ROW_NUMBER = "file_row_number";
  private static final int FIRST_ROWS = 10_000;

  private final ReadContext context;
  private final List<SourceFile> files;
  private final List<Path> paths = new ArrayList<>();
  private final List<SchemaGroup> groups = new ArrayList<>();
  private final List<Map<Integer, String>> folderValues = new ArrayList<>();
  private boolean isReadInPlace;

  /**
   * Neighbouring files of one schema.
   *
   * @param names those of all its columns
   * @param columns its column for each of the source's
   */
  record SchemaGroup(
      int firstFileNo, List<Path> paths, List<String> names, List<ParquetColumn> columns) {}

  ParquetRawRows(ReadContext context, List<SourceFile> files, FileColumns columns) {
    this.context = context;
    this.files = files;
    for (SourceFile file : files) {
      try {
        paths.add(file.unpackedPath(context.scratch()));
      } catch (IOException e) {
        throw file.unreadable(e);
      }
    }
    Map<String, String> schemas = paths.size() == 1 ? Map.of() : schemasOf(paths);
    String previous = null;
    for (int i = 0; i < paths.size(); i++) {
      String schema = schemas.get(paths.get(i).toAbsolutePath().toString());
      // A column of that name hides DuckDB's own, so such a file is read alone.
      if (schema == null
          || !schema.equals(previous)
          || !columns.inFoldersOf(files.get(i)).equals(columns.inFoldersOf(files.get(i - 1)))
          || schema.toLowerCase(Locale.ROOT).contains(FILE_INDEX)) {
        groups.add(groupFrom(i, columns));
      }
      SchemaGroup group = groups.get(groups.size() - 1);
      columns.recordHeadings(files.get(i), group.names());
      group.paths().add(paths.get(i));
      folderValues.add(columns.folderValuesOf(files.get(i)));
      previous = schema;
    }
    groups.forEach(this::addFolderColumns);
  }

  /** DuckDB then gives their values too, so that the files can still be read where they lie. */
  private void addFolderColumns(SchemaGroup group) {
    List<Map<Integer, String>> values =
        folderValues.subList(group.firstFileNo(), group.firstFileNo() + group.paths().size());
    for (int column : values.get(0).keySet()) {
      group
          .columns()
          .set(
              column,
              ParquetColumn.ofFolders(
                  values.stream().map(each -> requireNonNull(each.get(column))).toList(),
                  values.size() == 1 ? "0" : FILE_INDEX + "::bigint",
                  context.columns().get(column).type()));
    }
  }

  @Override
  public List<Map<Integer, String>> folderValues() {
    return folderValues;
  }

  private Map<String, String> schemasOf(List<Path> paths) {
    Map<String, String> schemas = new HashMap<>();
    try {
      context.session().stream(
          query(
              "select file_name, list((name, duckdb_type, logical_type) order by"
                  + " column_id)::varchar from parquet_schema(%s) group by all",
              ScratchCsv.pathListSql(paths)),
          row -> schemas.put(row.text(0), row.text(1)));
    } catch (Failure damaged) {
      // Each file is then described alone, which names the one at fault.
    }
    return schemas;
  }

  static Relation rowsOf(List<Path> paths) {
    return query("from read_parquet(%s, hive_partitioning = false)", ScratchCsv.pathListSql(paths));
  }

  /** Asks DuckDB about a file, which may be no Parquet file at all. */
  static <T> T describing(SourceFile file, Supplier<T> question) {
    try {
      return question.get();
    } catch (Failure e) {
      throw file.unreadable(
          new IOException("it is cut off or no Parquet file. " + e.problems().get(0).message(), e));
    }
  }

  private SchemaGroup groupFrom(int fileNo, FileColumns columns) {
    SourceFile file = files.get(fileNo);
    // DuckDB takes INT96, in which Spark and Hive store instants, for a time without a zone.
    Relation described =
        query(
            """
        select column_name, if(type = 'INT96', %s, column_type), precision > %s
        from (select *, row_number() over () as position from (describe %s))
        left join (select distinct on (name) name, type, precision from parquet_schema(%s) where type = 'INT96' or precision is not null)
          on name = column_name and column_type in ('TIMESTAMP', 'DOUBLE')
        order by position
        """,
            literal(ParquetColumn.ZONED),
            ColumnType.Decimal.MAX_PRECISION,
            rowsOf(List.of(paths.get(fileNo))).select(),
            ScratchCsv.pathListSql(List.of(paths.get(fileNo))));
    List<Row> all = describing(file, () -> context.session().rows(described));
    List<String> names = all.stream().map(row -> row.text(0)).toList();
    HeaderMatcher header = columns.headerMatcher(file);
    int[] positions =
        header
            .positionsIn(names, file.name())
            .or(
                () ->
                    columns
                        .withoutMissing(file, header, header.notFound(file.name(), ""))
                        .positionsIn(names, file.name()))
            .orElseThrow();
    List<ParquetColumn> wanted = new ArrayList<>();
    for (int at : positions) {
      ColumnType type = context.columns().get(wanted.size()).type();
      if (at != HeaderMatcher.ABSENT && all.get(at).isTrue(2) && !type.equals(ColumnType.DOUBLE)) {
        throw file.tooLarge(
            "stores "
                + names.get(at)
                + " as a decimal of more than 38 digits, which can only be read as a double. Export it with fewer, or declare it a double");
      }
      wanted.add(
          at == HeaderMatcher.ABSENT
              ? ParquetColumn.absent(type)
              : new ParquetColumn(ParquetColumn.nameAt(at), all.get(at).text(1), type));
    }
    return new SchemaGroup(fileNo, new ArrayList<>(), names, wanted);
  }

  @Override
  public List<String> files() {
    return files.stream().map(SourceFile::name).toList();
  }

  @Override
  public CellKind cellKindOf(String column) {
    int index = context.columnNames().indexOf(column);
    List<CellKind> kinds =
        groups.stream()
            .map(group -> group.columns().get(index))
            .filter(stored -> !stored.isAbsent())
            .map(ParquetColumn::kind)
            .distinct()
            .toList();
    return kinds.size() == 1 ? kinds.get(0) : CellKind.MARKED;
  }

  @Override
  public ParsedRows parse(ReadContext read) {
    Optional<ParsedRows> inPlace = context.masking().isNone() ? inPlace() : Optional.empty();
    isReadInPlace = inPlace.isPresent();
    return inPlace.orElseGet(() -> ParsedRows.of(read, this));
  }

  @Override
  public boolean isReadInPlace() {
    return isReadInPlace;
  }

  private Optional<ParsedRows> inPlace() {
    List<String> nulls = context.source().nulls();
    ParquetInstants instants = ParquetInstants.of(context, instantsByColumn());
    Function<ParquetColumn, Optional<ParquetColumn.AsStored>> asStored =
        column -> column.asStored(nulls, instants.arithmetic());
    if (groups.stream()
        .flatMap(group -> group.columns().stream())
        .map(asStored)
        .anyMatch(Optional::isEmpty)) {
      return Optional.empty();
    }
    List<Long> rowsBefore = rowsBeforeEachFile();
    Set<ParquetColumn> plain =
        rowsBefore.get(paths.size()) > FIRST_ROWS ? plainAtFirst(nulls) : Set.of();
    Optional<ParsedRows> rows =
        inPlace(
                rowsBefore,
                column ->
                    plain.contains(column) ? column.asPlainText(nulls) : asStored.apply(column))
            .or(() -> plain.isEmpty() ? Optional.empty() : inPlace(rowsBefore, asStored));
    rows.ifPresent(read -> context.inexactTimes().addCompressed(instants.compressed()));
    return rows;
  }

  private Map<String, Relation> instantsByColumn() {
    Map<String, Relation> instants = new LinkedHashMap<>();
    for (int i = 0; i < context.columns().size(); i++) {
      int column = i;
      if (groups.stream()
          .anyMatch(group -> group.columns().get(column).stored().equals(ParquetColumn.ZONED))) {
        instants.put(
            context.columnNames().get(column),
            select(
                group ->
                    group.columns().get(column).instantMicros() + " as " + ParquetInstants.MICROS));
      }
    }
    return instants;
  }

  /** The columns whose first rows are plain text. */
  private Set<ParquetColumn> plainAtFirst(List<String> nulls) {
    SchemaGroup first = groups.get(0);
    List<ParquetColumn> texts =
        first.columns().stream().filter(column -> column.asPlainText(nulls).isPresent()).toList();
    if (texts.isEmpty()) {
      return Set.of();
    }
    List<Long> odd =
        context
            .session()
            .counts(
                query(
                    "select *%s %s limit %s",
                    first.paths().size() == 1 ? "" : ", " + FILE_INDEX, renamed(first), FIRST_ROWS),
                texts.stream()
                    .map(
                        column -> "not (" + column.asPlainText(nulls).orElseThrow().isValue() + ")")
                    .toList());
    return IntStream.range(0, texts.size())
        .filter(i -> odd.get(i) == 0)
        .mapToObj(texts::get)
        .collect(Collectors.toSet());
  }

  private Optional<ParsedRows> inPlace(
      List<Long> rowsBefore, Function<ParquetColumn, Optional<ParquetColumn.AsStored>> asStored) {
    Relation rows =
        select(
            group -> {
              List<ParquetColumn.AsStored> columns =
                  group.columns().stream().map(asStored).map(Optional::orElseThrow).toList();
              return "%s, %s as __is_value, %s as %s, %s + 1 as %s, %s + %5$s + 1 as %s"
                  .formatted(
                      IntStream.range(0, columns.size())
                          .mapToObj(
                              i ->
                                  columns.get(i).value()
                                      + " as "
                                      + quote(context.columnNames().get(i)))
                          .collect(joining(", ")),
                      and(columns.stream().map(ParquetColumn.AsStored::isValue).toList()),
                      fileNoIn(group),
                      ParsedRows.FILE_NO,
                      ROW_NUMBER,
                      ParsedRows.LINE,
                      group.paths().size() == 1
                          ? rowsBefore.get(group.firstFileNo())
                          : rowsBefore + "[" + fileNoIn(group) + " + 1]",
                      Markers.NUMBER);
            });
    return ParsedRows.ofValues(context, rows, "__is_value", rowsBefore.get(paths.size()));
  }

  /** And then the number of all the rows. */
  private List<Long> rowsBeforeEachFile() {
    Map<String, Long> counts = new HashMap<>();
    context.session().stream(
        query(
            "select file_name, num_rows from parquet_file_metadata(%s)",
            ScratchCsv.pathListSql(paths)),
        row -> counts.put(row.text(0), row.number(1)));
    List<Long> before = new ArrayList<>(List.of(0L));
    paths.forEach(
        path ->
            before.add(
                before.get(before.size() - 1)
                    + requireNonNull(counts.get(path.toAbsolutePath().toString()))));
    return before;
  }

  @Override
  public List<DelimitedText> texts() throws IOException {
    List<CellKind> kinds = context.columnNames().stream().map(this::cellKindOf).toList();
    Relation cells =
        select(
            group ->
                IntStream.range(0, kinds.size())
                    .mapToObj(i -> group.columns().get(i).cellAs(kinds.get(i)) + " as c" + i)
                    .collect(
                        joining(
                            ", ",
                            fileNoIn(group) + " as f, " + ROW_NUMBER + " + 1 as l, null as n, ",
                            "")));
    if (!context.masking().isNone()) {
      return spooled(cells);
    }
    Path file = context.scratchFile(".csv");
    context
        .session()
        .execute(
            "copy %s to %s (format csv, header false)".formatted(cells, literal(file.toString())));
    return List.of(DelimitedText.ofScratch(file, CsvLayout.located(kinds.size())));
  }

  /** The slower way, on which cells are masked before they are written. */
  private List<DelimitedText> spooled(Relation cells) throws IOException {
    RowSpool spool = new RowSpool(context);
    try (spool) {
      context.session().stream(
          query("select f, l, columns('^c\\d+$')::varchar from %s", cells),
          row -> {
            try {
              spool.add(
                  (int) row.number(0),
                  row.number(1),
                  null,
                  row.values().stream().skip(2).toArray(String[]::new));
            } catch (IOException e) {
              throw JdbcSession.failure(e);
            }
          });
    }
    return spool.texts();
  }

  @Override
  public Optional<String> whyNotOnCluster() {
    return files.stream().anyMatch(SourceFile::isGzipped)
        ? Optional.of("a Parquet file is gzipped")
        : ClusterParquet.whyNot(groups);
  }

  @Override
  public Relation parseOn(ClusterParser parser) {
    ClusterParquet stored = new ClusterParquet(context, groups, parser);
    Optional<Relation> inPlace = stored.inPlace();
    isReadInPlace = inPlace.isPresent();
    return inPlace.orElseGet(
        () -> stored.parsed(context.columnNames().stream().map(this::cellKindOf).toList()));
  }

  private static String fileNoIn(SchemaGroup group) {
    return "("
        + (group.paths().size() == 1 ? "" : FILE_INDEX + " + ")
        + group.firstFileNo()
        + ")::int";
  }

  private Relation select(Function<SchemaGroup, String> list) {
    return new Query(
        groups.stream()
            .map(group -> "select " + list.apply(group) + " " + renamed(group))
            .collect(joining(" union all ")));
  }

  /**
   * A {@code from} that names the columns by position, so that no name of theirs means anything.
   */
  private static String renamed(SchemaGroup group) {
    return rowsOf(group.paths()).select()
        + IntStream.range(0, group.names().size())
            .mapToObj(ParquetColumn::nameAt)
            .collect(joining(", ", " as p(", ")"));
  }
}
