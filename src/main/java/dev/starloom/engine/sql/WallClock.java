package dev.starloom.engine.sql;

import static java.time.temporal.ChronoUnit.MICROS;
import static java.util.stream.Collectors.joining;

import dev.starloom.type.ColumnType;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one mapping from instants to stored times, in Java and in SQL. A stored time is wall time in
 * the project's zone, on a clock that never runs back: where the real one is set back, its last
 * minute and all the time that it then repeats are <em>compressed</em> into that minute, in order.
 *
 * <p>A compressed time's last digit is never 0, which tells it from a time that came without an
 * offset and was stored as written.
 */
public final class WallClock implements Serializable {
  private static final long SECOND = 1_000_000;
  private static final long MINUTE = 60 * SECOND;
  private static final long DAY = 1_440 * MINUTE;
  private static final Instant FROM = Instant.parse("1900-01-01T00:00:00Z");
  private static final Instant UNTIL = Instant.parse("2200-01-01T00:00:00Z");

  /** Whole days that make any count of microseconds since {@link #FROM} positive, for {@code %}. */
  private static final long BIAS = 30_000 * DAY;

  /** Those of over a century of daylight saving. */
  private static final int MOST_EDGES = 400;

  private final ZoneId zone;
  private final ZoneRules rules;

  /** By the microsecond at which each starts. */
  private final NavigableMap<Long, Overlap> overlaps = new TreeMap<>();

  /**
   * The minute before a clock is set back, and the time that it repeats. All are microseconds.
   *
   * @param offset from UTC, before the change
   */
  private record Overlap(long start, long length, long offset) implements Serializable {
    /** Instants that are this far apart stay distinct. */
    long step() {
      long step = 100;
      while (positionOf(length / step) >= MINUTE) {
        step *= 2;
      }
      return step;
    }

    /** Where in the minute so many steps lie: the numbers from 1 that do not end in 0. */
    static long positionOf(long steps) {
      return steps * 10 / 9 + 1;
    }

    /** The same in SQL, after so many microseconds. */
    String positionSql(String elapsed) {
      return "floor(floor(%s / %s) * 10 / 9) + 1".formatted(elapsed, step());
    }

    long compressed(long instant) {
      return start + offset + positionOf((instant - start) / step());
    }

    long storedLength() {
      return positionOf(length / step());
    }

    /** The same on another day. */
    Overlap onFirstDay() {
      return new Overlap(Math.floorMod(start, DAY), length, offset);
    }
  }

  public WallClock(ZoneId zone) {
    this.zone = zone;
    this.rules = zone.getRules();
    for (ZoneOffsetTransition change : changes(FROM, UNTIL)) {
      if (change.isOverlap()) {
        Overlap overlap =
            new Overlap(
                change.toEpochSecond() * SECOND - MINUTE,
                MINUTE - change.getDuration().toSeconds() * SECOND,
                change.getOffsetBefore().getTotalSeconds() * SECOND);
        overlaps.put(overlap.start(), overlap);
      }
    }
  }

  public ZoneId zone() {
    return zone;
  }

  /** Whether the zone's clocks are ever set back. */
  public boolean hasOverlaps() {
    return !overlaps.isEmpty();
  }

  public LocalDateTime storedTimeOf(Instant instant) {
    return timeOf(storedMicrosOf(microsOf(LocalDateTime.ofInstant(instant, ZoneOffset.UTC))));
  }

  /** The stored time of an instant. Both are microseconds since 1970. */
  public long storedMicrosOf(long instant) {
    Overlap overlap = overlapOf(instant);
    return overlap == null ? wallMicrosOf(instant) : overlap.compressed(instant);
  }

  private @Nullable Overlap overlapOf(long instant) {
    Map.Entry<Long, Overlap> last = overlaps.lowerEntry(instant);
    return last != null && instant < last.getKey() + last.getValue().length()
        ? last.getValue()
        : null;
  }

  /** What the zone's clocks showed at an instant. Both are microseconds since 1970. */
  public long wallMicrosOf(long instant) {
    ZoneOffset offset = rules.getOffset(Instant.ofEpochSecond(Math.floorDiv(instant, SECOND)));
    return instant + offset.getTotalSeconds() * SECOND;
  }

