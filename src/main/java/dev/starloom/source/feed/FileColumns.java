package dev.starloom.source.feed;

import static java.util.Objects.requireNonNull;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Words;
import dev.starloom.project.spec.Source;
import dev.starloom.source.state.SourceState;
import dev.starloom.source.store.PartitionFolders;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.typing.HeaderMatcher;
import dev.starloom.source.typing.ReadContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Which of a source's columns each file of a read must have. A feed's file may lack one that only
 * later files have, and a JSON file one that any other has.
 */
public final class FileColumns {
  /** Then a column: the names that it has had. */
  private static final String FORMER = "former:";

  private final ReadContext context;
  private final FileLedger ledger;
  private final Supplier<HeaderMatcher> headers;
  private final Map<String, Integer> ranks = new HashMap<>();
  private final Set<String> loaded;
  private final Map<List<String>, List<String>> columnsByHeadings = new HashMap<>();

  /** For each column, the earliest file that has it. */
  private final Map<String, FileWithColumn> firstHolders = new HashMap<>();

  /** Those that some loaded files have and none lacks. */
  private final Set<String> established = new HashSet<>();

  private final Map<String, List<String>> headingsByLabel = new HashMap<>();
  private final Map<SourceFile, MissingColumns> missingByFile = new LinkedHashMap<>();

  /** For each file whose headings are known, the columns that it leaves to its folders. */
  private final Map<String, Map<Integer, String>> folderValues = new HashMap<>();

  private record FileWithColumn(int rank, List<String> headings) {}

  /** Where a file names its columns. */
  private enum Naming {
    HEADER,
    EVERY_ROW
  }

  private record MissingColumns(List<String> columns, Naming naming, Supplier<Failure> failure) {}

  /**
   * Starts from what the ledger knows.
   *
   * @param order the labels of all the source's files
   * @param loaded those that earlier runs loaded as they are now
   */
  public FileColumns(
      ReadContext context, FileLedger ledger, List<String> order, Set<String> loaded) {
    this.context = context;
    this.ledger = ledger;
    this.loaded = loaded;
    context
        .source()
        .renamed()
        .keySet()
        .forEach(
            column ->
                context
                    .state()
                    .put(
                        FORMER + column,
                        SourceState.join(
                            formerNamesOf(column, context.source(), context.state()))));
    this.headers = headerMatchersOf(context.source(), context.state(), context.columnNames());
    order.forEach(label -> ranks.put(label, ranks.size()));
    Set<String> lacked = new HashSet<>();
    for (LedgerEntry file : ledger.files()) {
      if (!file.headings().isEmpty()) {
        List<String> columns = noteHolder(file.label(), ledger.headingsOf(file));
        established.addAll(columns);
        context.columnNames().stream()
            .filter(column -> !columns.contains(column))
            .forEach(lacked::add);
      }
    }
    established.removeAll(lacked);
  }

  /** Makes searches for a source's columns, by their present names or those that they had. */
  static Supplier<HeaderMatcher> headerMatchersOf(
      Source source, Map<String, String> state, Collection<String> columns) {
    Map<String, List<String>> former = new HashMap<>();
    columns.forEach(column -> former.put(column, formerNamesOf(column, source, state)));
    return () -> new HeaderMatcher(List.copyOf(columns), former);
  }

  private static List<String> formerNamesOf(
      String column, Source source, Map<String, String> state) {
    List<String> last =
        Stream.ofNullable(source.renamed().get(column)).map(HeaderMatcher::nameOf).toList();
    return Stream.concat(
            last.stream(),
            Stream.concat(Stream.of(column), last.stream())
                .flatMap(name -> SourceState.split(state.getOrDefault(FORMER + name, "")).stream()))
        .distinct()
        .toList();
  }

  public HeaderMatcher headerMatcher() {
    return headers.get();
  }

  /** A search for a file's header, which need not have what the file's folders give. */
  public HeaderMatcher headerMatcher(SourceFile file) {
    return headerMatcher().withOptional(inFoldersOf(file));
  }

  /** The columns that a file's folders name, as {@code year=2024/} does. */
  public List<String> inFoldersOf(SourceFile file) {
    return namedByFolders(context.source(), headerMatcher(), file.name()).keySet().stream()
        .map(context.columnNames()::get)
        .toList();
  }

  /** Their values by column number; none if they would leave the file no column of its own. */
  static Map<Integer, String> namedByFolders(Source source, HeaderMatcher matcher, String path) {
    List<String> columns = List.copyOf(source.columns().keySet());
    Map<Integer, String> values = new TreeMap<>();
    PartitionFolders.in(path).forEach((name, value) -> values.put(matcher.columnOf(name), value));
    values.keySet().removeIf(column -> column < 0 || source.statesPlaceOf(columns.get(column)));
    return values.size() < columns.size() ? values : Map.of();
  }

  /** What its folders give a file's rows, by column number. A column of its own comes first. */
  public Map<Integer, String> folderValuesOf(SourceFile file) {
    Map<Integer, String> known = folderValues.get(file.name());
    return known != null ? known : namedByFolders(context.source(), headerMatcher(), file.name());
  }

  private List<String> noteHolder(String label, List<String> headings) {
    List<String> columns = columnsByHeadings.computeIfAbsent(headings, headerMatcher()::columnsIn);
    FileWithColumn holder = new FileWithColumn(ranks.getOrDefault(label, 0), headings);
    columns.forEach(
        column ->
            firstHolders.merge(
                column, holder, (one, other) -> one.rank() <= other.rank() ? one : other));
    return columns;
  }

