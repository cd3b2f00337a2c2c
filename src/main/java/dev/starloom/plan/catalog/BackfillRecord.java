package dev.starloom.plan.catalog;

import static java.util.Objects.requireNonNull;

import dev.starloom.load.Backfill;
import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.erase.ColumnBackfills;
import dev.starloom.load.lineage.OwnerTie;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Layout;
import dev.starloom.source.state.SourceState;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * Keeps a table's {@link ColumnBackfills} as the state under its name. It does so whether or not
 * anything is personal, since that may be declared later.
 */
public final class BackfillRecord {
  private static final String BACKFILLED = "backfilled:";

  /** A column's {@link OwnerTie} in the last run. */
  private static final String TIE = "tie:";

  /**
   * The time of a column's last backfill that kept its tie, and that tie. It counts as any other
   * once the tie differs, as when more is declared personal.
   */
  private static final String KEPT = "tie_kept:";

  /** The time of a column's last backfill that gave it another tie. */
  private static final String RETIED = "retied:";

  /** In place of a column. */
  private static final String KNOWN_SINCE = "__known_since";

  private static final Comparator<String> BY_TIME = Comparator.comparing(LocalDateTime::parse);

  private BackfillRecord() {}

  /** {@code ties} are the table's present ones. */
  public static ColumnBackfills of(Catalog catalog, String table, Map<String, OwnerTie> ties) {
    Map<String, String> entries = new TreeMap<>(catalog.sourceState(table).entries());
    countBroken(entries, ties);
    Map<String, LocalDateTime> times = timesUnder(BACKFILLED, entries);
    LocalDateTime knownSince = times.remove(KNOWN_SINCE);
    return new ColumnBackfills(times, timesUnder(RETIED, entries).keySet(), knownSince);
  }

  private static Map<String, LocalDateTime> timesUnder(String prefix, Map<String, String> entries) {
    Map<String, LocalDateTime> times = new TreeMap<>();
    entries.forEach(
        (name, time) -> {
          if (name.startsWith(prefix)) {
            times.put(name.substring(prefix.length()), LocalDateTime.parse(time));
          }
        });
    return times;
  }

  /** Whether the record is as old as the table. */
  public static boolean isWhole(Catalog catalog, String table) {
    return !catalog.sourceState(table).entries().containsKey(BACKFILLED + KNOWN_SINCE);
  }

  /** Whether it is sure that no backfill has parted these columns. */
  static boolean hasNoneOf(SourceState state, List<String> columns) {
    return columns.isEmpty()
        || Relations.plus(columns, KNOWN_SINCE).stream()
            .noneMatch(column -> state.entries().containsKey(BACKFILLED + column));
  }

  public static boolean hadTie(Catalog catalog, String table, String column, OwnerTie tie) {
    return tie.fingerprint().equals(catalog.sourceState(table).entries().get(TIE + column));
  }

  /** Makes ordinary backfills of those that kept another tie than the present one. */
  private static void countBroken(Map<String, String> entries, Map<String, OwnerTie> ties) {
    for (String name : entries.keySet().stream().filter(each -> each.startsWith(KEPT)).toList()) {
      String column = name.substring(KEPT.length());
      String[] timeAndTie = requireNonNull(entries.get(name)).split(" ", 2);
      OwnerTie tie = ties.get(column);
      if (tie == null || !tie.fingerprint().equals(timeAndTie[1])) {
        entries.remove(name);
        entries.merge(BACKFILLED + column, timeAndTie[0], BinaryOperator.maxBy(BY_TIME));
      }
    }
  }

  /** The state once a run at this time has loaded the table. */
  public static SourceState after(
      Catalog before,
      String storedName,
      Target target,
      Map<String, OwnerTie> ties,
      Backfill backfill,
      LocalDateTime time) {
    Catalog.Entry stored = before.entry(storedName).orElse(null);
    Map<String, String> entries = new TreeMap<>(before.sourceState(storedName).entries());
    countBroken(entries, ties);
    entries.keySet().removeIf(name -> name.startsWith(TIE));
    ties.forEach((column, tie) -> entries.put(TIE + column, tie.fingerprint()));
    if (stored == null || backfill.isNew()) {
      entries
          .keySet()
          .removeIf(name -> Stream.of(BACKFILLED, KEPT, RETIED).anyMatch(name::startsWith));
      return new SourceState(entries);
    }
    List<String> columns = columnsOf(target.layout());
    List<String> gone = Relations.minus(columnsOf(stored.layout()), columns);
    // A renamed column may be any of those that are gone.
    for (String prefix : List.of(BACKFILLED, RETIED)) {
      Optional<String> ofGone =
          gone.stream()
              .flatMap(column -> Stream.ofNullable(entries.remove(prefix + column)))
              .max(BY_TIME);
      for (String column : Relations.minus(columns, columnsOf(stored.layout()))) {
        ofGone.ifPresent(earlier -> entries.put(prefix + column, earlier));
      }
    }
    for (String column : Relations.plus(backfill.rewrittenAmong(columns), backfill.retracked())) {
      if (backfill.keptOwners().containsKey(column)) {
        entries.put(KEPT + column, time + " " + entries.get(TIE + column));
      } else {
        entries.put(BACKFILLED + column, time.toString());
        String former = before.sourceState(storedName).entries().get(TIE + column);
        if (former != null && !former.equals(entries.get(TIE + column))) {
          entries.put(RETIED + column, time.toString());
        }
      }
    }
    if (stored.logicFormat() == 1) {
      entries.put(BACKFILLED + KNOWN_SINCE, time.toString());
    }
    return new SourceState(entries);
  }

  static List<String> columnsOf(Layout layout) {
    return Field.namesOf(layout.part(Layout.Part.MAIN).orElseThrow().fields());
  }
}
