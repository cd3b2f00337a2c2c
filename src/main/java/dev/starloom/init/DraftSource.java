package dev.starloom.init;

import static java.util.Objects.requireNonNull;

import dev.starloom.engine.sql.Table;
import dev.starloom.init.profile.ColumnNames;
import dev.starloom.init.profile.TableNames;
import dev.starloom.init.profile.TableProfile;
import dev.starloom.load.Relations;
import dev.starloom.source.typing.HeaderMatcher;
import dev.starloom.source.typing.TypedRows;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A source in the making. */
final class DraftSource {
  final String name;

  /** Where and how it is read, in order. */
  final Map<String, Object> settings = new LinkedHashMap<>();

  final Map<String, ColumnType> columns = new LinkedHashMap<>();

  /** All of a table's columns, as its database types them; none for a file. */
  final Map<String, ColumnType> catalogColumns = new LinkedHashMap<>();

  /** The settings that say where in a record each column is, by column. */
  final Map<String, Map<String, String>> places = new LinkedHashMap<>();

  final List<String> key = new ArrayList<>();
  final List<Link> links = new ArrayList<>();

  /** The columns that some drafted table stores or matches by. */
  final Set<String> used = new HashSet<>();

  /** The columns of a fact's source that have gone into dimensions. */
  final Set<String> splitOff = new HashSet<>();

  /** The columns that another source of the same rows reads. */
  private final Set<String> givenAway = new HashSet<>();

  /** Comments for the reader. */
  final List<String> notes = new ArrayList<>();

  /** What trial reads take in place of a whole table. */
  @Nullable String sampleQuery;

  private String subject;
  private @Nullable List<String> personal;
  private @Nullable TypedRows read;
  private @Nullable TableProfile profile;

  /** Columns of this source that hold another's key, in that key's order. */
  record Link(DraftSource target, List<String> columns) {}

  private DraftSource(String name) {
    this.name = name;
    this.subject = TableNames.subjectOf(name);
  }

  /** A source under a valid name, near the one given, that none of the others has. */
  static DraftSource named(String text, Collection<DraftSource> others) {
    String words = HeaderMatcher.wordsOf(text);
    String valid =
        words.matches("\\p{L}.*") && !words.matches("(dim|fact|bridge)_.*")
            ? words
            : "source_" + words;
    return new DraftSource(
        YamlWriter.unused(
            YamlWriter.shortened(valid, 40), others.stream().map(other -> other.name).toList()));
  }

  /**
   * A second source of the same rows, with one for each person, so that {@code erase} can go by
   * that person's id.
   *
   * @param order the columns by which a person's latest row is found
   */
  DraftSource splitOffPeople(String otherName, String id, List<String> taken, List<String> order) {
    DraftSource people = new DraftSource(otherName);
    people.settings.putAll(settings);
    people.settings.remove("load", "full");
    people.settings.putAll(YamlWriter.settings("keep_latest", order));
    people.key.add(id);
    Relations.plus(Relations.plus(List.of(id), taken), order)
        .forEach(column -> people.columns.put(column, typeOf(column)));
    people.catalogColumns.putAll(catalogColumns);
    people.places.putAll(places);
    people.used.addAll(people.columns.keySet());
    people.personal = taken.stream().filter(personalColumns()::contains).toList();
    people.notes.add(
        "The people in %s. `starloom erase %s --key ID` forgets one.".formatted(name, otherName));
    givenAway.addAll(taken);
    return people;
  }

  /** No longer reads what it has given away, unless a table takes that from here too. */
  void dropGivenAway() {
    columns.keySet().removeAll(Relations.minus(givenAway, used));
    personal = personalColumns().stream().filter(columns::containsKey).toList();
  }

  /** What one row is. */
  String subject() {
    return subject;
  }

  /** For a table whose rows are not what its name says. */
  void setSubject(String other) {
    subject = YamlWriter.shortened(other, 40);
  }

  boolean isFile() {
    return settings.containsKey("file");
  }

  /** Puts these settings of an API in the place of its file. */
  void useApi(Map<String, Object> api) {
    Map<String, Object> others = new LinkedHashMap<>(settings);
    others.remove("file");
    settings.clear();
    settings.put("api", api);
    settings.putAll(others);
  }

  boolean isFeed() {
    return "delta".equals(settings.get("load"));
  }

  /** Its file or table, for a message. */
  String origin() {
    Object sheet = settings.get("sheet");
    return (isFile() ? settings.get("file") : name) + (sheet == null ? "" : ", sheet " + sheet);
  }

