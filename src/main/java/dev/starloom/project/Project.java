package dev.starloom.project;

import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;

/**
 * A project as read from its folder.
 *
 * @param place where each part of the definition is written
 */
public record Project(Path folder, Definition definition, Place place, Secrets secrets) {
  public static final String FILE = "starloom.yml";

  public ZoneId zone() {
    Zone zone = definition.timezone();
    return zone == null ? ZoneId.of("UTC") : zone.id();
  }

  public Database warehouse() {
    Database stated = definition.warehouse();
    return stated == null ? new Database("jdbc:duckdb:warehouse.duckdb", null, null) : stated;
  }

  /** Every source, view and table. */
  public List<String> names() {
    return definition.namesBySection().values().stream().flatMap(Set::stream).toList();
  }

  /** Where a source, view or table is written. */
  public Place placeOf(String name) {
    return definition.namesBySection().entrySet().stream()
        .filter(section -> section.getValue().contains(name))
        .map(section -> place.at(section.getKey().split("\\.", -1)).at(name))
        .findFirst()
        .orElse(place);
  }
}
