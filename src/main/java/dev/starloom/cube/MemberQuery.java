package dev.starloom.cube;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.and;
import static dev.starloom.engine.Sql.literal;
import static dev.starloom.engine.Sql.or;
import static dev.starloom.engine.Sql.quote;

import dev.starloom.engine.Dialect;
import dev.starloom.engine.Query;
import dev.starloom.engine.Sql;
import dev.starloom.engine.Table;
import dev.starloom.project.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The SQL for a dimension's members. Those with a NULL key, which are shown as Unknown, exist only
 * where a fact leads to them.
 */
final class MemberQuery {
  private static final List<String> USED = List.of("1 as is_used", "false as is_current");
  private static final List<String> UNUSED = List.of("0 as is_used", "false as is_current");

  private final CubeDimension dimension;
  private final Reading reading;

  MemberQuery(CubeDimension dimension, Reading reading) {
    this.dimension = dimension;
    this.reading = reading;
  }

  /**
   * A level's keys, then each member's caption, sort key and number of children.
   *
   * @param where a condition on the keys, as {@code c1...}
   */
  Query of(Level level, String where) {
    List<Field> keys = level.keys();
    Level.Source source = level.source();
    Optional<Field> child = level.below().map(below -> below.source().key());
    List<Field> fields = new ArrayList<>(keys);
    child.ifPresent(fields::add);
    List<Field> nullable = List.copyOf(fields);
    List<String> values = new ArrayList<>();
    for (Field field : List.of(source.caption(), source.order())) {
      if (field.equals(source.key())) {
        values.add("cast(null as int)");
      } else {
        fields.add(field);
        // A member that was renamed goes by the name of its current version.
        String least = least("c" + fields.size(), field.type());
        values.add("coalesce(%1$s filter (where is_current), %1$s)".formatted(least));
      }
    }
    String childKey = "c" + (keys.size() + 1);
    values.add(
        child.isEmpty()
            ? "0"
            : "count(distinct %1$s) + max(case when %1$s is null then is_used else 0 end)"
                .formatted(childKey));
    return Select.groups(
        Select.numbered("c", keys.size()), values, rows(fields, keys, nullable) + " as m", where);
  }

  /** The combinations of these levels' keys that occur together. */
  Query together(List<Level> levels, String where) {
    List<Field> keys = levels.stream().flatMap(level -> level.keys().stream()).toList();
    return Select.groups(
        Select.numbered("c", keys.size()), List.of(), rows(keys, keys, keys) + " as m", where);
  }

  /** The keys of the members that have, or have had, a caption. */
  Query named(Level level, String caption) {
    return Select.groups(
        Select.numbered("c", level.depth()), List.of(), captioned(level), isCalled(level, caption));
  }

  /** The keys of the first members whose caption is a text, or has it, or whose key is it. */
  Query like(Level level, String text, int most) {
    Dialect dialect = reading.dialect();
    String caption = captionIn(level);
    String where =
        text.isEmpty()
            ? "true"
            : or(
                List.of(
                    "position(lower(%s) in %s) > 0"
                        .formatted(literal(text), KeyTests.folded(dialect, caption)),
                    isCalled(level, text),
                    KeyTests.spelled(dialect, "c" + level.depth(), level.keyType(), text)));
    List<String> keys = Select.numbered("c", level.depth());
    List<String> values =
        List.of(
            "min(case when %s then 0 else 1 end)"
                .formatted(text.isEmpty() ? "true" : isCalled(level, text)),
            least(caption, level.source().caption().type()));
    return query(
        "%s\norder by v1, v2 nulls last, %s limit %s",
        Select.groups(keys, values, captioned(level), where).select(),
        Sql.ascending(Select.numbered("k", keys.size())),
        most);
  }

  private String captioned(Level level) {
    List<Field> keys = level.keys();
    return rows(
            Stream.concat(keys.stream(), Stream.of(level.source().caption())).toList(), keys, keys)
        + " as m";
  }

  private static String captionIn(Level level) {
    return "c" + (level.depth() + 1);
  }

  /** A member without a caption goes by its key, and one without a key is Unknown. */
  private String isCalled(Level level, String text) {
    String key = "c" + level.depth();
    String spelling = Keys.spell(text);
    return or(
        List.of(
            KeyTests.spelled(
                reading.dialect(), captionIn(level), level.source().caption().type(), spelling),
            captionIn(level)
                + " is null and "
                + (text.equalsIgnoreCase(Member.UNKNOWN)
                    ? key + " is null"
                    : KeyTests.spelled(reading.dialect(), key, level.keyType(), spelling))));
  }

