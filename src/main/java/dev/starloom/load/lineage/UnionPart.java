package dev.starloom.load.lineage;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One of the queries in a union.
 *
 * @param filled its columns that are not the constant NULL
 */
record UnionPart(Map<String, TracedColumn> columns, Set<String> filled) {
  /** The union's columns. A key still tells whose a value is if no other part has it for others. */
  static Map<String, TracedColumn> combine(List<UnionPart> parts) {
    Map<String, TracedColumn> all = new LinkedHashMap<>();
    for (UnionPart part : parts) {
      part.columns.forEach(
          (name, column) ->
              all.merge(
                  name,
                  column.keepingKeys(
                      (trace, key) -> parts.stream().allMatch(each -> each.fits(name, trace, key))),
                  TracedColumn::union));
    }
    return all;
  }

  private boolean fits(String column, PersonalTrace trace, PersonKey key) {
    return !filled.contains(column)
        || !filled.containsAll(key.columns())
        || columns.getOrDefault(column, TracedColumn.GENERATED).personal().stream()
            .anyMatch(
                own ->
                    own.origin().table().equals(trace.origin().table())
                        && own.keys().contains(key));
  }
}
