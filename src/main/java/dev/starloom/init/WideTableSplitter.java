package dev.starloom.init;

import static dev.starloom.cube.model.Labels.fromIdentifier;
import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.anyNull;
import static dev.starloom.engine.sql.Sql.names;

import dev.starloom.engine.sql.Relation;
import dev.starloom.init.FactDraft.RoleReference;
import dev.starloom.init.profile.ColumnNames;
import dev.starloom.init.profile.TableNames;
import dev.starloom.init.profile.TableProfile;
import dev.starloom.load.Relations;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Moves a fact's descriptive columns into dimensions, by which of them determine which. */
final class WideTableSplitter {
  /** In fewer rows, one column determines another by chance. */
  private static final int FEWEST_ROWS = 30;

  private static final int FEWEST_REPEATS = 10;
  private static final int MOST_DETERMINANTS = 40;
  private static final int MOST_JUNK_ROWS = 5_000;

  private final StarSchemaDraft star;
  private final TrialReader reader;
  private final DraftSource source;
  private final TableProfile profile;

  /** The columns that no dimension has taken yet. */
  private final List<String> open;

  private final List<RoleReference> references = new ArrayList<>();

  WideTableSplitter(StarSchemaDraft star, TrialReader reader, DraftSource source) {
    this.star = star;
    this.reader = reader;
    this.source = source;
    this.profile = source.profile();
    this.open = new ArrayList<>(source.ownColumns().stream().filter(this::isDescriptive).toList());
  }

  private boolean isDescriptive(String column) {
    TableProfile.Values values = profile.of(column);
    boolean isCode =
        values.isWhole()
            && !MeasureGuesser.measuresOf(source).contains(column)
            && !NumericTimes.isTime(source, column)
            && !ColumnNames.LINE_NUMBER.has(column)
            && !ColumnNames.DATE_PART.has(column);
    boolean isInCalendar =
        ColumnNames.DATE_PART.has(column)
            && TableRoles.eventTimesOf(source).stream()
                .limit(1)
                .anyMatch(time -> profile.dependency(time, column).broken() == 0)
            && !column.matches(".*(holiday|birthday)");
    return values.filled() > 0
        && !isInCalendar
        && !column.endsWith("_sk")
        && (values.isLabel()
            || isCode
            || values.type().equals(ColumnType.BOOLEAN)
            || ColumnNames.BIRTH.has(column));
  }

  /** The references to the dimensions that it adds to the star, by the source's own columns. */
  List<RoleReference> split() {
    if (profile.rowCount() >= FEWEST_ROWS) {
      determinants(ColumnNames.ID::has).forEach(this::splitOffEntity);
      determinants(column -> TableNames.isEntity(stemOf(column)) && !column.endsWith("address"))
          .forEach(this::splitOffEntity);
      splitOffPlaces();
      determinants(
              column -> !ColumnNames.ID.has(column) && !source.personalColumns().contains(column))
          .forEach(this::splitOffEntity);
      splitOffFlags();
    }
    return references;
  }

  /** The finest first, so that a product takes its category, and not the other way round. */
  private List<String> determinants(Predicate<String> kind) {
    return open.stream()
        .filter(kind)
        .filter(column -> ColumnNames.placeOf(column).isEmpty())
        .filter(column -> !profile.of(column).type().equals(ColumnType.BOOLEAN))
        .filter(
            column -> {
              TableProfile.Values values = profile.of(column);
              long needed = ColumnNames.ID.has(column) ? FEWEST_REPEATS : values.filled() / 2;
              return values.distinct() > 1 && values.filled() - values.distinct() >= needed;
            })
        .sorted(Comparator.comparingLong(column -> -profile.of(column).distinct()))
        .limit(MOST_DETERMINANTS)
        .toList();
  }

  private static String stemOf(String column) {
    return ColumnNames.stemOf(column).replaceFirst("(?<=.)_?name$", "");
  }

