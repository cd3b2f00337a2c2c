package dev.starloom.load.erase;

import java.time.LocalDateTime;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When an edit last wrote each of a table's columns into rows that were stored already, in a way
 * that may have parted a value from its owner's key.
 *
 * @param retied those that such an edit is known to have tied to their owner in another way
 * @param knownSince when the record began, if the table is older
 */
public record ColumnBackfills(
    Map<String, LocalDateTime> times, Set<String> retied, @Nullable LocalDateTime knownSince) {
  Optional<LocalDateTime> latestOf(Collection<String> columns) {
    return columns.stream()
        .flatMap(column -> Stream.ofNullable(times.get(column)))
        .max(Comparator.naturalOrder());
  }
}