  private String least(String column, ColumnType type) {
    if (type.equals(ColumnType.BOOLEAN)) {
      return "bool_and(" + column + ")";
    }
    return "min("
        + (type.equals(ColumnType.TEXT) ? reading.dialect().inCodePointOrder(column) : column)
        + ")";
  }

  /** The dimension's rows that have every key, and those that facts use and that lack one. */
  private Query rows(List<Field> fields, List<Field> keys, List<Field> nullable) {
    List<Star> stars =
        dimension.stars().stream()
            .filter(star -> keys.stream().allMatch(dimension.entryFrom(star)::reaches))
            .toList();
    if (isLimited()) {
      return Select.unionAll(stars.stream().map(star -> usedBy(star, fields)).toList());
    }
    List<Query> sources = new ArrayList<>();
    dimension
        .table()
        .ifPresent(
            table -> {
              StarJoin join = new StarJoin(Table.model(table));
              List<String> columns =
                  Select.both(
                      Select.as("c", join.columns(fields)),
                      List.of(
                          "0 as is_used",
                          dimension.hasVersions() ? "f.is_current" : "false as is_current"));
              String where =
                  and(keys.stream().map(key -> join.column(key) + " is not null").toList());
              sources.add(Select.rows(columns, join.from(), where));
            });
    for (Star star : stars) {
      if (!dimension.entryFrom(star).skipped().isEmpty()) {
        // It may lead to a category that no product has.
        sources.add(usedBy(star, fields));
        continue;
      }
      List<Hop> entry = dimension.entryFrom(star).hops();
      List<Field> seen = fields.stream().map(field -> field.behind(entry)).toList();
      RowSource source = reading.sourceFor(star, seen, List.of());
      List<String> columns = Select.both(Select.as("c", source.columns(seen)), USED);
      if (entry.isEmpty()) {
        sources.add(Select.rows(columns, source.from(), "true"));
      } else if (source instanceof StarJoin) {
        sources.add(usedIncomplete(star, fields, nullable));
      } else {
        sources.add(
            Select.rows(
                columns,
                source.from(),
                anyMissing(source, nullable.stream().map(key -> key.behind(entry)).toList())));
      }
    }
    return Select.unionAll(sources);
  }

  /**
   * A limited role knows only its own facts' members. But a calendar tells nothing, and the time
   * functions need its gaps filled.
   */
  private boolean isLimited() {
    Edition edition = reading.edition();
    return dimension.stars().stream().anyMatch(star -> !edition.clearance().on(star).isEmpty())
        && dimension.calendar().isEmpty();
  }

  /**
   * The rows that the facts of the reader's role lead to, with NULL in what a fact cannot reach.
   */
  private Query usedBy(Star star, List<Field> fields) {
    Entry entry = dimension.entryFrom(star);
    CellQuery cleared = new CellQuery(star, List.of(), reading.edition().clearance().on(star));
    List<Field> seen = fields.stream().filter(entry::reaches).map(entry::seen).toList();
    RowSource source =
        reading.sourceFor(
            star, Stream.concat(seen.stream(), cleared.fields().stream()).toList(), List.of());
    List<String> values =
        fields.stream()
            .map(
                field ->
                    entry.reaches(field)
                        ? source.column(entry.seen(field))
                        : reading.dialect().cast("null", field.type()))
            .toList();
    List<String> columns =
        Select.both(Select.as("c", values), seen.size() == fields.size() ? USED : UNUSED);
    String where = cleared.condition(source);
    return Select.rows(columns, source.from(), where);
  }

  /** Starts from the few incomplete rows, so that the engine need not join every fact. */
  private Query usedIncomplete(Star star, List<Field> fields, List<Field> nullable) {
    List<Hop> entry = dimension.entryFrom(star).hops();
    Hop first = entry.get(0);
    List<Hop> rest = entry.subList(1, entry.size());
    StarJoin join = new StarJoin(Table.model(first.table()));
    List<String> columns = join.columns(fields.stream().map(field -> field.behind(rest)).toList());
    String where =
        "%s and %s in (select %s from %s)"
            .formatted(
                anyMissing(join, nullable.stream().map(field -> field.behind(rest)).toList()),
                quote("f", first.surrogateKey()),
                quote(first.foreignKey()),
                star.table());
    return Select.rows(Select.both(Select.as("c", columns), USED), join.from(), where);
  }

  private static String anyMissing(RowSource source, List<Field> fields) {
    return or(fields.stream().map(field -> source.column(field) + " is null").toList());
  }
}
