package dev.starloom.plan.catalog;

import dev.starloom.engine.Row;
import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.TableState;
import dev.starloom.load.Target;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.stage.SourceTarget;
import dev.starloom.source.state.SourceState;
import dev.starloom.type.ColumnType;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the warehouse holds, as the last committed run left it. */
public record Catalog(
    int format, Map<String, Entry> entries, Map<String, SourceState> sourceStates) {
  /** The part under which a source's columns are kept, for when its database cannot be reached. */
  private static final String SOURCE_COLUMNS = "described";

  private static final String KEY_SEPARATOR = "\n";

  /**
   * One stored source, view or table.
   *
   * @param sourceColumns a source's columns
   * @param isStale whether a partial run left it behind its inputs
   * @param logicFormat the stored format by whose method its fingerprints were made
   */
  public record Entry(
      Layout layout,
      List<Field> sourceColumns,
      TableState tableState,
      boolean isStale,
      int logicFormat,
      LoadedSettings settings) {
    public Entry asStale() {
      return new Entry(
          layout, sourceColumns, tableState, /* isStale= */ true, logicFormat, settings);
    }

    /** The entry once a target has been loaded. */
    public static Entry of(Target target, LoadedSettings settings, TableState tableState) {
      Layout layout = target.layout();
      List<Layout.Part> parts =
          layout.parts().stream()
              .map(part -> new Layout.Part(part.role(), part.table(), part.fields(), List.of()))
              .toList();
      return new Entry(
          new Layout(layout.kind(), layout.key(), layout.logic(), parts),
          target instanceof SourceTarget ? target.asInput().fields() : List.of(),
          tableState,
          /* isStale= */ false,
          StoredFormat.VERSION,
          settings);
    }
  }

  public static Catalog read(Session session) {
    return read(session, StoredFormat.versionOf(session));
  }

  /** For a caller that knows the warehouse's format. */
  public static Catalog read(Session session, int format) {
    if (format == 0) {
      return new Catalog(format, Map.of(), Map.of());
    }
    Map<String, Map<String, List<Row>>> columns = new HashMap<>();
    session.rows(StoredFormat.COLUMNS).stream()
        .sorted(Comparator.comparingLong(row -> row.number(4)))
        .forEach(
            row ->
                columns
                    .computeIfAbsent(row.text(0), unused -> new LinkedHashMap<>())
                    .computeIfAbsent(row.text(1), unused -> new ArrayList<>())
                    .add(row));
    Map<String, Entry> entries = new TreeMap<>();
    session.stream(
        StoredFormat.read(session, format, StoredFormat.MODELS),
        row -> entries.put(row.text(0), entryOf(row, columns.getOrDefault(row.text(0), Map.of()))));
    Map<String, Map<String, String>> state = new HashMap<>();
    session.stream(
        StoredFormat.SOURCE_STATE,
        row ->
            state
                .computeIfAbsent(row.text(0), unused -> new TreeMap<>())
                .put(row.text(1), row.text(2)));
    return new Catalog(
        format,
        entries,
        state.entrySet().stream()
            .collect(
                Collectors.toMap(Map.Entry::getKey, each -> new SourceState(each.getValue()))));
  }

  private static Entry entryOf(Row model, Map<String, List<Row>> columnsByPart) {
    List<Layout.Part> parts = new ArrayList<>();
    columnsByPart.forEach(
        (role, rows) -> {
          if (!role.equals(SOURCE_COLUMNS)) {
            parts.add(
                new Layout.Part(
                    role,
                    new Table(rows.get(0).text(2), rows.get(0).text(3)),
                    fieldsOf(rows),
                    List.of()));
          }
        });
    List<String> key =
        model.text(2).isEmpty() ? List.of() : List.of(model.text(2).split(KEY_SEPARATOR, -1));
    Layout layout =
        new Layout(
            Layout.Kind.valueOf(model.text(1).toUpperCase(Locale.ROOT)), key, model.text(3), parts);
    TableState tableState =
        new TableState(
            model.number(4),
            model.time(5).map(LocalDateTime::toLocalDate).orElse(null),
            model.isTrue(6),
            model.time(9).map(LocalDateTime::toLocalDate).orElse(null),
            model.number(10));
    return new Entry(
        layout,
        fieldsOf(columnsByPart.getOrDefault(SOURCE_COLUMNS, List.of())),
        tableState,
        model.isTrue(7),
        (int) Math.max(1, model.number(8)),
        model.get(11) == null ? LoadedSettings.UNKNOWN : LoadedSettings.parse(model.text(11)));
  }

  public boolean isSetUp() {
    return format > 0;
  }

  private static List<Field> fieldsOf(List<Row> rows) {
    return rows.stream()
        .map(row -> new Field(row.text(5), ColumnType.named(row.text(6)), row.text(7), row.text(8)))
        .toList();
  }

  public Optional<Entry> entry(String name) {
    return Optional.ofNullable(entries.get(name));
  }

  public SourceState sourceState(String source) {
    return sourceStates.getOrDefault(source, SourceState.EMPTY);
  }

  /** Stores a later catalog in place of this one. */
  public void replaceWith(Session session, Catalog later) {
    new CatalogTable(StoredFormat.MODELS, 1).replace(session, modelRows(), later.modelRows());
    new CatalogTable(StoredFormat.COLUMNS, 1).replace(session, columnRows(), later.columnRows());
    new CatalogTable(StoredFormat.SOURCE_STATE, 2)
        .replace(session, sourceStateRows(), later.sourceStateRows());
  }

  private List<List<?>> modelRows() {
    return entries.entrySet().stream()
        .<List<?>>map(each -> modelRow(each.getKey(), each.getValue()))
        .toList();
  }

  private List<List<?>> columnRows() {
    return entries.entrySet().stream()
        .flatMap(each -> columnRows(each.getKey(), each.getValue()).stream())
        .toList();
  }

  private List<List<?>> sourceStateRows() {
    List<List<?>> rows = new ArrayList<>();
    sourceStates.forEach(
        (source, sourceState) ->
            sourceState.entries().forEach((name, value) -> rows.add(List.of(source, name, value))));
    return rows;
  }

  private static List<@Nullable Object> modelRow(String name, Entry entry) {
    Layout layout = entry.layout();
    TableState tableState = entry.tableState();
    return Arrays.asList(
        name,
        layout.kind().toString(),
        String.join(KEY_SEPARATOR, layout.key()),
        layout.logic(),
        tableState.lastSurrogateKey(),
        tableState.windowStart(),
        tableState.outlivesInput(),
        entry.isStale(),
        entry.logicFormat(),
        tableState.carriedTo(),
        tableState.heldRows(),
        entry.settings().asText());
  }

  private static List<List<?>> columnRows(String name, Entry entry) {
    List<List<?>> rows = new ArrayList<>();
    List<Layout.Part> parts = new ArrayList<>(entry.layout().parts());
    parts.add(new Layout.Part(SOURCE_COLUMNS, Table.model(""), entry.sourceColumns(), List.of()));
    for (Layout.Part part : parts) {
      part.fields()
          .forEach(
              field ->
                  rows.add(
                      List.of(
                          name,
                          part.role(),
                          part.table().schema(),
                          part.table().name(),
                          rows.size(),
                          field.name(),
                          field.type().toString(),
                          field.tracking(),
                          field.logic())));
    }
    return rows;
  }
}