  /**
   * The earliest instant that a stored time stands for. One that came without an offset means the
   * first time that the clock showed it, or the change that skipped it.
   */
  public Instant instantOf(LocalDateTime stored) {
    ZoneOffsetTransition change = rules.getTransition(stored);
    if (change != null && change.isGap()) {
      return change.getInstant();
    }
    return overlapAt(stored)
        .filter(overlap -> microsOf(stored) % 10 != 0)
        .map(
            overlap -> {
              long position = microsOf(stored) - overlap.start() - overlap.offset();
              long steps = position - position / 10 - 1;
              return timeOf(overlap.start() + steps * overlap.step()).toInstant(ZoneOffset.UTC);
            })
        .orElseGet(() -> stored.atZone(zone).toInstant());
  }

  /**
   * A time that is at least so long before another, by the wall clock and in time that really
   * passed. It is never one that occurs twice, so it means the same to every database.
   */
  public LocalDateTime safelyBefore(LocalDateTime stored, Duration length) {
    LocalDateTime bound =
        Collections.min(
            List.of(stored.minus(length), storedTimeOf(instantOf(stored).minus(length))));
    ZoneOffsetTransition change = rules.getTransition(bound);
    return change == null
        ? bound
        : Collections.min(List.of(change.getDateTimeBefore(), change.getDateTimeAfter()))
            .minusSeconds(1);
  }

  /** {@link #storedTimeOf} in SQL, for a session in this zone. It names the instant many times. */
  public String storedTimeSql(Dialect dialect, String instant) {
    StringBuilder cases = new StringBuilder();
    String micros = dialect.microsOf(instant);
    byTimeOfDay()
        .forEach(
            (like, starts) -> {
              String elapsed = sinceTimeOfDay(micros, like.start());
              String position = like.positionSql(elapsed);
              String stored =
                  "%s - %s + (%s) + %s"
                      .formatted(
                          micros,
                          elapsed,
                          like.offset(),
                          dialect.cast(position, ColumnType.BIGINT));
              cases.append(" when " + isWithin(micros, starts, like.length()));
              cases.append(" then " + dialect.timestampOf(stored));
            });
    String wall = dialect.cast(instant, ColumnType.TIMESTAMP);
    return hasOverlaps() ? "case" + cases + " else " + wall + " end" : wall;
  }

  /**
   * {@link #storedMicrosOf} as plain arithmetic in SQL, for instants within some years. That is far
   * quicker than an engine's own conversion.
   */
  public record Arithmetic(UnaryOperator<String> storedMicros, UnaryOperator<String> isCompressed) {
    public static final Arithmetic UTC = new Arithmetic(micros -> micros, micros -> "false");
  }

  /** That for the instants between two; empty if the clocks change too often between them. */
  public Optional<Arithmetic> arithmeticBetween(long first, long last) {
    NavigableSet<Long> edges = new TreeSet<>(List.of(first));
    for (ZoneOffsetTransition change =
            rules.nextTransition(Instant.EPOCH.plus(first - DAY, MICROS));
        change != null && change.toEpochSecond() * SECOND <= last + DAY;
        change = rules.nextTransition(change.getInstant())) {
      if (edges.size() > MOST_EDGES) {
        return Optional.empty();
      }
      long at = change.toEpochSecond() * SECOND;
      Overlap overlap = overlaps.get(at - MINUTE);
      // Compressing leaves an overlap's first two microseconds as they are.
      edges.addAll(
          overlap == null
              ? List.of(at)
              : List.of(overlap.start() + 2, overlap.start() + overlap.length()));
    }
    List<Long> starts = List.copyOf(edges);
    return Optional.of(
        new Arithmetic(
            micros -> bySpan(micros, starts, start -> storedMicrosFrom(start, micros)),
            micros -> bySpan(micros, starts, start -> String.valueOf(overlapOf(start) != null))));
  }

  /** Finds the last start that is not after a time, by halving. */
  private static String bySpan(String micros, List<Long> starts, LongFunction<String> value) {
    int half = starts.size() / 2;
    return half == 0
        ? value.apply(starts.get(0))
        : "case when %s < %s then %s else %s end"
            .formatted(
                micros,
                starts.get(half),
                bySpan(micros, starts.subList(0, half), value),
                bySpan(micros, starts.subList(half, starts.size()), value));
  }

  private String storedMicrosFrom(long start, String micros) {
    Overlap overlap = overlapOf(start);
    return overlap == null
        ? "(%s + (%s))".formatted(micros, wallMicrosOf(start) - start)
        : "(%s + cast(%s as bigint))"
            .formatted(
                overlap.start() + overlap.offset(),
                overlap.positionSql("(" + micros + " - (" + overlap.start() + "))"));
  }

