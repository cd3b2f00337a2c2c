package dev.starloom.init;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.quote;

import dev.starloom.engine.sql.Relation;
import dev.starloom.init.DraftSource.Link;
import dev.starloom.init.profile.ColumnNames;
import dev.starloom.init.profile.TableNames;
import dev.starloom.init.profile.TableProfile;
import dev.starloom.type.ColumnType;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the columns that refer to another source, by their names and by their values. */
record ForeignKeyGuesser(TrialReader reader, List<DraftSource> sources, DraftLog log) {
  /** The share of values that must be found, where the name says what a column refers to. */
  private static final double WITH_NAME = 0.5;

  private static final double WITHOUT_NAME = 0.9;
  private static final int FEWEST_VALUES_WITHOUT_NAME = 5;
  private static final int DEEPEST_TREE = 100;

  void find() {
    for (DraftSource source : sources) {
      boolean declaresLinks = !source.links.isEmpty();
      byCompositeKey(source);
      for (String column : source.columns.keySet()) {
        if (!source.linkColumns().contains(column)) {
          byName(source, column)
              .or(() -> toParent(source, column))
              .or(() -> declaresLinks ? Optional.empty() : byValues(source, column))
              .ifPresent(link -> add(source, link));
        }
      }
      source.links.removeIf(link -> link.target().equals(source) && !isTree(source, link));
    }
  }

  private void add(DraftSource source, Link link) {
    source.links.add(link);
    DraftSource target = link.target();
    if (!isIncluded(source, link, 1) && isIncluded(source, link, WITH_NAME)) {
      log.warn(
          source,
          "Some values of %s are not in %s, so nothing is known of them."
              .formatted(link.columns().get(0), target.origin()));
    }
  }

  private void byCompositeKey(DraftSource source) {
    for (DraftSource target : sources) {
      Link link = new Link(target, List.copyOf(target.key));
      if (target.key.size() > 1
          && source.columns.keySet().containsAll(target.key)
          && !target.key.containsAll(source.key.isEmpty() ? source.columns.keySet() : source.key)
          && source.links.stream().noneMatch(other -> other.target().equals(target))
          && typesAgree(source, link)
          && isIncluded(source, link, WITHOUT_NAME)) {
        source.links.add(link);
      }
    }
  }

  private Optional<Link> byName(DraftSource source, String column) {
    boolean isOwnKey = source.key.equals(List.of(column));
    for (DraftSource target :
        othersWithOneKey(source).stream()
            .filter(target -> nameScore(column, target) > 0)
            // Of two tables with one key, the one that it is named for is the main one.
            .filter(
                target -> !isOwnKey || (target.keyNameScore(column) > source.keyNameScore(column)))
            .sorted(Comparator.comparingInt(target -> -nameScore(column, target)))
            .toList()) {
      Link link = new Link(target, List.of(column));
      boolean needsText =
          source.isFile()
              && source.profile().of(column).isWhole()
              && target.typeOf(target.key.get(0)).equals(ColumnType.TEXT);
      if ((needsText || typesAgree(source, link))
          && (isIncluded(source, link, WITH_NAME) || coversAll(source, link))) {
        if (needsText) {
          source.columns.put(column, ColumnType.TEXT);
          reader.keep(source, reader.read(source));
        }
        return Optional.of(link);
      }
    }
    return Optional.empty();
  }

  private List<DraftSource> othersWithOneKey(DraftSource source) {
    return sources.stream()
        .filter(other -> !other.equals(source) && other.key.size() == 1)
        .toList();
  }

  /** How surely a column is named for a table's key; 0 if not at all. */
  private static int nameScore(String column, DraftSource target) {
    String key = target.key.get(0);
    String stem = ColumnNames.stemOf(column);
    if (stem.isEmpty() || (ColumnNames.GENERIC.has(column) && column.equals(key))) {
      return 0;
    }
    int own = target.keyNameScore(column);
    if (column.equals(key)) {
      return 4 + own;
    }
    if (own > 0 || stem.equals(target.subject())) {
      return 1 + Math.max(own, 1);
    }
    boolean hasRole =
        ColumnNames.ID.has(column)
            && (ColumnNames.joined(stem).endsWith(ColumnNames.joined(target.subject()))
                || (!ColumnNames.stemOf(key).isEmpty() && column.endsWith("_" + key)));
    return hasRole ? 1 : 0;
  }

