package dev.starloom.plan;

import static java.util.stream.Collectors.joining;

import dev.starloom.load.SourceTarget;
import dev.starloom.load.Target;
import dev.starloom.project.Definition;
import dev.starloom.project.Effect;
import dev.starloom.project.SettingValue;
import dev.starloom.source.SourceMemory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The settings that a target's rows were loaded under, beyond those in its layout.
 *
 * @param byOwner its own, and those of each source that it is built on
 */
public record LoadedSettings(Map<String, List<SettingValue>> byOwner) {
  /** The owner of a table's own settings. */
  static final String OWN = "-";

  /** As of a table that stored format 1 left, whose settings are taken to be the present ones. */
  static final LoadedSettings UNKNOWN = new LoadedSettings(Map.of());

  /** Each target's, as the project has them now. The targets are in load order. */
  static Map<String, LoadedSettings> of(Definition definition, List<Target> targets) {
    Map<String, LoadedSettings> all = new HashMap<>();
    for (Target target : targets) {
      Map<String, List<SettingValue>> byOwner = new TreeMap<>();
      for (String input : target.inputs()) {
        // Through other tables, only what a source's values mean goes unnoticed.
        boolean isSource = definition.sources().containsKey(input);
        all.getOrDefault(input, UNKNOWN)
            .byOwner()
            .forEach(
                (owner, values) -> {
                  List<SettingValue> kept =
                      values.stream()
                          .filter(value -> isSource || value.effect().changesValues())
                          .toList();
                  byOwner.merge(
                      owner, kept, (one, other) -> one.size() > other.size() ? one : other);
                });
      }
      byOwner.put(
          OWN,
          Stream.<Record>of(
                  definition.facts().get(target.name()), definition.views().get(target.name()))
              .filter(Objects::nonNull)
              .flatMap(table -> SettingValue.of(table).stream())
              .toList());
      if (target instanceof SourceTarget source) {
        byOwner.put(source.name(), SettingValue.of(source.source(), definition));
      }
      all.put(target.name(), new LoadedSettings(byOwner));
    }
    return all;
  }

  static LoadedSettings parse(String stored) {
    Map<String, List<SettingValue>> byOwner = new TreeMap<>();
    for (String line : stored.lines().toList()) {
      List<String> parts = SourceMemory.split(line);
      List<SettingValue> values =
          byOwner.computeIfAbsent(parts.get(0), unused -> new ArrayList<>());
      for (int at = 1; at < parts.size(); at += 3) {
        values.add(
            new SettingValue(
                parts.get(at), Effect.valueOf(parts.get(at + 1)), false, parts.get(at + 2)));
      }
    }
    return new LoadedSettings(byOwner);
  }

  /** A line for each owner. */
  String stored() {
    return byOwner.entrySet().stream()
        .map(
            each ->
                SourceMemory.join(
                    Stream.concat(
                            Stream.of(each.getKey()),
                            each.getValue().stream()
                                .flatMap(
                                    value ->
                                        Stream.of(
                                            value.key(), value.effect().name(), value.text())))
                        .toList()))
        .collect(joining("\n"));
  }
}
