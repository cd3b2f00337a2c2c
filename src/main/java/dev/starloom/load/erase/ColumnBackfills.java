package dev.starloom.load.erase;

import java.time.LocalDateTime;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When an edit last wrote each of a table's columns into rows that were stored already.
 *
 * @param knownSince when the record began, if the table is older
 */
public record ColumnBackfills(
    Map<String, LocalDateTime> times, @Nullable LocalDateTime knownSince) {
  Optional<LocalDateTime> latestOf(Collection<String> columns) {
    return columns.stream()
        .flatMap(column -> Stream.ofNullable(times.get(column)))
        .max(Comparator.naturalOrder());
  }
}