  /**
   * {@link #instantOf} in any engine's SQL, as microseconds since 1970.
   *
   * @param years those that the times are known to lie in, which keeps the SQL short
   */
  public String instantSql(Dialect dialect, String stored, Collection<Integer> years) {
    NavigableSet<LocalDateTime> edges = new TreeSet<>();
    for (int year : years) {
      LocalDateTime first = LocalDate.of(year, 1, 1).atStartOfDay();
      edges.add(first);
      for (ZoneOffsetTransition change :
          changes(first.toInstant(ZoneOffset.MAX), first.plusYears(1).toInstant(ZoneOffset.MIN))) {
        LocalDateTime end = change.getDateTimeBefore();
        LocalDateTime minute = end.minusMinutes(1);
        edges.addAll(List.of(end, change.isGap() ? change.getDateTimeAfter() : minute));
        overlapAt(minute).ifPresent(each -> edges.add(minute.plus(each.storedLength(), MICROS)));
      }
    }
    String time = dialect.cast(stored, ColumnType.TIMESTAMP);
    return edges.descendingSet().stream()
        .map(
            edge ->
                " when %s >= %s then %s"
                    .formatted(time, Sql.literal(edge), instantSqlFrom(edge, dialect, time)))
        .collect(joining("", "(case when false then 0", " end)"));
  }

  /** The instant of a time between one edge and the next. */
  private String instantSqlFrom(LocalDateTime edge, Dialect dialect, String time) {
    long first = microsOf(LocalDateTime.ofInstant(instantOf(edge), ZoneOffset.UTC));
    if (rules.getValidOffsets(edge).isEmpty()) {
      return "" + first;
    }
    String since =
        dialect.cast(
            "round(" + dialect.secondsBetween(Sql.literal(edge), time) + " * " + SECOND + ")",
            ColumnType.BIGINT);
    return first
        + " + "
        + overlapAt(edge)
            .map(
                overlap ->
                    "case when %s %% 10 = 0 then %1$s else (%1$s - %s - 1) * %s end"
                        .formatted(
                            since,
                            dialect.cast("floor(" + since + " / 10)", ColumnType.BIGINT),
                            overlap.step()))
            .orElse(since);
  }

  /** The overlap among whose compressed times a stored one lies. */
  private Optional<Overlap> overlapAt(LocalDateTime stored) {
    long micros = microsOf(stored);
    return overlaps.subMap(micros - DAY, micros + DAY).values().stream()
        .filter(each -> micros >= each.start() + each.offset())
        .filter(each -> micros < each.start() + each.offset() + each.storedLength())
        .findFirst();
  }

  /** A zone's overlaps have few times of day, and testing those first spares nearly every row. */
  private Map<Overlap, List<Long>> byTimeOfDay() {
    Map<Overlap, List<Long>> starts = new LinkedHashMap<>();
    overlaps.forEach(
        (start, overlap) ->
            starts.computeIfAbsent(overlap.onFirstDay(), like -> new ArrayList<>()).add(start));
    return starts;
  }

  /**
   * Whether a time is after one of the starts, which have one time of day, by less than a length.
   */
  private static String isWithin(String micros, List<Long> starts, long length) {
    String elapsed = sinceTimeOfDay(micros, starts.get(0));
    return "(%s between 1 and %s and %s - %1$s in (%s))"
        .formatted(
            elapsed,
            length - 1,
            micros,
            starts.stream().map(String::valueOf).collect(joining(", ")));
  }

  private static String sinceTimeOfDay(String micros, long time) {
    return "((" + micros + " + " + (BIAS - Math.floorMod(time, DAY)) + ") % " + DAY + ")";
  }

  private List<ZoneOffsetTransition> changes(Instant from, Instant until) {
    return Stream.iterate(
            rules.nextTransition(from),
            change -> change != null && change.getInstant().isBefore(until),
            change -> rules.nextTransition(change.getInstant()))
        .toList();
  }

  private static long microsOf(LocalDateTime time) {
    return time.toEpochSecond(ZoneOffset.UTC) * SECOND + time.get(ChronoField.MICRO_OF_SECOND);
  }

  private static LocalDateTime timeOf(long micros) {
    return LocalDate.EPOCH.atStartOfDay().plus(micros, MICROS);
  }
}
