package dev.starloom.source.typing;

import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Session;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.RowPrecedence;
import dev.starloom.engine.sql.Sql;
import dev.starloom.project.spec.Source;
import dev.starloom.sql.UserSql;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a source asks of a typed row, and the markers that it adds to it. */
public final class RowRules {
  private final ReadContext context;
  private final Source source;
  private final RawRows rawRows;

  /**
   * A condition under which a row is refused, and the column to blame.
   *
   * @param nullIn the columns that are NULL in any such row, so that most reads need not test it
   */
  public record RejectRule(
      String condition, Set<String> nullIn, @Nullable String column, String reason) {}

  public RowRules(ReadContext context, RawRows rawRows) {
    this.context = context;
    this.source = context.source();
    this.rawRows = rawRows;
  }

  public RowPrecedence precedenceIn(Session session) {
    return new RowPrecedence(
        Column.pick(context.columns(), source.keepLatest()),
        source.hasDeleteEvents(),
        session.dialect());
  }

  /**
   * Whether a row is within the part that a cursor asks for. Under {@code keep_latest} all are,
   * since an earlier row may still be its key's highest.
   */
  public String isWithinCursor() {
    String cursor = source.cursor();
    return cursor == null || context.since() == null || !source.keepLatest().isEmpty()
        ? "true"
        : "coalesce(" + quote(cursor) + " >= " + literal(context.since()) + ", true)";
  }

  /** Each marker's name and its SQL. */
  private Map<String, String> markers() {
    return markers(RowRules::perFile);
  }

  /** The same, given the SQL for the one of some values, of a type, that is the row's file's. */
  public Map<String, String> markers(BiFunction<List<?>, String, String> perFile) {
    Map<String, String> markers = new LinkedHashMap<>();
    String deletedWhen = source.deletedWhen();
    if (source.hasDeleteEvents()) {
      markers.put(
          Markers.DELETED,
          deletedWhen == null
              ? "false"
              : "coalesce(" + Sql.parenthesized(deletedWhen) + ", false)");
    }
    String changedAt = source.changedAt();
    String inName = source.changedAtInName();
    if (changedAt != null) {
      markers.put(Markers.AT, quote(changedAt) + "::timestamp");
    } else if (inName != null) {
      markers.put(
          Markers.AT,
          perFile.apply(FileNameTimes.of(context, inName, rawRows.files()), "timestamp"));
    }
    if (source.tracksFiles()) {
      markers.put(Markers.FILE, perFile.apply(context.labelsOf(rawRows.files()), "varchar"));
    }
    return markers;
  }

  /** The source's columns and the markers. */
  public List<String> storedColumns() {
    return Stream.concat(context.columnNames().stream(), markers().keySet().stream()).toList();
  }

  /** The markers as the rest of a select list. */
  public String markerList() {
    return markers().entrySet().stream()
        .map(marker -> ", " + marker.getValue() + " as " + marker.getKey())
        .collect(joining());
  }

  String fileName() {
    return perFile(rawRows.files(), "varchar");
  }

  private static String perFile(List<?> values, String type) {
    if (values.size() <= 1) {
      return literal(values.isEmpty() ? null : values.get(0)) + "::" + type;
    }
    // One literal is planned far sooner than thousands.
    String all = values.stream().map(Sql::text).collect(joining("\u001f"));
    return "(string_split("
        + literal(all)
        + ", chr(31))::"
        + type
        + "[])["
        + ParsedRows.FILE_NO
        + "::int + 1]";
  }

  /** The columns that identify one change. */
  public List<String> grain() {
    List<String> grain = new ArrayList<>(source.key());
    if (source.isDated()) {
      grain.add(Markers.AT);
    }
    return grain;
  }

  public boolean isGrainOneNumber() {
    return grain().size() == 1
        && Set.of(ColumnType.INT, ColumnType.BIGINT)
            .contains(Column.pick(context.columns(), grain()).get(0).type());
  }

  /** The columns that even a delete event needs to be readable. */
  List<String> essentialColumns() {
    String deletedWhen = source.deletedWhen();
    return context.columnNames().stream()
        .filter(
            column ->
                deletedWhen == null
                    || source.key().contains(column)
                    || column.equals(source.changedAt())
                    || UserSql.of(deletedWhen).names().contains(column))
        .toList();
  }

  public List<RejectRule> rejectRules() {
    List<RejectRule> rules = new ArrayList<>();
    for (String key : source.key()) {
      rules.add(
          new RejectRule(
              quote(key) + " is null", Set.of(key), key, "the key column " + key + " is empty"));
    }
    if (rawRows.mayHaveFootnotes()) {
      Footnotes.rule(context).ifPresent(rules::add);
    }
    if (source.isDated()) {
      rules.add(
          new RejectRule(
              "("
                  + Markers.AT
                  + " >= timestamp '1900-01-01' and "
                  + Markers.AT
                  + " < timestamp '9999-12-31') is not true",
              Set.of(),
              source.changedAt(),
              Objects.requireNonNullElse(source.changedAt(), "the file's name")
                  + " dates the change, so it must be from 1900-01-01 to 9999-12-30"));
    }

    source
        .checks()
        .forEach(
            (name, check) ->
                rules.add(
                    new RejectRule(
                        (source.hasDeleteEvents() ? "not " + Markers.DELETED + " and " : "")
                            + Sql.parenthesized(check)
                            + " is false",
                        Set.of(),
                        null,
                        "the check " + name + " fails: " + check.strip())));
    return rules;
  }
}
