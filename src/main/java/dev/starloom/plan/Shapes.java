package dev.starloom.plan;

import static dev.starloom.engine.Sql.quote;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Dialect;
import dev.starloom.load.Anchor;
import dev.starloom.load.CalendarTarget;
import dev.starloom.load.Field;
import dev.starloom.load.Fingerprint;
import dev.starloom.load.HashKeys;
import dev.starloom.load.Input;
import dev.starloom.load.Join;
import dev.starloom.load.JunkTarget;
import dev.starloom.load.Origins;
import dev.starloom.load.Relations;
import dev.starloom.load.SatelliteTarget;
import dev.starloom.load.Shape;
import dev.starloom.load.Target;
import dev.starloom.load.TemporalTable;
import dev.starloom.load.ViewTarget;
import dev.starloom.project.Column;
import dev.starloom.project.ColumnType;
import dev.starloom.project.Fact;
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
import org.jspecify.annotations.Nullable;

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
    List<Join> lookups =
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
            Origins.filtersByClock(model),
            List.copyOf(fields),
            lookedUp,
            model instanceof Fact fact && lookups.stream().anyMatch(join -> join.past() != null)
                ? fact.time()
                : null,
            model.checks(),
            null,
            resolver.sqlLogic()));
  }

  private Optional<Join> join(Lookup lookup) {
    Target other = resolver.target(lookup.input());
    Input input = other instanceof ViewTarget view ? view.asLookedUp() : other.asInput();
    Anchor hashed = hashedBy(other, input, lookup);
    List<Column> key =
        hashed != null
            ? hashed.businessKey()
            : Field.columnsOf(Field.pick(input.fields(), input.key()));
    boolean isSound =
        isByStoredColumns(lookup)
            && findings.require(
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
    TemporalTable past = new Histories(resolver, model).pastOf(lookup, input);
    List<String> uses = new ArrayList<>(by.stream().map(Field::logic).toList());
    if (past != null && (model instanceof Fact || past.kind() == TemporalTable.Kind.CURRENT)) {
      uses.add(model instanceof Fact fact ? "at " + fact.time() : "at current");
    }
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
          new Field(name, taken.type(), "", Fingerprint.of(input.name(), taken.logic(), uses)));
      lookedUp.add(name);
    }
    Dialect dialect = resolver.engine().dialect();
    List<String> values = new ArrayList<>();
    for (int i = 0; i < by.size(); i++) {
      ColumnType type = key.get(i).type();
      String value = quote("r", by.get(i).name());
      values.add(
          hashed != null || type.equals(ColumnType.DATE) ? dialect.cast(value, type) : value);
    }
    return Optional.of(
        new Join(
            input,
            lookup.by(),
            hashed == null ? values : List.of(hashed.hash(dialect, values)),
            take,
            past));
  }

  private boolean isByStoredColumns(Lookup lookup) {
    List<String> derived =
        Relations.minus(lookup.by(), Field.namesOf(fields)).stream()
            .filter(model.derive()::containsKey)
            .toList();
    return findings.require(
        derived.isEmpty(),
        "lookups",
        "looks up "
            + lookup.input()
            + " by "
            + derived
            + ", but derive comes after lookups. Compute that in a view, and read the view.");
  }

  /** The hub or link whose business key a lookup gives in place of its hash key, if it does. */
  private @Nullable Anchor hashedBy(Target other, Input input, Lookup lookup) {
    Anchor parent =
        other instanceof SatelliteTarget satellite
            ? satellite.parent()
            : other instanceof ViewTarget view && view.vault() != null
                ? view.vault().parent()
                : null;
    boolean hasHash =
        Field.find(fields, lookup.by().get(0))
            .filter(field -> field.type().equals(HashKeys.TYPE))
            .isPresent();
    return input.key().size() == 1 && !hasHash ? parent : null;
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
