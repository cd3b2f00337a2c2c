package dev.starloom.cube;

import static dev.starloom.engine.Sql.and;
import static dev.starloom.engine.Sql.or;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Dialect;
import dev.starloom.engine.Query;
import dev.starloom.project.ColumnType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A shortlist's SQL: its levels' keys, the parent's place, and the length of the uncut list. */
final class ShortlistQuery {
  private final Reading reading;
  private final Dialect dialect;
  private final Shortlist list;
  private final List<Field> fields;
  private final List<String> keys;
  private final StringBuilder joins = new StringBuilder();
  private final Map<Level, String> described = new HashMap<>();
  private int joinCount;

  ShortlistQuery(Reading reading, Shortlist list) {
    this.reading = reading;
    this.dialect = reading.dialect();
    this.list = list;
    this.fields = list.levels().stream().flatMap(level -> level.keys().stream()).toList();
    this.keys = Select.numbered("g.k", fields.size());
  }

  /** The keys alone of the first members under an ancestor, whether they have facts or not. */
  Query ofMembers(Member ancestor) {
    String order =
        String.join(", ", naturalOrder().stream().map(ShortlistQuery::ascending).toList());
    Query members =
        reading
            .members()
            .loader()
            .queries(list.level())
            .together(List.of(list.level()), Members.under(ancestor));
    return Query.query(
        "%s\norder by %s\nlimit %s",
        Select.rows(keys, members + " as g" + joins, "true").select(), order, list.most());
  }

  /** None if no fact has its levels. */
  Optional<Query> ofFigures(List<Restriction> within) {
    List<Tuple> parents = list.parents();
    FigureTable table =
        new FigureTable(
            reading,
            list.levels(),
            Stream.concat(
                    Restriction.of(
                        parents.stream()
                            .map(parent -> parent.keep(member -> !member.isAll()))
                            .toList())
                        .stream(),
                    within.stream())
                .toList());
    String isFilled =
        or(list.filledBy().stream().map(figure -> table.valueOf(figure) + " is not null").toList());
    String parentPlace = parents.size() == 1 ? "0" : placeAmong(parents, 0);
    List<String> order = new ArrayList<>(parents.size() == 1 ? List.of() : List.of(parentPlace));
    if (list.order() instanceof Shortlist.Order.ByValue by) {
      order.add(
          table.valueOf(by.figure())
              + (by.isAscending() ? "" : " desc")
              + (by.isEmptyFirst() ? " nulls first" : " nulls last"));
    }
    if (list.order() instanceof Shortlist.Order.ByHeading by) {
      Select.both(
              list.level().period() == null
                  ? sortKeys(list.level(), Member.HEADING_ORDER)
                  : List.of(),
              naturalOrder())
          .forEach(key -> order.add(by.isAscending() ? ascending(key) : key + " desc nulls first"));
    } else {
      naturalOrder().forEach(key -> order.add(ascending(key)));
    }
    List<String> columns =
        Select.both(keys, List.of(parentPlace + " as parent", "count(*) over () as listed"));
    return table
        .query()
        .map(
            figures ->
                Query.query(
                    "%s\norder by %s\nlimit %s",
                    Select.rows(columns, figures + " as g" + joins, isFilled).select(),
                    String.join(", ", order),
                    list.most()));
  }

  /** Where the keys of the listed level's hierarchy start. */
  private int firstOwnKey() {
    return keys.size() - list.level().depth();
  }

  private String keyOf(Level level) {
    return keys.get(firstOwnKey() + level.depth() - 1);
  }

  private List<String> naturalOrder() {
    Member ancestor = list.parents().get(0).find(list.level().hierarchy());
    return list.level().path().stream()
        .skip(ancestor == null ? 0 : ancestor.depth())
        .flatMap(level -> sortKeys(level, Member.ORDER).stream())
        .toList();
  }

  /**
   * What a level's members are sorted by, their ancestors aside.
   *
   * @param order the same order in Java, for a level that is read whole
   */
  private List<String> sortKeys(Level level, Comparator<Member> order) {
    LevelMembers known = reading.members().loader().known(level);
    List<String> byKey = sortKeys(keyOf(level), level.keyType());
    if (level.sortsByKey() && known.calendarNames().isEmpty()) {
      return byKey;
    }
    if (!known.isLarge()) {
      List<Member> members = reading.members().of(level);
      return members.isEmpty()
          ? byKey
          : List.of(
              placeAmong(members.stream().sorted(order).map(Tuple::of).toList(), firstOwnKey()));
    }
    String value = level.sortsByKey() ? keyOf(level) : describe(level) + ".v2";
    List<String> byValue =
        known
            .calendarNames()
            .map(names -> List.of(names.positionInSql(value)))
            .orElseGet(() -> sortKeys(value, level.source().order().type()));
    return Select.both(Select.both(List.of("(" + keyOf(level) + " is null)"), byValue), byKey);
  }

  private List<String> sortKeys(String value, ColumnType type) {
    return type.equals(ColumnType.TEXT)
        ? List.of(dialect.inCodePointOrder("lower(" + value + ")"), dialect.inCodePointOrder(value))
        : List.of(value);
  }

  private static String ascending(String key) {
    return key + " nulls last";
  }

  /** Joins the members' captions and sort keys. */
  private String describe(Level level) {
    return described.computeIfAbsent(
        level,
        unused ->
            join(
                reading.members().loader().queries(level).of(level, "true"),
                firstOwnKey(),
                level.depth()));
  }

  /** SQL for a row's place among some tuples, whose keys are its own from a column on. */
  private String placeAmong(List<Tuple> tuples, int first) {
    int width = tuples.get(0).members().stream().mapToInt(Member::depth).sum();
    List<List<String>> rows = tuples.stream().map(tuple -> literalsOf(tuple, first)).toList();
    if (rows.size() <= Restriction.LONGEST_CHAIN) {
      return IntStream.range(0, rows.size())
          .mapToObj(
              place -> " when " + hasKeys(first, width, rows.get(place)::get) + " then " + place)
          .collect(joining("", "case", " end"));
    }
    Query places =
        Query.query(
            "select * from (values %s) as v(%s, place)",
            IntStream.range(0, rows.size())
                .mapToObj(place -> "(" + String.join(", ", rows.get(place)) + ", " + place + ")")
                .collect(joining(", ")),
            String.join(", ", Select.numbered("k", width)));
    return join(places, first, width) + ".place";
  }

  private List<String> literalsOf(Tuple tuple, int first) {
    List<String> literals = new ArrayList<>();
    for (Member member : tuple.members()) {
      for (Object key : member.keys()) {
        ColumnType type = fields.get(first + literals.size()).type();
        literals.add(dialect.cast(KeyTests.keyLiteral(key), type));
      }
    }
    return literals;
  }

  private String hasKeys(int first, int width, IntFunction<String> values) {
    return and(
        IntStream.range(0, width)
            .mapToObj(i -> dialect.sameValue(keys.get(first + i), values.apply(i)))
            .toList());
  }

  private String join(Query rows, int first, int width) {
    String alias = "j" + ++joinCount;
    joins.append(
        "\njoin %s as %s on %s"
            .formatted(rows, alias, hasKeys(first, width, i -> alias + ".k" + (i + 1))));
    return alias;
  }
}