  void keep(TypedRows latest, TableProfile itsProfile) {
    read = latest;
    profile = itsProfile;
  }

  /** What the latest trial read brought. */
  TypedRows read() {
    return requireNonNull(read);
  }

  Table rows() {
    return read().table();
  }

  /** Whether {@link #rows} are only the first of a larger table's. */
  boolean isPartlyRead() {
    return sampleQuery != null && read().rowsRead() >= TrialReader.SAMPLE_ROWS;
  }

  TableProfile profile() {
    return requireNonNull(profile);
  }

  ColumnType typeOf(String column) {
    return requireNonNull(columns.get(column));
  }

  List<String> columnsOf(Predicate<ColumnType> kind) {
    return columns.keySet().stream().filter(column -> kind.test(typeOf(column))).toList();
  }

  List<String> linkColumns() {
    return links.stream().flatMap(link -> link.columns().stream()).distinct().toList();
  }

  /** The columns that are neither its key nor another's. */
  List<String> ownColumns() {
    return Relations.minus(columns.keySet(), Relations.plus(key, linkColumns()));
  }

  /** To be asked once its key and links are known. */
  List<String> personalColumns() {
    if (personal == null) {
      personal = SensitiveColumns.personalIn(this);
    }
    return personal;
  }

  /** The links to other sources that some row uses. */
  List<Link> outwardLinks() {
    return links.stream()
        .filter(link -> !link.target().equals(this))
        .filter(link -> profile().of(link.columns().get(0)).filled() > 0)
        .toList();
  }

  /** The column that holds the key of a row's parent, if the rows form a tree. */
  Optional<String> parentColumn() {
    return links.stream()
        .filter(link -> link.target().equals(this))
        .map(link -> link.columns().get(0))
        .findFirst();
  }

  /** What a link's target is to this source: {@code customer}, or {@code bill_to}. */
  String roleOf(Link link) {
    String column = link.columns().get(0);
    String stem = ColumnNames.stemOf(column);
    boolean isOnly =
        links.stream().filter(other -> other.target().equals(link.target())).count() == 1;
    boolean saysNoMore =
        link.target().keyNameScore(column) > 0
            || (isOnly && (link.target().key.contains(column) || !ColumnNames.ID.has(column)))
            || link.columns().size() > 1;
    return saysNoMore || !stem.matches("\\p{L}.*")
        ? link.target().subject()
        : YamlWriter.shortened(stem, 40);
  }

  /** How well a key column's name fits this source: 3 by its name, 2 by a part, 0 not at all. */
  int keyNameScore(String column) {
    if (!ColumnNames.ID.has(column)) {
      return 0;
    }
    String stem = ColumnNames.joined(ColumnNames.stemOf(column.replaceFirst("^\\p{L}_", "")));
    String joined = ColumnNames.joined(subject);
    if (stem.isEmpty() || stem.equals(joined) || stem.equals(ColumnNames.joined(name))) {
      return 3;
    }
    // order_id starts as order_line does, but is the key of another table.
    boolean isShortForm = joined.startsWith(stem) && !subject.contains("_");
    return isShortForm || subject.endsWith("_" + stem) ? 2 : 0;
  }

  /** Its entry in a project, with as few of a table's columns as need stating. */
  DraftEntry entry() {
    Map<String, Object> all = readSettings();
    all.putAll(YamlWriter.settings("key", key, "personal", personalColumns()));
    Map<String, String> types = typeNames();
    if (columns.keySet().equals(catalogColumns.keySet())) {
      types.keySet().removeIf(column -> typeOf(column).equals(catalogColumns.get(column)));
      all.putAll(YamlWriter.settings("types", types));
    } else {
      all.put("columns", types);
    }
    return new DraftEntry(name, notes, all);
  }

  /** With the places of only those columns that it still has. */
  Map<String, Object> readSettings() {
    Map<String, Object> all = new LinkedHashMap<>(settings);
    places.forEach(
        (setting, byColumn) -> {
          Map<String, String> kept = new LinkedHashMap<>(byColumn);
          kept.keySet().retainAll(columns.keySet());
          all.putAll(YamlWriter.settings(setting, kept));
        });
    return all;
  }

  Map<String, String> typeNames() {
    Map<String, String> types = new LinkedHashMap<>();
    columns.forEach((column, type) -> types.put(column, type.toString()));
    return types;
  }
}
