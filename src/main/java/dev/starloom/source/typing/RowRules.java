package dev.starloom.source.typing;

import static dev.starloom.engine.Sql.literal;
import static dev.starloom.engine.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Markers;
import dev.starloom.engine.Sql;
import dev.starloom.project.Column;
import dev.starloom.project.ColumnType;
import dev.starloom.project.Source;
import dev.starloom.sql.UserSql;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a source asks of a typed row, and the markers that it adds to it. */
final class RowRules {
  private final Job job;
  private final Source source;
  private final Input input;

  /** A condition under which a row is refused, and the column to blame. */
  record Breach(String condition, @Nullable String column, String reason) {}

  RowRules(Job job, Input input) {
    this.job = job;
    this.source = job.source();
    this.input = input;
  }

  /** Whether a row is within the part that a cursor asks for. */
  String isWanted() {
    String cursor = source.cursor();
    return cursor == null || job.since() == null
        ? "true"
        : "coalesce(" + quote(cursor) + " >= " + literal(job.since()) + ", true)";
  }

  /** Each marker's name and its SQL. */
  Map<String, String> markers() {
    Map<String, String> markers = new LinkedHashMap<>();
    String deletedWhen = source.deletedWhen();
    if (source.hasDeleteEvents()) {
      markers.put(
          Markers.DELETED,
          deletedWhen == null ? "false" : "coalesce(" + Sql.enclosed(deletedWhen) + ", false)");
    }
    String changedAt = source.changedAt();
    String inName = source.changedAtInName();
    if (changedAt != null) {
      markers.put(Markers.AT, quote(changedAt) + "::timestamp");
    } else if (inName != null) {
      markers.put(Markers.AT, perFile(NameTimes.of(job, inName, input.files()), "timestamp"));
    }
    if (source.tracksFiles()) {
      markers.put(Markers.FILE, perFile(job.labelsOf(input.files()), "varchar"));
    }
    return markers;
  }

  /** The source's columns and the markers. */
  List<String> stored() {
    return Stream.concat(job.names().stream(), markers().keySet().stream()).toList();
  }

  /** The markers as the rest of a select list. */
  String markerList() {
    return markers().entrySet().stream()
        .map(marker -> ", " + marker.getValue() + " as " + marker.getKey())
        .collect(joining());
  }

  String fileName() {
    return perFile(input.files(), "varchar");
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
        + Input.FILE_NO
        + "::int + 1]";
  }

  /** The columns that identify one change. */
  List<String> grain() {
    List<String> grain = new ArrayList<>(source.key());
    if (source.isDated()) {
      grain.add(Markers.AT);
    }
    return grain;
  }

  boolean isGrainOneNumber() {
    return grain().size() == 1
        && Set.of(ColumnType.INT, ColumnType.BIGINT)
            .contains(Column.pick(job.columns(), grain()).get(0).type());
  }

  /** Whether even a delete event needs this column to be readable. */
  boolean isEssential(String column) {
    String deletedWhen = source.deletedWhen();
    return deletedWhen == null
        || source.key().contains(column)
        || column.equals(source.changedAt())
        || UserSql.of(deletedWhen).names().contains(column);
  }

  List<Breach> missingKeys() {
    return source.key().stream()
        .map(key -> new Breach(quote(key) + " is null", key, "the key column " + key + " is empty"))
        .toList();
  }

  List<Breach> breaches() {
    List<Breach> breaches = new ArrayList<>();
    if (source.isDated()) {
      breaches.add(
          new Breach(
              "("
                  + Markers.AT
                  + " >= timestamp '1900-01-01' and "
                  + Markers.AT
                  + " < timestamp '9999-12-31') is not true",
              source.changedAt(),
              Objects.requireNonNullElse(source.changedAt(), "the file's name")
                  + " dates the change, so it must be from 1900-01-01 to 9999-12-30"));
    }
    repeatsHeader()
        .ifPresent(
            condition -> breaches.add(new Breach(condition, null, "the row repeats the header")));
    source
        .checks()
        .forEach(
            (name, check) ->
                breaches.add(
                    new Breach(
                        (source.hasDeleteEvents() ? "not " + Markers.DELETED + " and " : "")
                            + Sql.enclosed(check)
                            + " is false",
                        null,
                        "the check " + name + " fails: " + check.strip())));
    return breaches;
  }

  /** Files that were joined end to end have such rows. Any column but text refuses them itself. */
  private Optional<String> repeatsHeader() {
    List<String> conditions = new ArrayList<>();
    for (Column column : job.columns()) {
      Set<String> headings = input.headingsOf(column.name());
      if (headings.isEmpty() || !column.type().equals(ColumnType.TEXT)) {
        return Optional.empty();
      }
      conditions.add(
          quote(column.name())
              + " in ("
              + headings.stream()
                  .map(
                      heading ->
                          literal(
                              Normalizer.normalize(Cells.trimmed(heading), Normalizer.Form.NFC)))
                  .collect(joining(", "))
              + ")");
    }
    return Optional.of("(" + Sql.and(conditions) + ")");
  }
}
