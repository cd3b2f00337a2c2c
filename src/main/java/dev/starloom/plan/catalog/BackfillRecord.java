package dev.starloom.plan.catalog;

import dev.starloom.load.Backfill;
import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.erase.ColumnBackfills;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Layout;
import dev.starloom.source.state.SourceState;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Keeps a table's {@link ColumnBackfills} as the state under its name. It does so whether or not
 * anything is personal, since that may be declared later.
 */
public final class BackfillRecord {
  private static final String BACKFILLED = "backfilled:";

  /** In place of a column. */
  private static final String KNOWN_SINCE = "__known_since";

  private BackfillRecord() {}

  public static ColumnBackfills of(Catalog catalog, String table) {
    Map<String, LocalDateTime> times = new TreeMap<>();
    catalog
        .sourceState(table)
        .entries()
        .forEach(
            (name, time) -> {
              if (name.startsWith(BACKFILLED)) {
                times.put(name.substring(BACKFILLED.length()), LocalDateTime.parse(time));
              }
            });
    LocalDateTime knownSince = times.remove(KNOWN_SINCE);
    return new ColumnBackfills(times, knownSince);
  }

  /** The state once a run at this time has loaded the table. */
  public static SourceState after(
      Catalog before, String storedName, Target target, Backfill backfill, LocalDateTime time) {
    Catalog.Entry stored = before.entry(storedName).orElse(null);
    Map<String, String> entries = new TreeMap<>(before.sourceState(storedName).entries());
    if (stored == null || backfill.isNew()) {
      entries.keySet().removeIf(name -> name.startsWith(BACKFILLED));
      return new SourceState(entries);
    }
    List<String> columns = columnsOf(target.layout());
    List<String> gone = Relations.minus(columnsOf(stored.layout()), columns);
    // A renamed column may be any of those that are gone.
    Optional<String> ofGone =
        gone.stream()
            .flatMap(column -> Stream.ofNullable(entries.remove(BACKFILLED + column)))
            .max(Comparator.comparing(LocalDateTime::parse));
    for (String column : Relations.minus(columns, columnsOf(stored.layout()))) {
      ofGone.ifPresent(earlier -> entries.put(BACKFILLED + column, earlier));
    }
    Relations.plus(backfill.rewrittenAmong(columns), backfill.retracked())
        .forEach(column -> entries.put(BACKFILLED + column, time.toString()));
    if (stored.logicFormat() == 1) {
      entries.put(BACKFILLED + KNOWN_SINCE, time.toString());
    }
    return new SourceState(entries);
  }

  private static List<String> columnsOf(Layout layout) {
    return Field.namesOf(layout.part(Layout.Part.MAIN).orElseThrow().fields());
  }
}