  private void splitOffEntity(String determinant) {
    String stem = stemOf(determinant);
    if (!open.contains(determinant) || stem.isEmpty() || isDocument(determinant, stem)) {
      return;
    }
    List<String> key = new ArrayList<>(List.of(determinant));
    List<String> attributes = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    for (String column : Relations.minus(open, key)) {
      TableProfile.Dependency dependency = profile.dependency(determinant, column);
      boolean isNamedAlike = column.startsWith(stem) || column.matches("name|title|description");
      if (dependency.holds() || (column.startsWith(stem) && dependency.broken() == 0)) {
        attributes.add(column);
      } else if (isNamedAlike && dependency.nearlyHolds()) {
        key.add(column);
        notes.add(
            "One "
                + determinant
                + " can have more than one "
                + column
                + ", so it takes both to tell a member.");
      }
    }

    List<String> personal = personalOf(determinant, stem);
    boolean isPerson =
        isPerson(determinant, Relations.plus(Relations.plus(key, attributes), personal));
    if (isPerson) {
      attributes = open.stream().filter(Relations.plus(attributes, personal)::contains).toList();
      key = List.of(determinant);
    }
    // An id of a customer or a product is worth a dimension even alone.
    if (attributes.isEmpty() && key.size() == 1 && !TableNames.isEntity(stem)) {
      return;
    }
    List<String> columns = Relations.plus(key, attributes);
    Optional<String> caption =
        columns.stream()
            .filter(column -> profile.of(column).isLabel())
            .filter(
                column ->
                    column.matches(
                        "(" + Pattern.quote(stem) + "_?)?(name|title|desc|description)?"))
            .findFirst();
    HierarchyGuesser.Members members =
        new HierarchyGuesser.Members(
            fromIdentifier(stem),
            key.size() > 1 ? caption.orElse(determinant) : determinant,
            caption.orElse(determinant));
    // Tomorrow two members may share a name, which as a key would fail the load.
    // And a member could not tell which of the source's keys a personal value is erased by.
    if (isPerson) {
      addPeople(stem, determinant, attributes, members);
    } else if (ColumnNames.ID.has(determinant)
        && (source.key.isEmpty() || Collections.disjoint(columns, source.personalColumns()))
        && isKeyOf(key, columns)) {
      source.used.addAll(columns);
      add(
          stem,
          columns,
          key,
          notes,
          YamlWriter.settings("from", source.name, "key", key, "type1", attributes),
          members);
    } else {
      addJunk(stem, columns, members);
    }
  }

  /** The personal columns that belong to an id, though a name or a phone may change. */
  private List<String> personalOf(String id, String stem) {
    return Relations.minus(open, List.of(id)).stream()
        .filter(source.personalColumns()::contains)
        .filter(
            column -> column.startsWith(stem + "_") || profile.dependency(id, column).nearlyHolds())
        .toList();
  }

  /** Whether a source with this key would have personal columns, and reject none of the rows. */
  private boolean isPerson(String id, List<String> columns) {
    return ColumnNames.ID.has(id)
        && !source.personalColumns().contains(id)
        && !Collections.disjoint(columns, source.personalColumns())
        && isKeyOf(List.of(id), source.key.isEmpty() ? columns : List.of(id));
  }

  private void addPeople(
      String stem, String id, List<String> attributes, HierarchyGuesser.Members members) {
    List<String> order =
        Relations.minus(
            Relations.plus(TableRoles.eventTimesOf(source).stream().limit(1).toList(), source.key),
            List.of(id));
    String name = star.newName(YamlWriter.shortened(source.subject() + "_" + stem, 40) + "s");
    star.addSplitSource(source.splitOffPeople(name, id, attributes, order));
    add(
        stem,
        Relations.plus(List.of(id), attributes),
        List.of(id),
        List.of(),
        YamlWriter.settings("from", name, "key", List.of(id), "type1", attributes),
        members);
  }

