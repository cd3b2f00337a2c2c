package dev.starloom.init;

import static dev.starloom.cube.model.Labels.fromIdentifier;
import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.Objects.requireNonNull;

import dev.starloom.init.DraftSource.Link;
import dev.starloom.init.HierarchyGuesser.DraftLevel;
import dev.starloom.init.TableRoles.StarRole;
import dev.starloom.init.profile.ColumnNames;
import dev.starloom.init.profile.TableNames;
import dev.starloom.init.profile.TableProfile;
import dev.starloom.load.Relations;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Drafts a source's dimension, with the tables that it refers to flattened into it. */
final class DimensionDrafter {
  /** The names that a dimension has for its own columns. */
  private static final Pattern RESERVED =
      Pattern.compile("valid_from|valid_to|is_current|is_deleted|is_inferred|.*_sk");

  /** Keeps a densely linked schema from making a dimension of everything. */
  private static final int LONGEST_CHAIN = 5;

  private static final int MOST_COLUMNS = 200;

  private final StarSchemaDraft star;
  private final DraftSource source;
  private final DraftRows rows;
  private final List<List<DraftLevel>> chains = new ArrayList<>();
  private final Set<String> joinColumns = new HashSet<>();
  private final Map<String, Link> outriggers = new LinkedHashMap<>();
  private final Map<String, String> renamed = new LinkedHashMap<>();

  DimensionDrafter(StarSchemaDraft star, DraftSource source) {
    this.star = star;
    this.source = source;
    this.rows = new DraftRows(source);
  }

  DimensionDraft draft(String name, TrialReader reader) {
    flatten(List.of(source), rows.ownNames(), "", List.of());
    TableProfile profile = rows.profile(reader);
    List<String> copied = rows.copiedColumns();
    rows.use(copied);
    rows.trimPadded(copied);

    List<String> key = source.key.stream().map(this::stored).toList();
    List<String> parts = CaptionGuesser.of(source);
    Optional<String> caption =
        parts.size() > 1
            ? Optional.of(rows.derive("full_name", "concat_ws(' ', " + names(parts) + ")"))
            : parts.stream().findFirst();
    List<String> others = Relations.minus(copied, source.key);
    List<String> overwritten =
        new ArrayList<>(others.stream().filter(this::isOverwritten).toList());
    caption.filter(unused -> parts.size() > 1).ifPresent(overwritten::add);
    List<String> type1 = overwritten.stream().map(this::stored).toList();
    List<String> type2 = Relations.minus(others, overwritten).stream().map(this::stored).toList();
    boolean hasRenamed = copied.stream().anyMatch(RESERVED.asMatchPredicate());

    Map<String, Object> references = new LinkedHashMap<>();
    Map<String, String> referred = new LinkedHashMap<>();
    outriggers.forEach(
        (role, link) -> {
          referred.put(role, star.dimensionOf(link.target()));
          references.put(
              role,
              YamlWriter.settings(
                  "dimension", star.dimensionOf(link.target()), "by", link.columns()));
        });
    Map<String, Object> settings = rows.settings();
    settings.putAll(
        YamlWriter.settings(
            "key",
            key,
            "type1",
            type1,
            "type2",
            hasRenamed || type2.isEmpty() ? type2 : "*",
            "references",
            references));

    List<String> hidden =
        others.stream()
            .filter(column -> !RESERVED.matcher(column).matches() && isHidden(column, parts))
            .toList();
    boolean isTree = source.parentColumn().isPresent();
    HierarchyGuesser hierarchies =
        new HierarchyGuesser(
            profile,
            Relations.minus(others, hidden).stream()
                .filter(RESERVED.asMatchPredicate().negate())
                .toList(),
            chains,
            key.size() == 1
                ? new HierarchyGuesser.Members(
                    fromIdentifier(source.subject()), key.get(0), caption.orElse(key.get(0)))
                : null);
    List<String> hiddenPaths = new ArrayList<>(hidden);
    // An outrigger is a dimension of its own in the cube.
    outriggers.forEach(
        (role, link) ->
            link.target().columns.keySet().stream()
                .filter(RESERVED.asMatchPredicate().negate())
                .forEach(column -> hiddenPaths.add(role + "." + column)));
    return new DimensionDraft(
        new DraftEntry(name, List.of(), settings),
        YamlWriter.settings(
            "parent_child",
            isTree
                ? Map.of(
                    "Tree",
                    YamlWriter.settings(
                        "parent",
                        stored(source.parentColumn().orElseThrow()),
                        "caption",
                        caption.orElse("")))
                : Map.of(),
            "hierarchies",
            hierarchies.hierarchies(),
            "hide",
            hiddenPaths),
        hierarchies.breakdown(),
        referred);
  }

