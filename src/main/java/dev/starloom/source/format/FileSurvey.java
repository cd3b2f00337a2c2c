package dev.starloom.source.format;

import dev.starloom.source.store.PartitionFolders;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.typing.HeaderMatcher;
import dev.starloom.source.typing.TwoRowHeader;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A table found in a file whose columns nobody has stated.
 *
 * @param settings what a source must say to read it, besides its file and columns
 * @param columns text, unless the file itself has types
 * @param unnamed the headings that give no name of their own, which no source could ask for
 * @param paths the source's {@code paths}, for those of the columns that need one
 * @param outside the paths of a document's values that are in none of its tables
 */
public record FileSurvey(
    SourceFile file,
    Map<String, String> settings,
    List<Column> columns,
    List<String> unnamed,
    Map<String, String> paths,
    List<String> outside) {
  /** How many rows {@link #ofRows} needs. */
  public static final int ROWS_SEEN = 50;

  /** The guess for text that is not Unicode. */
  public static final String LEGACY_ENCODING = "windows-1252";

  private static final Pattern VALUE = Pattern.compile("[-+]?\\d[\\d.,:/ -]*");

  /** From a file's first rows, among which a header is looked for. */
  public static Optional<FileSurvey> ofRows(
      SourceFile file, List<List<String>> rows, Map<String, String> settings) {
    if (rows.isEmpty()) {
      return Optional.empty();
    }
    Optional<List<String>> header = headerAmong(rows);
    Map<String, String> needed = new TreeMap<>(settings);
    if (header.isEmpty()) {
      needed.put("header", "false");
    }
    int width = rows.stream().mapToInt(List::size).max().orElseThrow();
    List<String> headings =
        header.orElseGet(
            () -> IntStream.rangeClosed(1, width).mapToObj(i -> "column_" + i).toList());
    FileSurvey table = ofHeadings(file, needed, headings);
    List<String> unnamed = new ArrayList<>(table.unnamed);
    List<List<String>> below = rows.subList(Math.max(0, rows.indexOf(headings)), rows.size());
    IntStream.range(0, width)
        .filter(at -> isBlank(headings, at) && !below.stream().allMatch(row -> isBlank(row, at)))
        .forEach(at -> unnamed.add("column " + (at + 1)));
    return Optional.of(new FileSurvey(file, needed, table.columns, unnamed, Map.of(), List.of()));
  }

  private static boolean isBlank(List<String> row, int at) {
    return at >= row.size() || row.get(at).isBlank();
  }

  /**
   * The first of the fullest rows, or the row above it if that only leaves a few columns unnamed.
   */
  private static Optional<List<String>> headerAmong(List<List<String>> rows) {
    List<Long> fills =
        rows.stream().map(row -> row.stream().filter(cell -> !cell.isBlank()).count()).toList();
    long most = Collections.max(fills);
    int at = fills.indexOf(most);
    for (int upper = Math.max(0, at - 2); upper <= at && upper + 2 < rows.size(); upper++) {
      TwoRowHeader header = new TwoRowHeader(rows.get(upper), rows.get(upper + 1));
      if (isHeaderOf(header, rows.get(upper + 2))) {
        return Optional.of(header.names());
      }
    }
    boolean isAbove =
        at > 0
            && most > 2
            && fills.get(at - 1) >= most - 1 - most / 10
            && (at == 1 || holdsValues(rows.get(at)));
    return Optional.of(rows.get(isAbove ? at - 1 : at)).filter(row -> !holdsValues(row));
  }

  /** The lower row could be one of data, unless it has words where the next has values. */
  private static boolean isHeaderOf(TwoRowHeader header, List<String> next) {
    List<String> below =
        IntStream.range(0, Math.min(header.lower().size(), next.size()))
            .filter(at -> !header.lower().get(at).isBlank())
            .mapToObj(next::get)
            .toList();
    return !holdsValues(header.upper())
        && !holdsValues(header.lower())
        && holdsValues(below)
        && header.needsBothRows();
  }

  private static boolean holdsValues(List<String> row) {
    return row.stream()
        .map(String::strip)
        .anyMatch(cell -> VALUE.matcher(cell).matches() && !cell.matches("(19|20)\\d\\d"));
  }

  public static FileSurvey ofHeadings(
      SourceFile file, Map<String, String> settings, List<String> headings) {
    return ofColumns(
        file,
        settings,
        headings.stream().map(heading -> new Column(heading, ColumnType.TEXT)).toList());
  }

  /** Of columns that give the same name, a source finds the one that is written most like it. */
  public static FileSurvey ofColumns(
      SourceFile file, Map<String, String> settings, List<Column> written) {
    Map<String, List<Column>> byName =
        written.stream()
            .filter(each -> !each.name().isBlank())
            .collect(
                Collectors.groupingBy(
                    each -> HeaderMatcher.nameOf(each.name()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    List<Column> columns = new ArrayList<>();
    List<Column> unnamed = new ArrayList<>();
    byName.forEach(
        (name, rivals) -> {
          List<Column> exact =
              rivals.stream()
                  .filter(each -> HeaderMatcher.loosenessOf(each.name(), name) == 0)
                  .toList();
          List<Column> best = exact.isEmpty() ? rivals : exact;
          unnamed.addAll(rivals);
          if (best.size() == 1 && !name.isEmpty()) {
            String words = HeaderMatcher.wordsOf(best.get(0).name());
            boolean isClear =
                byName.keySet().stream()
                        .filter(other -> other.replace("_", "").equals(name.replace("_", "")))
                        .count()
                    == 1;
            columns.add(new Column(isClear ? words : name, storable(best.get(0).type())));
            unnamed.remove(best.get(0));
          }
        });
    return new FileSurvey(file, settings, columns, Column.namesOf(unnamed), Map.of(), List.of());
  }

  /** From the headings of records' values, by their paths. Those of one name are numbered. */
  public static FileSurvey ofPaths(
      SourceFile file, Map<String, String> settings, Map<String, String> headings) {
    Map<String, Long> namesakes =
        headings.values().stream()
            .collect(Collectors.groupingBy(HeaderMatcher::wordsOf, Collectors.counting()));
    Map<String, String> paths = new LinkedHashMap<>();
    Set<String> names = new LinkedHashSet<>();
    Set<String> exact =
        headings.values().stream()
            .filter(heading -> heading.equalsIgnoreCase(HeaderMatcher.wordsOf(heading)))
            .map(HeaderMatcher::wordsOf)
            .collect(Collectors.toSet());
    headings.forEach(
        (path, heading) -> {
          String plain = HeaderMatcher.wordsOf(heading);
          String name = plain.isEmpty() ? "field" : plain;
          String free = name;
          // The one that is written most like the name gets it.
          for (int number = 2;
              (exact.contains(free) && !free.equalsIgnoreCase(heading)) || !names.add(free);
              number++) {
            free = name + "_" + number;
          }
          if (!path.equals(heading)
              || !free.equals(plain)
              || namesakes.getOrDefault(plain, 0L) > 1) {
            paths.put(free, path);
          }
        });
    List<Column> columns = names.stream().map(name -> new Column(name, ColumnType.TEXT)).toList();
    return new FileSurvey(file, settings, columns, List.of(), paths, List.of());
  }

  public FileSurvey withOutside(List<String> values) {
    return new FileSurvey(file, settings, columns, unnamed, paths, values);
  }

  /** With a column for each of the file's folders that is named as {@code year=2024}. */
  public FileSurvey withFolderColumns() {
    List<Column> all = new ArrayList<>(columns);
    for (String folder : PartitionFolders.in(file.name()).keySet()) {
      String name = HeaderMatcher.nameOf(folder);
      if (!name.isEmpty() && HeaderMatcher.indexOf(name, Column.namesOf(all)) < 0) {
        all.add(new Column(name, ColumnType.TEXT));
      }
    }
    return new FileSurvey(file, settings, all, unnamed, paths, outside);
  }

  private static ColumnType storable(ColumnType type) {
    if (type instanceof ColumnType.Native other) {
      return other.name().toLowerCase(Locale.ROOT).matches("timestamp\\w*")
          ? ColumnType.TIMESTAMP
          : ColumnType.TEXT;
    }
    return type;
  }
}
