package dev.starloom.plan.resolve;

import static java.util.stream.Collectors.joining;

import dev.starloom.load.stage.SourceTarget;
import dev.starloom.load.transform.ColumnLineage;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Fact;
import dev.starloom.project.spec.Model;
import dev.starloom.project.spec.Source;
import dev.starloom.project.spec.Vault;
import dev.starloom.project.spec.View;
import dev.starloom.type.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out from a source's readers what must be stored of it. */
public final class StagingNeeds {
  private final Definition definition;
  private final DependencyGraph dependencies;
  private final EffectiveDating dating;
  private final Set<String> staged = new HashSet<>();
  private final Set<String> withTimeline = new HashSet<>();
  private final Set<String> feedingFacts = new HashSet<>();
  private final Map<String, List<List<String>>> indexes = new HashMap<>();

  StagingNeeds(Definition definition, DependencyGraph dependencies, EffectiveDating dating) {
    this.dating = dating;
    this.definition = definition;
    this.dependencies = dependencies;
    staged.addAll(dependencies.checkedNames());
    for (View view : definition.views().values()) {
      staged.addAll(dependencies.inputsOf(view.name()));
      view.refreshBy()
          .values()
          .forEach(
              inputs ->
                  inputs.forEach(
                      (input, column) ->
                          indexes
                              .computeIfAbsent(input, unused -> new ArrayList<>())
                              .add(List.of(column))));
    }
    List<Model> models = new ArrayList<>(definition.models());
    definition.models().forEach(model -> models.addAll(model.combinedInputs()));
    for (Model model : models) {
      if (dating.followsEvents(model)) {
        Stream.ofNullable(model.from()).forEach(withTimeline::add);
        model
            .lookups()
            .values()
            .forEach(lookup -> (lookup.isCurrent() ? staged : withTimeline).add(lookup.input()));
        // An undated source's timeline is made from the changes to its stage.
        model.inputs().stream().filter(input -> !dating.isDated(input)).forEach(staged::add);
      } else if (!takesRowsDirectly(model)) {
        staged.addAll(model.inputs());
      }
      if (model instanceof Fact fact
          && fact.style() != Fact.Style.REPLACE
          && fact.style() != Fact.Style.APPEND) {
        markAsFeedingFacts(fact.from());
      }
    }
  }

  private void markAsFeedingFacts(String name) {
    if (feedingFacts.add(name) && definition.views().containsKey(name)) {
      dependencies.inputsOf(name).forEach(this::markAsFeedingFacts);
    }
  }

  /** Whether each of the source's rows is one of the model's, so that a batch is all it needs. */
  private boolean takesRowsDirectly(Model model) {
    Source source = sourceOf(model, definition);
    if (source == null || !model.lookups().isEmpty()) {
      return false;
    }
    if (retestsEveryRow(model, source)) {
      return false;
    }
    // A link only ever adds rows, so it can take any.
    List<String> key =
        model instanceof Fact fact && !fact.isSnapshot() ? fact.key() : dating.historyKey(model);
    return model instanceof Vault.Link
        || (key != null
            && Set.copyOf(key).equals(Set.copyOf(source.key()))
            && Collections.disjoint(key, model.derive().keySet()));
  }

  /** For a refusal: the settings that ask for a stage where the user may not know that they do. */
  public static String waysToAvoidStage(Definition definition, Source source) {
    return definition.models().stream()
        .filter(model -> source.name().equals(model.from()) && retestsEveryRow(model, source))
        .map(
            model ->
                " The where of "
                    + model.name()
                    + " reads the clock; with retest: false there, it needs no earlier rows.")
        .collect(joining());
  }

  /** Whether each run tests all of a delta's rows again, which only a stage then has. */
  private static boolean retestsEveryRow(Model model, Source source) {
    return source.isDelta() && ColumnLineage.filtersByClock(model);
  }

  /** Null for a model that reads a view or a table, or nothing, as a calendar does. */
  private static @Nullable Source sourceOf(Model model, Definition definition) {
    return model.from() == null ? null : definition.sources().get(model.from());
  }

  /** The source as a target; {@code staysStaged} keeps a stage that nothing needs any more. */
  SourceTarget targetOf(Source source, List<Column> columns, boolean staysStaged) {
    String name = source.name();
    boolean isStaged =
        staysStaged
            || staged.contains(name)
            || source.stage() != null
            || source.changedFile() == Source.ChangedFile.REPLACE;
    List<List<String>> wanted =
        indexes.getOrDefault(name, List.of()).stream()
            .filter(Column.namesOf(columns)::containsAll)
            .toList();
    return new SourceTarget(
        source,
        columns,
        isStaged,
        source.isDated() || (withTimeline.contains(name) && !source.key().isEmpty()),
        feedingFacts.contains(name),
        wanted);
  }
}
