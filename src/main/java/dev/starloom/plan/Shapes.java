package dev.starloom.plan;

import static dev.starloom.engine.Sql.quote;
import static java.util.Objects.requireNonNull;

import dev.starloom.load.CalendarTarget;
import dev.starloom.load.Field;
import dev.starloom.load.Fingerprint;
import dev.starloom.load.Input;
import dev.starloom.load.JunkTarget;
import dev.starloom.load.Shape;
import dev.starloom.load.Target;
import dev.starloom.project.Column;
import dev.starloom.project.ColumnType;
import dev.starloom.project.Findings;
import dev.starloom.project.Lookup;
import dev.starloom.project.Model;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Resolves a model's {@code from}, {@code lookups}, {@code derive} and {@code where}. */
final class Shapes {
  private final Resolver resolver;
  private final Findings findings;
  private final Model model;
  private final Input from;
  private final List<Field> fields;
  private final Set<String> lookedUp = new HashSet<>();

  private Shapes(Resolver resolver, Model model) {
    this.resolver = resolver;
    this.findings = resolver.findings();
    this.model = model;
    this.from = resolver.target(requireNonNull(model.from())).asInput();
    this.fields = new ArrayList<>(from.fields());
  }

  /** The shape, unless a fault leaves its columns unknown. */
  static Optional<Shape> resolve(Resolver resolver, Model model) {
    return new Shapes(resolver, model).resolve();
  }

  private Optional<Shape> resolve() {
    int problemsBefore = findings.problems().count();
    List<Shape.Join> lookups =
        model.lookups().values().stream().flatMap(lookup -> join(lookup).stream()).toList();
    List<Shape.Derived> derived =
        model.derive().entrySet().stream()
            .flatMap(each -> derive(each.getKey(), each.getValue()).stream())
            .toList();
    if (findings.problems().count() > problemsBefore) {
      return Optional.empty();
    }
    String where = model.where();
    if (where != null) {
      resolver.isCondition(where, from.name(), fields, "where");
    }
    return Optional.of(
        new Shape(
            from,
            lookups,
            derived,
            where,
            List.copyOf(fields),
            lookedUp,
            model.checks(),
            null,
            resolver.sqlLogic()));
  }

  private Optional<Shape.Join> join(Lookup lookup) {
    Target other = resolver.target(lookup.input());
    Input input = other.asInput();
    List<Column> key = Field.columnsOf(Field.pick(input.fields(), input.key()));
    boolean isSound =
        findings.require(
                !(other instanceof CalendarTarget || other instanceof JunkTarget),
                "lookups",
                "looks up "
                    + other.name()
                    + ", whose rows come only from references to it. Use references, or derive the"
                    + " column.")
            && resolver.matchesKey(
                lookup.by(), fields, input.name(), key, "lookups", lookup.name(), "by");
    if (!findings.requireColumns(
            lookup.take(), Field.namesOf(input.fields()), "lookups", lookup.name(), "take")
        || !isSound) {
      return Optional.empty();
    }
    List<Field> by = Field.pick(fields, lookup.by());
    Map<String, String> take = new LinkedHashMap<>();
    for (Field taken : Field.pick(input.fields(), lookup.take())) {
      String name = lookup.nameOf(taken.name());
      findings.require(
          Field.find(fields, name).isEmpty(),
          "lookups",
          "takes \""
              + name
              + "\" from "
              + input.name()
              + ", but already has such a column. Give the lookup a prefix.");
      take.put(name, taken.name());
      fields.add(
          new Field(
              name,
              taken.type(),
              "",
              Fingerprint.of(input.name(), taken.logic(), by.stream().map(Field::logic).toList())));
      lookedUp.add(name);
    }
    List<String> values =
        IntStream.range(0, by.size())
            .mapToObj(
                i ->
                    key.get(i).type().equals(ColumnType.DATE)
                        ? resolver
                            .engine()
                            .dialect()
                            .cast(quote("r", by.get(i).name()), ColumnType.DATE)
                        : quote("r", by.get(i).name()))
            .toList();
    return Optional.of(new Shape.Join(input, lookup.by(), values, take));
  }

  private Optional<Shape.Derived> derive(String name, String sql) {
    return resolver
        .resultOf(sql, from.name(), fields, "derive", name)
        .map(
            type -> {
              Field field =
                  new Field(
                      name, Types.stored(type), "", resolver.sqlLogic().ofDerived(sql, fields));
              if (Fingerprint.mentionedIn(sql, fields).stream()
                  .anyMatch(used -> lookedUp.contains(used.name()))) {
                lookedUp.add(name);
              }
              fields.removeIf(other -> other.name().equals(name));
              fields.add(field);
              return new Shape.Derived(field.column(), resolver.stored(sql, type));
            });
  }

  /** Checks a model's own checks against the columns of the rows that they will see. */
  static void resolveChecks(Resolver resolver, Model model, List<Field> fields) {
    model.checks().forEach((name, sql) -> resolver.isCondition(sql, "r", fields, "checks", name));
  }
}
