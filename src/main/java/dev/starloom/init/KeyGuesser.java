package dev.starloom.init;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.noneNull;

import dev.starloom.engine.sql.Markers;
import dev.starloom.error.Words;
import dev.starloom.init.profile.ColumnNames;
import dev.starloom.init.profile.TableNames;
import dev.starloom.init.profile.TableProfile;
import dev.starloom.load.Relations;
import dev.starloom.type.ColumnType;
import java.util.Comparator;
import java.util.List;

/** Finds the keys of sources that declare none. */
record KeyGuesser(TrialReader reader, List<DraftSource> sources, DraftLog log) {
  /** A key that others refer to stays one even if this share of its values repeat. */
  private static final double STRAY_REPEATS = 0.01;

  /** In fewer rows, any column may happen not to repeat. */
  private static final int CONVINCING = 20;

  private static final int CONVINCING_FOR_PAIRS = 500;
  private static final int MOST_PARTS_TRIED = 4;

  /** Corrections change the date of at most one event in this many. */
  private static final int KEYS_PER_REDATED = 5;

  void find() {
    // Keys that are named for their tables come first, so that no other table claims them.
    List<DraftSource> open =
        sources.stream().filter(source -> source.key.isEmpty() && !source.isPartlyRead()).toList();
    open.forEach(this::byOwnName);
    for (DraftSource source : open) {
      if (source.key.isEmpty() && !bySharedName(source) && !byFirstColumn(source)) {
        byPair(source);
      }
    }
    sources.stream()
        .filter(source -> source.key.isEmpty())
        .forEach(
            source ->
                source.notes.add(
                    "No key was found, so every row counts, copies too. State one if there is one."));
  }

  private static List<String> candidatesOf(DraftSource source) {
    return source.columns.keySet().stream()
        .filter(
            column -> {
              TableProfile.Values values = source.profile().of(column);
              return values.filled() == source.profile().rowCount()
                  && (values.isWhole()
                      || values.isLabel()
                      || values.type().equals(ColumnType.DATE));
            })
        .toList();
  }

  private void byOwnName(DraftSource source) {
    for (String column :
        candidatesOf(source).stream()
            .filter(column -> source.keyNameScore(column) > 0)
            .filter(
                column ->
                    sources.stream()
                        .allMatch(
                            other -> other.keyNameScore(column) <= source.keyNameScore(column)))
            .sorted(Comparator.comparingInt(source::keyNameScore).reversed())
            .toList()) {
      long repeats = repeatsOf(source, List.of(column));
      // Rejecting an event for a repeated id would change the totals.
      boolean isStray =
          repeats <= STRAY_REPEATS * source.read().rowCount()
              && (TableNames.isEntity(source.subject())
                  || TableRoles.eventTimesOf(source).isEmpty());
      if (repeats == 0 || isStray) {
        take(source, List.of(column), repeats);
        return;
      }
    }
  }

  /** A list about the values of a larger table's column, such as the managers of its regions. */
  private boolean bySharedName(DraftSource source) {
    boolean hasMeasures = !MeasureGuesser.measuresOf(source).isEmpty();
    if (!TableRoles.eventTimesOf(source).isEmpty()) {
      return false;
    }
    for (String column : candidatesOf(source)) {
      boolean isShared =
          sources.stream()
              .anyMatch(
                  other ->
                      other.columns.containsKey(column)
                          && (other.read().rowCount() > source.read().rowCount()
                              || (!other.key.isEmpty() && ColumnNames.ID.has(column)))
                          && !other.profile().isUnique(column));
      boolean isMeasure = MeasureGuesser.measuresOf(source).contains(column);
      boolean isChance = ColumnNames.PERSONAL.has(column) || ColumnNames.GENERIC.has(column);
      if (isShared && !isMeasure && !isChance && !isAnothersKey(source, column)) {
        long repeats = repeatsOf(source, List.of(column));
        boolean areCopies =
            repeats > 0
                && !hasMeasures
                && repeats == repeatsOf(source, List.copyOf(source.columns.keySet()));
        if (repeats == 0 || areCopies) {
          take(source, List.of(column), repeats);
          if (!ColumnNames.ID.has(column) && !ColumnNames.GENERIC.has(column)) {
            source.setSubject(column);
          }
          return true;
        }
      }
    }
    return false;
  }