  /** Notes all the headings of a file. A read's files come in their order. */
  public void recordHeadings(SourceFile file, Collection<String> written) {
    List<String> headings = new ArrayList<>(written);
    Map<Integer, String> given = new TreeMap<>(folderValuesOf(file));
    if (!given.isEmpty()) {
      List<String> own =
          columnsByHeadings.computeIfAbsent(List.copyOf(written), headerMatcher()::columnsIn);
      given.keySet().removeIf(column -> own.contains(context.columnNames().get(column)));
      given.keySet().forEach(column -> headings.add(context.columnNames().get(column)));
    }
    folderValues.put(file.name(), given);
    headingsByLabel.put(context.labelOf(file.name()), headings);
    noteHolder(context.labelOf(file.name()), headings);
  }

  /**
   * A search for the columns that another did find in a file.
   *
   * @param failure is thrown if the file may not lack the rest
   */
  public HeaderMatcher withoutMissing(SourceFile file, HeaderMatcher missed, Failure failure) {
    String label = context.labelOf(file.name());
    Predicate<String> isDue =
        column -> {
          FileWithColumn first = firstHolders.get(column);
          return (first != null && first.rank() <= ranks.getOrDefault(label, 0))
              || (established.contains(column) && !loaded.contains(label));
        };
    if (missed.missing().stream().anyMatch(isDue)) {
      throw failure;
    }
    allowMissing(file, new MissingColumns(missed.missing(), Naming.HEADER, () -> failure));
    return missed.withoutMissing();
  }

  /** For a file whose rows name their own fields, and of which none names these. */
  public void allowMissingFields(
      SourceFile file, List<String> columns, Function<List<String>, Failure> failure) {
    List<String> lacked = new ArrayList<>(columns);
    lacked.removeAll(inFoldersOf(file));
    if (!lacked.isEmpty()) {
      allowMissing(file, new MissingColumns(lacked, Naming.EVERY_ROW, () -> failure.apply(lacked)));
    }
  }

  private void allowMissing(SourceFile file, MissingColumns missing) {
    Source source = context.source();
    List<String> columns = missing.columns();
    if (!(source.isFeed() || (source.api() != null && source.isDelta()))
        || columns.isEmpty()
        || columns.stream().anyMatch(source.key()::contains)
        || columns.stream().anyMatch(source::isChangeTimestamp)
        || columns.size() + inFoldersOf(file).size() == context.columns().size()) {
      throw missing.failure().get();
    }
    missingByFile.put(file, missing);
  }

  /** Once all files are read: checks what they lack, remembers their headings, and gives notes. */
  public List<String> finish() {
    Map<String, Integer> counts = new TreeMap<>();
    missingByFile.forEach(
        (file, missing) -> {
          for (String column : missing.columns()) {
            FileWithColumn first = firstHolders.get(column);
            if (first == null) {
              throw missing.failure().get();
            }
            if (missing.naming() == Naming.EVERY_ROW) {
              requireNoNewField(file, column);
            } else {
              requireNotRenamed(file, column, first);
              counts.merge(column, 1, Integer::sum);
            }
          }
        });
    headingsByLabel.forEach(ledger::recordHeadings);
    return counts.entrySet().stream()
        .map(each -> each.getKey() + " is NULL in " + Words.count(each.getValue(), "earlier file"))
        .toList();
  }

  /** Where one heading ends just as another takes its place, NULL would be a guess. */
  private void requireNotRenamed(SourceFile file, String column, FileWithColumn first) {
    String label = context.labelOf(file.name());
    List<String> headings = requireNonNull(headingsByLabel.get(label));
    int place =
        IntStream.range(0, first.headings().size())
            .filter(
                at -> headerMatcher().columnsIn(List.of(first.headings().get(at))).contains(column))
            .findFirst()
            .orElse(headings.size());
    if (!loaded.contains(label)
        && place < headings.size()
        && !headings.get(place).isBlank()
        && HeaderMatcher.indexOf(headings.get(place), first.headings()) < 0
        && headerMatcher().columnsIn(List.of(headings.get(place))).isEmpty()) {
      throw mayBeRenamed(
          file, column, headings.get(place), "load this file before you add " + column);
    }
  }

  /** The same where fields have no places: one that every file had ends as another begins. */
  private void requireNoNewField(SourceFile file, String column) {
    if (established.contains(column)) {
      for (String field : requireNonNull(headingsByLabel.get(context.labelOf(file.name())))) {
        if (headerMatcher().columnOf(field) < 0 && !ledger.hasSeenHeading(field)) {
          throw mayBeRenamed(
              file, column, field, "add " + HeaderMatcher.nameOf(field) + " to its columns");
        }
      }
    }
  }

  private Failure mayBeRenamed(SourceFile file, String column, String heading, String otherwise) {
    return Failure.of(
        ErrorCode.MISSING_COLUMN,
        "%s has no column %s, but has %s in its place. If they are one, say so in %s: renamed: {%2$s: %3$s}. If not, %s. Nothing was loaded."
            .formatted(
                file.name(),
                column,
                HeaderMatcher.nameOf(heading),
                context.source().name(),
                otherwise));
  }
}