  /** An order's number settles its date and its customer, but is no dimension. */
  private boolean isDocument(String determinant, String stem) {
    return !TableNames.isEntity(stem)
        && (TableNames.EVENT.has(stem)
            || TableRoles.eventTimesOf(source).stream()
                .limit(1)
                .anyMatch(time -> profile.dependency(determinant, time).nearlyHolds()));
  }

  /**
   * Whether no row of the whole source would fail the load, or lose its values for want of a key.
   */
  private boolean isKeyOf(List<String> key, List<String> columns) {
    Relation members = query("select distinct %s from %s", names(columns), source.rows());
    return !source.isPartlyRead()
        && !reader
            .session()
            .hasRows(
                query(
                    "select 1 from %s as m group by %s having count(*) > 1 or bool_or(%s)",
                    members, names(key), anyNull("m", key)));
  }

  private void splitOffPlaces() {
    Map<String, List<String>> byOwner = new LinkedHashMap<>();
    // A region may lead to another table, and still be a level of the geography.
    for (String column : source.columns.keySet()) {
      if (open.contains(column)
          || (source.linkColumns().contains(column) && profile.of(column).isLabel())) {
        ColumnNames.placeOf(column)
            .ifPresent(place -> byOwner.merge(place.owner(), List.of(column), Relations::plus));
      }
    }
    byOwner.forEach(
        (owner, columns) -> {
          if (columns.size() > 1) {
            addJunk((owner.isEmpty() ? "" : owner + "_") + "location", columns, null);
          }
        });
  }

  private void splitOffFlags() {
    List<String> flags = new ArrayList<>();
    for (String column :
        open.stream()
            .sorted(Comparator.comparingLong(each -> profile.of(each).distinct()))
            .toList()) {
      long most = Math.min(MOST_JUNK_ROWS, profile.rowCount() / 3);
      if (!source.personalColumns().contains(column)
          && !(ColumnNames.ID.has(column) && TableNames.EVENT.has(ColumnNames.stemOf(column)))
          && profile.of(column).distinct() <= Math.min(most, 4 * HierarchyGuesser.FEW)
          && profile.combinations(Relations.plus(flags, column)) <= most) {
        flags.add(column);
      }
    }
    if (!flags.isEmpty()) {
      String only = flags.get(0);
      addJunk(
          flags.size() > 1
              ? source.subject() + "_profile"
              : ColumnNames.GENERIC.has(only) ? source.subject() + "_" + only : only,
          open.stream().filter(flags::contains).toList(),
          null);
    }
  }

  private void addJunk(
      String role, List<String> columns, HierarchyGuesser.@Nullable Members members) {
    Map<String, String> types = new LinkedHashMap<>();
    columns.forEach(column -> types.put(column, source.typeOf(column).toString()));
    add(role, columns, columns, List.of(), Map.of("junk", types), members);
  }

  private void add(
      String wanted,
      List<String> columns,
      List<String> by,
      List<String> notes,
      Map<String, Object> settings,
      HierarchyGuesser.@Nullable Members members) {
    String role = YamlWriter.shortened(wanted.matches("\\p{L}.*") ? wanted : "by_" + wanted, 40);
    List<String> hidden =
        columns.stream()
            .filter(column -> source.personalColumns().contains(column))
            .filter(column -> members == null || !members.caption().equals(column))
            .toList();
    HierarchyGuesser hierarchies =
        new HierarchyGuesser(
            profile.ofDistinct(columns), Relations.minus(columns, hidden), List.of(), members);
    String dimension =
        star.addSplit(
            role,
            name ->
                new DimensionDraft(
                    new DraftEntry(name, notes, settings),
                    YamlWriter.settings("hierarchies", hierarchies.hierarchies(), "hide", hidden),
                    hierarchies.breakdown(),
                    Map.of()));
    references.add(new RoleReference(role, dimension, by));
    open.removeAll(columns);
    source.splitOff.addAll(columns);
  }
}