  private Optional<Link> toParent(DraftSource source, String column) {
    return Optional.of(new Link(source, List.of(column)))
        .filter(link -> source.key.size() == 1 && !source.key.contains(column))
        .filter(link -> ColumnNames.PARENT.has(column) && source.profile().of(column).filled() > 0)
        .filter(link -> typesAgree(source, link) && isIncluded(source, link, WITH_NAME));
  }

  private Optional<Link> byValues(DraftSource source, String column) {
    TableProfile.Values values = source.profile().of(column);
    if (source.key.equals(List.of(column))) {
      return Optional.empty();
    }
    return othersWithOneKey(source).stream()
        .filter(
            target -> {
              TableProfile.Values keys = target.profile().of(target.key.get(0));
              // Small numbers are among any table's keys, so only texts speak for themselves.
              boolean isTelling =
                  values.isWhole()
                      ? keys.isWhole()
                          && hintsAt(column, target)
                          && values.distinct() * 2 >= keys.distinct()
                      : values.isLabel()
                          && keys.isLabel()
                          && values.distinct() >= FEWEST_VALUES_WITHOUT_NAME;
              return isTelling
                  && !target.isPartlyRead()
                  && keys.distinct() * 2 >= values.distinct()
                  && keys.least() <= values.most()
                  && keys.most() >= values.least();
            })
        .map(target -> new Link(target, List.of(column)))
        .filter(link -> isIncluded(source, link, WITHOUT_NAME))
        .findFirst();
  }

  /** As {@code user_id} does at customers, or {@code carried_by} at carriers. */
  private static boolean hintsAt(String column, DraftSource target) {
    String subject = target.subject();
    return ColumnNames.ID.has(column)
        ? TableNames.PERSON.has(ColumnNames.stemOf(column)) && TableNames.PERSON.has(subject)
        : column.matches(".*_(by|via|to|from)") && subject.regionMatches(0, column, 0, 4);
  }

  /** Of a table that is only partly read, nothing speaks against it. */
  private boolean isIncluded(DraftSource source, Link link, double share) {
    DraftSource target = link.target();
    return target.isPartlyRead()
        || shareFound(source.profile().rows(), link.columns(), target.rows(), target.key) >= share;
  }

  /** Whether the target is about some of the source's rows, as a list of returned orders is. */
  private boolean coversAll(DraftSource source, Link link) {
    DraftSource target = link.target();
    return link.columns().equals(target.key)
        && shareFound(target.rows(), target.key, source.rows(), link.columns()) >= WITHOUT_NAME;
  }

  private double shareFound(
      Relation rows, List<String> columns, Relation others, List<String> key) {
    List<Long> counts =
        reader
            .session()
            .counts(
                query("select %s as v from %s", asText(columns), rows),
                List.of(
                    "v is not null",
                    query("v in (select %s from %s)", asText(key), others).select()));
    return counts.get(0) == 0 ? 1 : (double) counts.get(1) / counts.get(0);
  }

  private static String asText(List<String> columns) {
    return String.join(
        " || chr(31) || ", columns.stream().map(column -> quote(column) + "::text").toList());
  }

  /** Rows that name each other, as spouses do, would fail every load as a tree. */
  private boolean isTree(DraftSource source, Link link) {
    if (link.columns().size() > 1 || source.profile().of(link.columns().get(0)).filled() == 0) {
      return false;
    }
    List<Long> counts =
        reader
            .session()
            .totals(
                query(
                    """
                    with recursive node as (select %s as id, %s as parent from %s),
                    reached as (
                      select id, 1 as depth from node
                      where parent is null or parent = id or parent not in (select id from node)
                      union all
                      select node.id, depth + 1 from reached join node on node.parent = reached.id
                      where node.id <> node.parent and depth < %s)
                    from reached
                    """,
                    quote(source.key.get(0)),
                    quote(link.columns().get(0)),
                    source.rows(),
                    DEEPEST_TREE),
                List.of("count(*)"));
    if (counts.get(0) < source.read().rowCount()) {
      source.notes.add(link.columns().get(0) + " refers to this table, but its rows form no tree.");
      return false;
    }
    return true;
  }

  static boolean typesAgree(DraftSource source, Link link) {
    DraftSource target = link.target();
    return IntStream.range(0, link.columns().size())
        .allMatch(
            i -> {
              TableProfile.Values own = source.profile().of(link.columns().get(i));
              TableProfile.Values key = target.profile().of(target.key.get(i));
              return own.type().equals(key.type()) || (own.isWhole() && key.isWhole());
            });
  }
}