  /** A column's name in the table. */
  private String stored(String column) {
    return RESERVED.matcher(column).matches()
        ? renamed.computeIfAbsent(
            column, unused -> rows.derive(column + "_in_source", quote(column)))
        : column;
  }

  /** Nobody asks what these used to be. */
  private boolean isOverwritten(String column) {
    DraftRows.Origin origin = rows.originOf(column);
    return origin.isPersonal()
        || origin.values().isProse()
        || isStamp(origin.source(), origin.column());
  }

  private boolean isHidden(String column, List<String> captions) {
    return joinColumns.contains(column)
        || ColumnNames.COORDINATE.has(column)
        || (isOverwritten(column) && !captions.equals(List.of(column)));
  }

  private static boolean isStamp(DraftSource table, String column) {
    return (ColumnNames.CHANGE_TIME.has(column) && ColumnType.isTime(table.typeOf(column)))
        || column.matches("row_?(guid|version)");
  }

  /**
   * Looks up all that the last table of a path refers to.
   *
   * @param names that table's columns' names here
   * @param below the levels that the path has given, from the top down
   */
  private void flatten(
      List<DraftSource> path, Map<String, String> names, String prefix, List<DraftLevel> below) {
    DraftSource table = path.get(path.size() - 1);
    int chainsBefore = chains.size();
    for (Link link : table.outwardLinks()) {
      DraftSource target = link.target();
      if (path.contains(target)
          || path.size() > LONGEST_CHAIN
          || rows.copiedColumns().size() > MOST_COLUMNS
          || star.roles().of(target) == StarRole.FACT
          || !names.keySet().containsAll(link.columns())) {
        continue;
      }
      List<String> by =
          link.columns().stream().map(column -> requireNonNull(names.get(column))).toList();
      String own = table.roleOf(link);
      String role = own.startsWith(prefix) ? own : YamlWriter.shortened(prefix + own, 40);
      boolean isSide = star.roles().of(target) == StarRole.SIDE_TABLE;
      boolean isParty = !isSide && TableNames.isParty(target.subject());
      boolean hasTree = target.parentColumn().isPresent();
      // What has a dimension of its own lends only its name.
      boolean isApart = hasTree || (isParty && star.isInFacts(target));
      boolean isOneOfSeveral =
          table.outwardLinks().stream().filter(other -> other.target().equals(target)).count() > 1;
      String start = isParty || isApart || isOneOfSeveral ? role + "_" : prefix;
      List<String> captions = CaptionGuesser.of(target);
      Map<String, String> taken =
          new LinkedHashMap<>(
              rows.lookUp(
                  role,
                  target,
                  by,
                  isApart
                      ? captions
                      : Relations.minus(target.columns.keySet(), target.key).stream()
                          .filter(
                              column -> !isStamp(target, column) && !hasCopy(table, link, column))
                          .toList(),
                  start));
      List<DraftLevel> levels = new ArrayList<>(below);
      if (captions.size() == 1
          && taken.containsKey(captions.get(0))
          && !isSide
          && !target.personalColumns().contains(captions.get(0))) {
        levels.add(
            0, new DraftLevel(fromIdentifier(own), requireNonNull(taken.get(captions.get(0)))));
      }
      if (!taken.isEmpty() && !isSide) {
        by.stream().filter(ColumnNames.ID::has).forEach(joinColumns::add);
      }
      if (isApart) {
        star.dimensionOf(target);
        // Only a dimension without a tree refers to one with, so references make no circle.
        if (hasTree && !star.isInFacts(target) && source.parentColumn().isEmpty()) {
          outriggers.put(
              YamlWriter.unused(role, Relations.plus(outriggers.keySet(), source.subject())),
              new Link(target, by));
        }
        addChain(levels, below);
      } else {
        for (int i = 0; i < by.size(); i++) {
          taken.put(target.key.get(i), by.get(i));
        }
        List<DraftSource> further = new ArrayList<>(path);
        further.add(target);
        flatten(further, taken, start, levels);
      }
    }
    if (chains.size() == chainsBefore) {
      addChain(below, List.of());
    }
  }

  /** Whether a table already has a column of the one that it refers to, with the same values. */
  private boolean hasCopy(DraftSource table, Link link, String column) {
    DraftSource target = link.target();
    return target.typeOf(column).equals(table.columns.get(column))
        && !table.isPartlyRead()
        && table.profile().of(column).distinct() > 1
        && link.columns().equals(target.key)
        && !star.session()
            .hasRows(
                query(
                    "select %s from %s except select %1$s from %s",
                    names(Relations.plus(target.key, column)), table.rows(), target.rows()));
  }

  private void addChain(List<DraftLevel> levels, List<DraftLevel> known) {
    if (levels.size() > known.size()) {
      chains.add(levels);
    }
  }
}
