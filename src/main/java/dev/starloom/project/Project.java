package dev.starloom.project;

import dev.starloom.error.DidYouMean;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.LocationTree;
import dev.starloom.project.scalar.Zone;
import dev.starloom.project.spec.Alerting;
import dev.starloom.project.spec.Cluster;
import dev.starloom.project.spec.Database;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Delivery;
import dev.starloom.project.spec.ReadQueue;
import dev.starloom.project.spec.Schedule;
import dev.starloom.project.spec.Source;
import dev.starloom.project.yaml.Secrets;
import dev.starloom.project.yaml.Setting;
import dev.starloom.project.yaml.Variables;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * A project as read from its folder.
 *
 * @param place where each part of the definition is written
 */
public record Project(
    Path folder, Definition definition, LocationTree place, Secrets secrets, ProjectOrigin origin) {
  public static final String FILE = "starloom.yml";

  /** Text as a project file must spell it, so that no variable is filled into it. */
  public static String escaped(String text) {
    return Variables.escape(text);
  }

  /** A part of a definition as the maps, lists and texts that a project file has for it. */
  public static Object settingsOf(Object part) {
    return Setting.toYamlValue(part);
  }

  public Project with(Definition other) {
    return new Project(folder, other, place, secrets, origin);
  }

  public ZoneId zone() {
    Zone zone = definition.timezone();
    return zone == null ? ZoneId.of("UTC") : zone.id();
  }

  public Database warehouse() {
    Database stated = definition.warehouse();
    return stated == null ? new Database("jdbc:duckdb:warehouse.duckdb", null, null) : stated;
  }

  public Cluster cluster() {
    return Objects.requireNonNullElse(definition.cluster(), Cluster.DEFAULT);
  }

  public Alerting alerting() {
    return Objects.requireNonNullElse(definition.alerts(), Alerting.NONE);
  }

  public List<Delivery> deliveries() {
    return definition.deliveries();
  }

  public Optional<ReadQueue> queueOf(Source source) {
    return definition.queues().values().stream()
        .filter(queue -> queue.contains(source))
        .findFirst();
  }

  /** The schedule that a user names. */
  public Schedule schedule(String name) {
    Schedule schedule = definition.schedules().get(name.toLowerCase(Locale.ROOT));
    if (schedule == null) {
      throw Failure.of(
          ErrorCode.UNKNOWN_NAME,
          "The project has no schedule \""
              + name
              + "\". "
              + DidYouMean.hint(name, definition.schedules().keySet()));
    }
    return schedule;
  }

  /** Every source, view and table. */
  public List<String> names() {
    return definition.namesBySection().values().stream().flatMap(Set::stream).toList();
  }

  /** Where a source, view or table is written. */
  public LocationTree placeOf(String name) {
    return definition.namesBySection().entrySet().stream()
        .filter(section -> section.getValue().contains(name))
        .map(section -> place.at(section.getKey().split("\\.", -1)).at(name))
        .findFirst()
        .orElse(place);
  }
}
