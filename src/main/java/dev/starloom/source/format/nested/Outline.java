package dev.starloom.source.format.nested;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.starloom.error.DidYouMean;
import dev.starloom.source.format.FileSurvey;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.typing.HeaderMatcher;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names that a document has at one place and below it, and the tables that those make. */
public final class Outline {
  private static final int DEEPEST = 20;

  private static final int MOST_GLIMPSED = 500;

  private final List<String> path;
  private final Map<String, Outline> children = new LinkedHashMap<>();
  private final Outline top;

  /** At the top: how many places there are. */
  private int places;

  private boolean isGlimpse;
  private boolean repeats;
  private boolean hasValues;

  public Outline() {
    path = List.of();
    top = this;
  }

  private Outline(Outline parent, String name) {
    path = Stream.concat(parent.path.stream(), Stream.of(name)).toList();
    top = parent.top;
  }

  /** One that keeps only the first names, however many there are. */
  static Outline glimpse() {
    Outline top = new Outline();
    top.isGlimpse = true;
    return top;
  }

  /** The place of a name within this one; null if that is too deep to be a column. */
  public @Nullable Outline child(String name) throws IOException {
    Outline known = children.get(name);
    if (known != null) {
      return known;
    }
    if (path.size() == DEEPEST || (top.isGlimpse && top.places == MOST_GLIMPSED)) {
      hasValues = true;
      return null;
    }
    if (++top.places > HeaderMatcher.MOST_COLUMNS) {
      throw new IOException(
          "it has more than " + HeaderMatcher.MOST_COLUMNS + " different fields.");
    }
    return children.computeIfAbsent(name, unused -> new Outline(this, name));
  }

  /** Notes that it is an array, or an element that has namesakes. */
  public void noteRepeats() {
    repeats = true;
  }

  /** Notes that it is a text, a number or the like. */
  public void noteValue() {
    hasValues = true;
  }

  Set<String> names() {
    return children.keySet();
  }

  public boolean isEmpty() {
    return children.isEmpty() && !hasValues;
  }

  /** Whether so many shared fields are most of its own, or most of another's. */
  boolean isLike(long othersFields, long shared) {
    return 2 * shared > Math.min(othersFields, children.size());
  }

  boolean isListOfValues() {
    return repeats && hasValues;
  }

  /** Whether this place passes a test, or one that is at most so many steps below it. */
  boolean hasWithin(int steps, Predicate<Outline> test) {
    return IntStream.rangeClosed(0, steps).anyMatch(each -> hasAt(each, test));
  }

  /** Whether a place that is just so many steps below this one passes a test. */
  boolean hasAt(int steps, Predicate<Outline> test) {
    return steps == 0
        ? test.test(this)
        : children.values().stream().anyMatch(child -> child.hasAt(steps - 1, test));
  }

  /** A table for each list of records, the outer ones first. */
  public List<FileSurvey> tables(SourceFile file, PathSyntax syntax) {
    joinSpellings(syntax);
    List<FileSurvey> tables = new ArrayList<>();
    likelyRecords(syntax).forEach(place -> place.addTables(file, syntax, Map.of(), tables));
    tables.removeIf(table -> table.columns().isEmpty());
    List<String> outside =
        outside(likelyRecords(syntax), syntax)
            .filter(place -> !place.path.isEmpty())
            .map(place -> syntax.write(place.path))
            .toList();
    return tables.stream().map(table -> table.withOutside(outside)).toList();
  }

  /** The places of values that are in none of these records. */
  private Stream<Outline> outside(List<Outline> records, PathSyntax syntax) {
    if (records.contains(this)) {
      return Stream.empty();
    }
    if (isWhole(syntax)) {
      return Stream.of(this);
    }
    return Stream.concat(
        hasValues ? Stream.of(this) : Stream.empty(),
        children.values().stream().flatMap(child -> child.outside(records, syntax)));
  }

  /** {@code records} finds a list in each of its spellings, so those are one table. */
  private void joinSpellings(PathSyntax syntax) {
    for (Outline child : List.copyOf(children.values())) {
      if (children.containsKey(child.name())
          && (child.isList(syntax) || child.lists(syntax).findAny().isPresent())) {
        for (String name : List.copyOf(children.keySet())) {
          if (!name.equals(child.name()) && FieldPath.areAlike(name, child.name())) {
            child.absorb(requireNonNull(children.remove(name)));
          }
        }
      }
    }
    children.values().forEach(child -> child.joinSpellings(syntax));
  }

  private void absorb(Outline other) {
    repeats |= other.repeats;
    hasValues |= other.hasValues;
    other.children.forEach(
        (name, child) ->
            children.computeIfAbsent(name, unused -> new Outline(this, name)).absorb(child));
  }

  private List<Outline> likelyRecords(PathSyntax syntax) {
    if (isList(syntax)) {
      return List.of(this);
    }
    List<Outline> lists = lists(syntax).filter(list -> !list.children.isEmpty()).toList();
    if (!lists.isEmpty()) {
      return lists;
    }
    Outline only = this;
    while (only.children.size() == 1
        && !only.children.values().iterator().next().children.isEmpty()) {
      only = only.children.values().iterator().next();
    }
    return List.of(only);
  }

  /** An array of plain values is a column of JSON text. */
  private boolean isList(PathSyntax syntax) {
    return repeats && (syntax == PathSyntax.XML || (!children.isEmpty() && !hasValues));
  }

