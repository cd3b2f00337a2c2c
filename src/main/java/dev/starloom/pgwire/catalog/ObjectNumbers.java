package dev.starloom.pgwire.catalog;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Numbers objects by their names, so that a number which a tool has kept outlasts other edits. */
final class ObjectNumbers {
  private static final long FIRST = 16_384;

  private final Map<String, Long> numbers = new HashMap<>();
  private final Set<Long> taken = new HashSet<>();

  ObjectNumbers(PgCatalog catalog) {
    catalog.all().forEach(this::of);
  }

  long of(PgCatalog.ListedTable table) {
    return of(table.schema() + "." + table.description().name());
  }

  long of(String name) {
    return numbers.computeIfAbsent(
        name,
        unused -> {
          long number = FIRST + (name.hashCode() & 0x3FFF_FFFF);
          while (!taken.add(number)) {
            number++;
          }
          return number;
        });
  }
}
