package dev.starloom.load.lineage;

import dev.starloom.load.schema.TableColumn;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where the values of a column come from.
 *
 * @param uses the columns of its table's own inputs that it is made from
 */
public record TracedColumn(Map<TableColumn, ColumnUse> uses, Set<PersonalTrace> personal) {
  static final TracedColumn GENERATED = new TracedColumn(Map.of(), Set.of());

  /** A column that has the rows of this one and of another. */
  TracedColumn union(TracedColumn other) {
    Map<TableColumn, ColumnUse> both = new LinkedHashMap<>(uses);
    other.uses.forEach((column, use) -> both.merge(column, use, ColumnUse::or));
    return new TracedColumn(
        both,
        Stream.concat(personal.stream(), other.personal.stream())
            .collect(Collectors.toCollection(LinkedHashSet::new)));
  }

  /** The same, where only some of the ways still tell whose a value is. */
  TracedColumn keepingKeys(BiPredicate<PersonalTrace, PersonKey> holds) {
    return new TracedColumn(
        uses,
        personal.stream()
            .map(
                trace ->
                    new PersonalTrace(
                        trace.origin(),
                        trace.keys().stream().filter(key -> holds.test(trace, key)).toList(),
                        trace.isMixed()))
            .collect(Collectors.toCollection(LinkedHashSet::new)));
  }

  /** The same, where another source may give the value for the same key. */
  TracedColumn mixed() {
    return new TracedColumn(
        uses,
        personal.stream()
            .map(trace -> new PersonalTrace(trace.origin(), trace.keys(), /* isMixed= */ true))
            .collect(Collectors.toCollection(LinkedHashSet::new)));
  }
}