  /** The outermost lists below this place. */
  private Stream<Outline> lists(PathSyntax syntax) {
    return children.values().stream()
        .flatMap(
            child ->
                child.isList(syntax)
                    ? Stream.of(child)
                    : child.isWhole(syntax) ? Stream.empty() : child.lists(syntax));
  }

  /** Whether it is one value, since it has no parts, or not in every record. */
  private boolean isWhole(PathSyntax syntax) {
    return children.isEmpty() || (syntax == PathSyntax.JSON && hasValues);
  }

  /** The places of the values that this one has once. */
  private Stream<Outline> values(PathSyntax syntax) {
    if (isWhole(syntax)) {
      return Stream.of(this);
    }
    return Stream.concat(
        hasValues ? Stream.of(this) : Stream.empty(),
        children.values().stream()
            .filter(child -> !child.isList(syntax))
            .flatMap(child -> child.values(syntax)));
  }

  /** {@code keys} are the paths to the enclosing records' ids, by heading. */
  private void addTables(
      SourceFile file, PathSyntax syntax, Map<String, String> keys, List<FileSurvey> tables) {
    Map<String, String> headings = new LinkedHashMap<>();
    keys.forEach((heading, way) -> headings.put(way, heading));
    Map<String, String> ids = new LinkedHashMap<>(keys);
    for (Outline value : values(syntax).toList()) {
      List<String> way = value.path.subList(path.size(), value.path.size());
      String heading = way.isEmpty() ? name() : String.join(" ", way);
      headings.put(syntax.write(way), heading);
      if (ids.size() == keys.size() && way.size() == 1 && isId(heading)) {
        boolean isBare = HeaderMatcher.nameOf(heading).indexOf('_') < 0 && heading.length() < 8;
        ids.put(isBare ? name() + " " + heading : heading, syntax.write(way));
      }
    }
    Map<String, String> settings = new TreeMap<>();
    if (!path.isEmpty()) {
      settings.put("records", syntax.write(path));
    }
    List<String> rivals = rivals();
    if (!rivals.isEmpty()) {
      settings.put("not_records", String.join(FieldPath.OR, rivals));
    }
    tables.add(FileSurvey.ofPaths(file, settings, headings));
    for (Outline list : lists(syntax).toList()) {
      Map<String, String> above = new LinkedHashMap<>();
      String up = PathSyntax.UP.repeat(list.path.size() - path.size());
      ids.forEach((heading, way) -> above.put(heading, up + way));
      list.addTables(file, syntax, above, tables);
    }
  }

  /** What a reader could take for this list under another name, though it gets its own table. */
  private List<String> rivals() {
    List<String> rivals = new ArrayList<>();
    Predicate<Outline> isAlike =
        other ->
            other.isLike(names().size(), other.names().stream().filter(names()::contains).count());
    boolean hasManyParents = false;
    Outline parent = top;
    for (String step : path) {
      hasManyParents |= parent.repeats;
      for (Outline other : hasManyParents ? parent.children.values() : List.<Outline>of()) {
        if (!other.name().equals(step)
            && other.hasWithin(path.size() - parent.path.size(), isAlike)) {
          rivals.add(other.name());
        }
      }
      parent = requireNonNull(parent.children.get(step));
    }
    return rivals;
  }

  String name() {
    return path.isEmpty() ? "parent" : path.get(path.size() - 1);
  }

  private boolean isId(String heading) {
    String name = HeaderMatcher.nameOf(heading).replace("_", "");
    String own = HeaderMatcher.nameOf(name()).replace("_", "");
    String stem = name.replaceFirst("(id|key|no|number|code)$", "");
    return !stem.equals(name) && (own.startsWith(stem) || path.isEmpty());
  }

  /** Which {@code records} the document has, as a sentence; empty if it is its own record. */
  String recordsAdvice(PathSyntax syntax) {
    String likely =
        likelyRecords(syntax).stream()
            .filter(place -> !place.path.isEmpty())
            .limit(5)
            .map(place -> "records: " + syntax.write(place.path))
            .collect(joining(" or "));
    return likely.isEmpty() ? "" : "Its rows seem to be at " + likely + ".";
  }

  /** What a source with these records may have meant by a name or a path that they lack. */
  public String adviceOn(String missing, @Nullable String records, PathSyntax syntax) {
    Outline place = this;
    for (String name : syntax.parseRecords(records).orElseThrow()) {
      place =
          place.children.getOrDefault(
              name,
              name.equals(PathNode.ANY)
                  ? place.children.values().stream().findFirst().orElse(place)
                  : place);
    }
    if (!place.repeats && !likelyRecords(syntax).contains(place)) {
      return recordsAdvice(syntax);
    }
    int depth = place.path.size();
    List<List<String>> ways =
        place.values(syntax).map(value -> value.path.subList(depth, value.path.size())).toList();
    return ways.stream()
        .filter(way -> way.size() > 1)
        .filter(way -> HeaderMatcher.indexOf(missing, way.subList(way.size() - 1, way.size())) == 0)
        .findFirst()
        .map(way -> "If it is " + syntax.write(way) + ", say so in paths.")
        .orElseGet(() -> DidYouMean.hint(missing, ways.stream().map(syntax::write).toList()));
  }
}
