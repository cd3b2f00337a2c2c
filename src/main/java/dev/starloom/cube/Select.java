package dev.starloom.cube;

import static dev.starloom.engine.Query.query;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Query;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The pieces that the cube's queries are put together from. */
final class Select {
  private Select() {}

  /** Names that count from 1. */
  static List<String> numbered(String prefix, int count) {
    return IntStream.rangeClosed(1, count).mapToObj(i -> prefix + i).toList();
  }

  /** The expressions under numbered names. */
  static List<String> as(String prefix, List<String> expressions) {
    return IntStream.range(0, expressions.size())
        .mapToObj(i -> expressions.get(i) + " as " + prefix + (i + 1))
        .toList();
  }

  static List<String> both(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  static Query rows(List<String> columns, String from, String where) {
    return query(
        "select %s\nfrom %s%s",
        String.join(", ", columns), from, where.equals("true") ? "" : "\nwhere " + where);
  }

  /**
   * Keys as {@code k1...}, then values as {@code v1...}. No rows give no group, even without keys.
   */
  static Query groups(List<String> keys, List<String> values, String from, String where) {
    return query(
        "%s\n%s",
        rows(both(as("k", keys), as("v", values)), from, where).select(),
        keys.isEmpty()
            ? "having count(*) > 0"
            : "group by " + String.join(", ", numbered("", keys.size())));
  }

  static Query unionAll(List<Query> queries) {
    return new Query(queries.stream().map(Query::select).collect(joining("\nunion all\n")));
  }
}
