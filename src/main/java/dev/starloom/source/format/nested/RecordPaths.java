package dev.starloom.source.format.nested;

import static java.util.stream.Collectors.joining;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.source.feed.FileColumns;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.typing.HeaderMatcher;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.type.Column;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A source's {@code records} and {@code paths} as a tree of {@link PathNode}s, and what one file
 * has shown of them.
 */
public final class RecordPaths implements Serializable {
  private static final int MOST_NAMES_KEPT = 100_000;

  final List<Column> columns;
  final FieldNames names;

  /** From the top of the document to the records. */
  final List<PathNode> levels = new ArrayList<>();

  /** For each level, the columns that have their values there. */
  final List<BitSet> columnsByLevel = new ArrayList<>();

  /** The columns that any record has. */
  final BitSet seen = new BitSet();

  /** For columns whose paths a record had only in another spelling, what it had. */
  final Map<String, String> misspellings = new HashMap<>();

  private final Map<String, String> paths;
  private final Map<String, RecordField> fields = new HashMap<>();
  private final Map<String, Boolean> wantedNames = new HashMap<>();

  /**
   * What a name means in a record.
   *
   * @param column the one that it names, or -1
   * @param resembled the one that it is a lookalike of, or -1
   */
  record RecordField(@Nullable PathNode place, int column, int resembled) implements Serializable {}

  /** The source's settings must have passed {@link PathSyntax#faultsIn}. */
  public RecordPaths(ReadContext context, PathSyntax syntax, FieldNames names) {
    this.columns = List.copyOf(context.columns());
    this.names = names;
    this.paths = Map.copyOf(context.source().paths());
    List<String> records = syntax.parseRecords(context.source().records()).orElseThrow();
    for (int level = 0; level <= records.size(); level++) {
      PathNode place =
          new PathNode(syntax.write(records.subList(0, level)), level, /* leadsToRecords= */ true);
      if (level > 0) {
        PathNode parent = levels.get(level - 1);
        FieldPath.alternativesIn(records.get(level - 1))
            .forEach(name -> parent.byName.put(name, place));
      }
      levels.add(place);
      columnsByLevel.add(new BitSet());
    }
    for (int column = 0; column < columns.size(); column++) {
      String text = paths.get(columns.get(column).name());
      FieldPath path = text == null ? null : syntax.parse(text).orElseThrow();
      int level = records.size() - (path == null ? 0 : path.up());
      columnsByLevel.get(level).set(column);
      if (path != null) {
        placeOf(path, levels.get(level), syntax).columns.add(column);
      }
    }
  }

  private static PathNode placeOf(FieldPath path, PathNode start, PathSyntax syntax) {
    PathNode place = start;
    for (int i = 0; i < path.steps().size(); i++) {
      List<String> way = new FieldPath(0, path.steps().subList(0, i + 1)).names();
      String label = PathSyntax.UP.repeat(path.up()) + syntax.write(way);
      FieldPath.Step step = path.steps().get(i);
      place = place.add(step, step instanceof FieldPath.Where where ? label + where : label);
    }
    return place;
  }

  PathNode record() {
    return levels.get(levels.size() - 1);
  }

  RecordField field(String name) {
    RecordField known = fields.get(name);
    if (known != null) {
      return known;
    }
    if (fields.size() > MOST_NAMES_KEPT) {
      fields.values().removeIf(field -> field.place == null);
    }
    PathNode stated = record().byName.get(name);
    int column = withoutPath(names.columnOf(name));
    PathNode place = stated;
    if (column >= 0) {
      place = new PathNode(name, record().level, /* leadsToRecords= */ false);
      place.columns.add(column);
      Optional.ofNullable(stated).ifPresent(place::include);
    }
    RecordField field = new RecordField(place, column, withoutPath(names.resembledBy(name)));
    fields.put(name, field);
    return field;
  }

  /** Whether something has most of the records' fields, or has mostly those. */
  boolean couldBeRecord(Outline other) {
    PathNode record = record();
    if (other.names().isEmpty()) {
      return (record.isValue() || record.hasChoices()) && other.isListOfValues();
    }
    long wanted =
        record.byName.size()
            + columns.stream().filter(column -> !paths.containsKey(column.name())).count();
    return other.isLike(wanted, other.names().stream().filter(this::isWanted).count());
  }

  /** Unlike {@link #field}, this does not count the name among the file's headings. */
  private boolean isWanted(String name) {
    if (wantedNames.size() > MOST_NAMES_KEPT) {
      wantedNames.clear();
    }
    return wantedNames.computeIfAbsent(
        name,
        unused -> withoutPath(names.columnOf(name)) >= 0 || !record().resembledBy(name).isEmpty());
  }

  private int withoutPath(int column) {
    return column >= 0 && paths.containsKey(columns.get(column).name()) ? -1 : column;
  }

  /** Takes in what a copy has seen in another part of the file. */
  public void add(RecordPaths other) {
    seen.or(other.seen);
    misspellings.putAll(other.misspellings);
    record().metIn += other.record().metIn;
    other.fields.keySet().forEach(this::field);
  }

  /**
   * Once all records are read: notes the file's names, and fails if it lacks a column.
   *
   * @param advice gives what to say besides, of a missing column or its path
   */
  public void finish(SourceFile file, FileColumns known, UnaryOperator<String> advice) {
    known.recordHeadings(file, headings());
    List<String> missing =
        IntStream.range(0, columns.size())
            .filter(i -> !seen.get(i))
            .mapToObj(i -> columns.get(i).name())
            .toList();
    if (record().metIn > 0 && !missing.isEmpty()) {
      known.allowMissingFields(
          file,
          missing,
          lacked ->
              Failure.of(
                  ErrorCode.MISSING_COLUMN,
                  "%s has no column %s in any record. %s Nothing was loaded."
                      .formatted(
                          file.name(),
                          lacked.stream().map(this::withPath).collect(joining(", ")),
                          adviceOn(lacked.get(0), advice))));
    }
  }

  private String adviceOn(String column, UnaryOperator<String> advice) {
    String found = misspellings.get(column);
    return found == null
        ? advice.apply(paths.getOrDefault(column, column))
        : "It has " + found + " there. Use the file's spelling in paths.";
  }

  private String withPath(String column) {
    return paths.containsKey(column) ? column + " (" + paths.get(column) + ")" : column;
  }

  /** The columns that the records have had, then as many other names as a table has. */
  private List<String> headings() {
    Stream<String> byPath =
        seen.stream().mapToObj(i -> columns.get(i).name()).filter(paths::containsKey);
    Stream<String> byName =
        fields.keySet().stream()
            .filter(name -> field(name).column == names.columnOf(name))
            .sorted(
                Comparator.comparing((String name) -> field(name).column < 0)
                    .thenComparing(Comparator.naturalOrder()));
    return Stream.concat(byPath, byName).limit(HeaderMatcher.MOST_COLUMNS).toList();
  }
}