  private boolean byFirstColumn(DraftSource source) {
    String first = source.columns.keySet().iterator().next();
    boolean isLong = source.read().rowCount() >= CONVINCING;
    boolean isPlausible =
        isAnothersKey(source, first)
            ? TableRoles.eventTimesOf(source).isEmpty()
                && (!CaptionGuesser.nameOf(source).isEmpty()
                    || (isLong
                        && source.columns.keySet().stream().filter(ColumnNames.ID::has).count()
                            == 1))
            : ColumnNames.ID.has(first)
                || (!MeasureGuesser.measuresOf(source).contains(first)
                    && (isLong || source.columnsOf(ColumnType::isTime).isEmpty()));
    if (isPlausible
        && candidatesOf(source).contains(first)
        && repeatsOf(source, List.of(first)) == 0) {
      take(source, List.of(first), 0);
      return true;
    }
    return false;
  }

  /** A header's key and a line's number, or the two sides of a link. */
  private void byPair(DraftSource source) {
    List<String> parts =
        candidatesOf(source).stream()
            .filter(column -> ColumnNames.ID.has(column) || ColumnNames.LINE_NUMBER.has(column))
            .filter(column -> !ColumnNames.DIGITS_AS_TEXT.has(column))
            .sorted(Comparator.comparing(column -> !ColumnNames.LINE_NUMBER.has(column)))
            .limit(MOST_PARTS_TRIED)
            .toList();
    // A measured or dated event may well happen twice to one pair, though it has not yet.
    boolean isLink =
        TableRoles.eventTimesOf(source).isEmpty()
            && (MeasureGuesser.measuresOf(source).stream().allMatch(ColumnNames.WEIGHT::has)
                || source.read().rowCount() >= CONVINCING_FOR_PAIRS);
    for (int i = 0; i < parts.size(); i++) {
      for (int j = i + 1; j < parts.size(); j++) {
        List<String> unordered = List.of(parts.get(i), parts.get(j));
        List<String> pair = source.columns.keySet().stream().filter(unordered::contains).toList();
        boolean isNumbered =
            ColumnNames.LINE_NUMBER.has(parts.get(i))
                && !isAnothersKey(source, parts.get(i))
                && source.profile().of(parts.get(i)).areWithin(0, 1000)
                && source.profile().of(parts.get(i)).isWhole();
        if ((isLink || isNumbered) && repeatsOf(source, pair) == 0) {
          take(source, pair, 0);
          return;
        }
      }
    }
  }

  private boolean isAnothersKey(DraftSource source, String column) {
    return sources.stream()
        .anyMatch(
            other ->
                !other.equals(source)
                    && other.key.size() == 1
                    && other.keyNameScore(other.key.get(0)) > 0
                    && other.keyNameScore(column) > 0);
  }

  /** How many rows these columns do not tell from an earlier one, or leave empty. */
  private long repeatsOf(DraftSource source, List<String> columns) {
    List<String> scope =
        source.isFeed() && correctsAcrossFiles(source, columns)
            ? Relations.plus(columns, Markers.FILE)
            : columns;
    String isWhole = columns.size() == source.columns.size() ? "true" : noneNull("r", columns);
    long distinct =
        reader
            .session()
            .count(
                query(
                    "select distinct %s from %s as r where %s",
                    names(scope), source.rows(), isWhole));
    return source.read().rowCount() - distinct;
  }

  /** Not if each file numbers its own events: a later file would overwrite the earlier ones. */
  private boolean correctsAcrossFiles(DraftSource source, List<String> columns) {
    List<String> time = TableRoles.eventTimesOf(source).stream().limit(1).toList();
    if (time.isEmpty()) {
      return true;
    }
    List<Long> keys =
        reader
            .session()
            .counts(
                query(
                    "select count(distinct %s) as times from %s group by %s",
                    names(time), source.rows(), names(columns)),
                List.of("true", "times > 1"));
    return keys.get(1) * KEYS_PER_REDATED <= keys.get(0);
  }

  private void take(DraftSource source, List<String> key, long repeats) {
    long rows = source.read().rowCount();
    source.key.addAll(key);
    // Otherwise the key changes neither the rows nor what is rejected.
    if (repeats > 0 || source.read().rejected() > 0 || source.isFeed()) {
      reader.keep(source, reader.read(source));
    }
    if (repeats == 0 && source.read().rowCount() < rows) {
      log.warn(
          source,
          "Later files replace "
              + Words.count(rows - source.read().rowCount(), "row")
              + " that have the same "
              + String.join(" and ", key)
              + ".");
    }
    if (repeats > 0) {
      log.warn(
          source,
          key.get(0)
              + " is taken as the key, though "
              + repeats
              + " of its values repeat. Exact copies of a row load once.");
    }
  }
}
