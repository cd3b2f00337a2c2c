package dev.starloom.plan.resolve;

import static java.util.Objects.requireNonNull;

import dev.starloom.load.Relations;
import dev.starloom.load.schema.ScdColumns;
import dev.starloom.load.transform.ColumnLineage;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Dimension;
import dev.starloom.project.spec.Dimension.Tracking;
import dev.starloom.project.spec.Lookup;
import dev.starloom.project.spec.Model;
import dev.starloom.project.spec.Source;
import dev.starloom.project.spec.Vault;
import dev.starloom.project.spec.View;
import dev.starloom.sql.UserSql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out, by names alone, which tables with history go by their inputs' dates and not the run's.
 */
final class EffectiveDating {
  private final Definition definition;
  private final DependencyGraph dependencies;
  private final Set<String> dated = new HashSet<>();

  /** Traces dates through the names, which come after all that they read. */
  EffectiveDating(Definition definition, DependencyGraph dependencies, List<String> order) {
    this.definition = definition;
    this.dependencies = dependencies;
    Map<String, Model> models = new HashMap<>();
    definition.models().forEach(model -> models.put(model.name(), model));
    for (String name : order) {
      if (bringsDates(name, models.get(name))) {
        dated.add(name);
      }
    }
  }

  private boolean bringsDates(String name, @Nullable Model model) {
    Source source = definition.sources().get(name);
    Vault vault = definition.dataVault();
    if (source != null) {
      return source.isDated();
    }
    if (vault.hubs().containsKey(name) || vault.links().containsKey(name) || isDatedByRun(name)) {
      return false;
    }
    if (model != null) {
      return model.changedAt() == null && hasDatedInput(model);
    }
    return hasTimeColumn(name) || dependencies.inputsOf(name).stream().anyMatch(this::isDated);
  }

  private boolean hasDatedInput(Model model) {
    return isDated(model.from())
        || model.combinedInputs().stream().anyMatch(this::hasDatedInput)
        || (!isDatedByRun(model.from())
            && model.lookups().values().stream().anyMatch(this::isDated));
  }

  /** Whether dated changes reach it, be it able to keep their dates or not. */
  boolean isDated(@Nullable String name) {
    return dated.contains(name);
  }

  private boolean isDated(Lookup lookup) {
    return !lookup.isCurrent() && isDated(lookup.input());
  }

  private boolean isDatedByRun(@Nullable String name) {
    View view = name == null ? null : definition.views().get(name);
    return view != null && view.isDatedByRun();
  }

  private boolean hasTimeColumn(@Nullable String name) {
    View view = name == null ? null : definition.views().get(name);
    return view != null && view.timeColumn().isPresent();
  }

  /** Whether it is a view with dated inputs that has not said what becomes of their dates. */
  boolean dropsDates(String name) {
    View view = definition.views().get(name);
    return view != null && view.changedAt() == null && isDated(name);
  }

  /** The columns that identify a member of a table with history; null for any other. */
  @Nullable List<String> historyKey(Model model) {
    if (model instanceof Vault.Satellite satellite) {
      return Relations.plus(
          definition.dataVault().keyColumnsOf(satellite), satellite.multiActive());
    }
    return model instanceof Dimension dimension ? dimension.key() : null;
  }

  /** Whether a model's history is worked out from its inputs' dated changes. */
  boolean followsEvents(Model model) {
    if (model instanceof Dimension.CombinedInput || !model.combinedInputs().isEmpty()) {
      return true;
    }
    List<String> key = historyKey(model);
    if (key == null
        || model.from() == null
        || model.changedAt() != null
        || isDatedByRun(model.from())) {
      return false;
    }
    if (hasTimeColumn(model.from()) || followsOwnSource(model)) {
      return true;
    }
    Vault.VaultView view = definition.dataVault().views().get(model.from());
    boolean isOfSpans = view != null && view.kind() == Vault.VaultView.Kind.POINT_IN_TIME;
    if (historyColumns(model).isEmpty()
        || (isOfSpans && ColumnLineage.of(key, model).columns().contains(ScdColumns.VALID_FROM))) {
      return false;
    }
    return isOfSpans
        || isDated(model.from())
        || model.lookups().values().stream()
            .anyMatch(lookup -> isDated(lookup) && affectsHistory(model, lookup));
  }

  /** Whether each member is one of a source's rows, and dated sources are what changes it. */
  private boolean followsOwnSource(Model model) {
    Source source = model.from() == null ? null : definition.sources().get(model.from());
    List<String> tracked = historyKey(model);
    if (source == null || source.key().isEmpty() || tracked == null) {
      return false;
    }
    // A key column may be renamed on the way, but no more than that.
    Set<String> key =
        tracked.stream()
            .map(
                column ->
                    model.derive().containsKey(column)
                        ? UserSql.of(requireNonNull(model.derive().get(column))).asName().orElse("")
                        : column)
            .collect(Collectors.toSet());
    return key.equals(Set.copyOf(source.key()))
        && (source.isDated()
            || (definition.sources().keySet().containsAll(model.inputs())
                && model.lookups().values().stream().anyMatch(this::isDated)));
  }

  /** Whether a lookup's earlier values matter to a model's history. */
  boolean affectsHistory(Model model, Lookup lookup) {
    List<String> columns = historyColumns(model);
    return columns.contains(Dimension.OTHERS)
        || ColumnLineage.of(columns, model)
            .lookups()
            .contains(List.copyOf(model.lookups().values()).indexOf(lookup));
  }

  /**
   * The columns that decide a model's history, maybe with {@code *}; none if it keeps no history.
   */
  List<String> historyColumns(Model model) {
    List<String> columns = new ArrayList<>();
    if (model instanceof Dimension dimension) {
      Stream.of(Tracking.values())
          .filter(tracking -> tracking != Tracking.TYPE1)
          .forEach(tracking -> columns.addAll(dimension.tracked(tracking)));
      if (columns.isEmpty()) {
        return columns;
      }
      dimension
          .references()
          .values()
          .forEach(
              reference ->
                  columns.addAll(
                      Relations.minus(reference.by(), dimension.tracked(Tracking.TYPE1))));
    } else if (model instanceof Vault.Satellite satellite) {
      columns.addAll(satellite.attributes());
    } else if (model instanceof Dimension.CombinedInput) {
      columns.add(Dimension.OTHERS);
    }
    Stream.ofNullable(historyKey(model)).forEach(columns::addAll);
    Stream.ofNullable(model.where()).forEach(sql -> columns.addAll(UserSql.of(sql).names()));
    return columns;
  }
}
