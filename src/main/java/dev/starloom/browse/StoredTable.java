package dev.starloom.browse;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.and;
import static dev.starloom.engine.Sql.literal;
import static dev.starloom.engine.Sql.quote;

import dev.starloom.engine.Row;
import dev.starloom.engine.Session;
import dev.starloom.engine.Sql;
import dev.starloom.engine.Table;
import dev.starloom.load.Layout;
import dev.starloom.plan.Catalog;
import dev.starloom.project.Column;
import dev.starloom.project.Dimension;
import dev.starloom.project.Failure;
import dev.starloom.project.Project;
import dev.starloom.project.Typing;
import dev.starloom.project.Vault;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A table's rows, as the last committed run left them. */
public record StoredTable(
    Project project,
    Session session,
    String name,
    Table table,
    List<Column> columns,
    List<String> key) {
  private static final int MOST_VERSIONS = 5_000;

  /**
   * One version of a key.
   *
   * @param changed the columns that differ from the version before
   * @param before their values there
   */
  public record Version(
      String validFrom,
      String validTo,
      boolean isCurrent,
      boolean isDeleted,
      Map<String, @Nullable String> values,
      List<String> changed,
      Map<String, @Nullable String> before) {}

  /** Empty before its first load, and for a source whose rows are not kept. */
  public static Optional<StoredTable> of(
      Project project, Session session, Catalog catalog, String name) {
    return catalog
        .entry(name)
        .flatMap(
            entry ->
                entry
                    .layout()
                    .part(Layout.Part.MAIN)
                    .map(
                        part ->
                            new StoredTable(
                                project,
                                session,
                                name,
                                part.table(),
                                part.columns().stream()
                                    .filter(column -> !column.name().startsWith("__"))
                                    .toList(),
                                entry.layout().key())));
  }

  public List<String> names() {
    return Column.namesOf(columns);
  }

  public long count() {
    return session.count(table);
  }

  public List<Row> sample(int most) {
    boolean isDimension = project.definition().dimensions().containsKey(name) && !key.isEmpty();
    return session.rows(
        query(
            "select %s from %s %s limit %s",
            Sql.names(names()),
            table,
            isDimension
                ? "order by "
                    + Sql.ascending(key.stream().map(Sql::quote).toList())
                    + (hasVersions() ? ", valid_from" : "")
                : "",
            most));
  }

  private boolean hasVersions() {
    return !key.isEmpty()
        && names().containsAll(List.of("valid_from", "valid_to", "is_current", "is_deleted"));
  }

  /**
   * The columns that name something with versions: for a hub's satellite, the hub's. None if it has
   * no history.
   */
  public List<String> businessKey() {
    return hasVersions() ? hub().map(Vault.Hub::key).orElse(key) : List.of();
  }

  private Optional<Vault.Satellite> satellite() {
    return Optional.ofNullable(project.definition().dataVault().satellites().get(name));
  }

  private Optional<Vault.Hub> hub() {
    return satellite()
        .map(satellite -> project.definition().dataVault().hubs().get(satellite.parent()));
  }

  /** Oldest first. */
  public List<Version> versions(List<String> typedKey) {
    if (businessKey().isEmpty() || typedKey.size() != businessKey().size()) {
      throw Failure.ofProject(
          "BAD_VALUE",
          businessKey().isEmpty()
              ? name + " keeps no versions."
              : "Give a value for each of " + String.join(", ", businessKey()) + ".");
    }
    String where =
        hub()
            .map(
                hub -> {
                  Table keys = Table.model(hub.name());
                  return "%1$s in (select %1$s from %2$s where %3$s)"
                      .formatted(
                          quote(Vault.hashKeyOf(hub.name())),
                          keys,
                          matching(session.describe(keys), typedKey));
                })
            .orElseGet(() -> matching(columns, typedKey));
    List<String> strands = satellite().map(Vault.Satellite::multiActive).orElse(List.of());
    List<Row> rows =
        session.rows(
            query(
                "select %s from %s where %s order by valid_from desc limit %s",
                Sql.names(names()), table, where, MOST_VERSIONS));
    Collections.reverse(rows);
    Map<List<@Nullable String>, Map<String, @Nullable String>> latest = new HashMap<>();
    List<Version> versions = new ArrayList<>();
    for (Row row : rows) {
      Map<String, @Nullable String> values = new LinkedHashMap<>();
      for (int i = 0; i < columns.size(); i++) {
        values.put(columns.get(i).name(), row.get(i) == null ? null : row.text(i));
      }
      Map<String, @Nullable String> all = new HashMap<>(values);
      values
          .keySet()
          .removeIf(
              column ->
                  Mapping.HOUSEKEEPING.containsKey(column)
                      || List.of(Dimension.surrogateKeyOf(name), "load_ts", "record_source")
                          .contains(column));
      Map<String, @Nullable String> before =
          new LinkedHashMap<>(
              Objects.requireNonNullElse(
                  latest.put(strands.stream().map(values::get).toList(), values), values));
      before
          .entrySet()
          .removeIf(each -> Objects.equals(each.getValue(), values.get(each.getKey())));
      versions.add(
          new Version(
              String.valueOf(all.get("valid_from")),
              String.valueOf(all.get("valid_to")),
              "true".equals(all.get("is_current")),
              "true".equals(all.get("is_deleted")),
              values,
              List.copyOf(before.keySet()),
              before));
    }
    return versions;
  }

  private String matching(List<Column> all, List<String> typedKey) {
    List<String> conditions = new ArrayList<>();
    for (Column column : Column.pick(all, businessKey())) {
      String text = typedKey.get(conditions.size()).strip();
      Object value =
          Typing.read(text, column.type())
              .orElseThrow(
                  () ->
                      Failure.ofProject(
                          "BAD_VALUE",
                          column.name() + " takes " + Typing.describe(column.type()) + "."));
      conditions.add(quote(column.name()) + " = " + literal(value));
    }
    return and(conditions);
  }
}
