package dev.starloom.plan.resolve;

import static dev.starloom.engine.sql.Sql.quote;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.sql.Dialect;
import dev.starloom.error.Findings;
import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.dimension.CalendarTarget;
import dev.starloom.load.dimension.JunkTarget;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Fingerprint;
import dev.starloom.load.schema.ModelInput;
import dev.starloom.load.transform.ColumnLineage;
import dev.starloom.load.transform.LookupJoin;
import dev.starloom.load.transform.RowTransform;
import dev.starloom.load.transform.TemporalTable;
import dev.starloom.load.vault.HashKeys;
import dev.starloom.load.vault.HubOrLink;
import dev.starloom.load.vault.SatelliteTarget;
import dev.starloom.load.view.ViewTarget;
import dev.starloom.project.spec.Fact;
import dev.starloom.project.spec.Lookup;
import dev.starloom.project.spec.Model;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Resolves a model's {@code from}, {@code lookups}, {@code derive} and {@code where}. */
final class RowTransformResolver {
  private final ResolveContext context;
  private final Findings findings;
  private final Model model;
  private final ModelInput from;
  private final List<Field> fields;
  private final Set<String> lookedUp = new HashSet<>();

  private RowTransformResolver(ResolveContext context, Model model, ModelInput from) {
    this.context = context;
    this.findings = context.findings();
    this.model = model;
    this.from = from;
    this.fields = new ArrayList<>(fieldsOf(from));
  }

  private List<Field> fieldsOf(ModelInput input) {
    return input.fields().stream()
        .map(field -> field.withLogic(context.sqlLogic().ofInputColumn(field)))
        .toList();
  }

  /** The transform, unless a fault leaves its columns unknown. */
  static Optional<RowTransform> resolve(ResolveContext context, Model model) {
    return resolve(context, model, context.target(requireNonNull(model.from())).asInput());
  }

  static Optional<RowTransform> resolve(ResolveContext context, Model model, ModelInput from) {
    return new RowTransformResolver(context, model, from).resolve();
  }

  private Optional<RowTransform> resolve() {
    int problemsBefore = findings.problems().count();
    List<LookupJoin> lookups =
        model.lookups().values().stream().flatMap(lookup -> join(lookup).stream()).toList();
    List<RowTransform.DerivedColumn> derived =
        model.derive().entrySet().stream()
            .flatMap(each -> derive(each.getKey(), each.getValue()).stream())
            .toList();
    if (findings.problems().count() > problemsBefore) {
      return Optional.empty();
    }
    String where = model.where();
    if (where != null) {
      context.isCondition(where, from.name(), fields, "where");
    }
    return Optional.of(
        new RowTransform(
                from,
                lookups,
                derived,
                where,
                where,
                ColumnLineage.filtersByClock(model),
                List.copyOf(fields),
                lookedUp,
                model instanceof Fact fact
                        && lookups.stream().anyMatch(join -> join.history() != null)
                    ? fact.time()
                    : null,
                model.checks(),
                null,
                context.sqlLogic())
            .rewriting(context.literals()::inExpression));
  }

  private Optional<LookupJoin> join(Lookup lookup) {
    Target other = context.target(lookup.input());
    ModelInput input = other instanceof ViewTarget view ? view.asLookedUp() : other.asInput();
    HubOrLink hashed = hashedBy(other, input, lookup);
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
            && context.matchesKey(
                lookup.by(), fields, input.name(), key, "lookups", lookup.name(), "by");
    if (!findings.requireColumns(
            lookup.take(), Field.namesOf(input.fields()), "lookups", lookup.name(), "take")
        || !isSound) {
      return Optional.empty();
    }
    List<Field> by = Field.pick(fields, lookup.by());
    TemporalTable past = new HistoryResolver(context, model).pastOf(lookup, input);
    List<String> uses = new ArrayList<>(by.stream().map(Field::logic).toList());
    if (past != null && (model instanceof Fact || past.kind() == TemporalTable.Kind.CURRENT)) {
      uses.add(model instanceof Fact fact ? "at " + fact.time() : "at current");
    }
    Map<String, String> take = new LinkedHashMap<>();
    for (Field taken : Field.pick(fieldsOf(input), lookup.take())) {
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
    Dialect dialect = context.engine().dialect();
    List<String> values = new ArrayList<>();
    for (int i = 0; i < by.size(); i++) {
      ColumnType type = key.get(i).type();
      String value = quote("r", by.get(i).name());
      values.add(
          hashed != null || type.equals(ColumnType.DATE) ? dialect.cast(value, type) : value);
    }
    return Optional.of(
        new LookupJoin(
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
  private @Nullable HubOrLink hashedBy(Target other, ModelInput input, Lookup lookup) {
    HubOrLink parent =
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

  private Optional<RowTransform.DerivedColumn> derive(String name, String sql) {
    return context
        .resultTypeOf(sql, from.name(), fields, "derive", name)
        .map(
            type -> {
              Field field =
                  new Field(
                      name,
                      TypeCompatibility.storedTypeOf(type),
                      "",
                      context.sqlLogic().ofDerived(sql, fields));
              if (Fingerprint.mentionedIn(sql, fields).stream()
                  .anyMatch(used -> lookedUp.contains(used.name()))) {
                lookedUp.add(name);
              }
              fields.removeIf(other -> other.name().equals(name));
              fields.add(field);
              return new RowTransform.DerivedColumn(
                  field.column(), context.storedValueSql(sql, type));
            });
  }

  /** Checks a model's own checks against the columns of the rows that they will see. */
  static void resolveChecks(ResolveContext context, Model model, List<Field> fields) {
    model.checks().forEach((name, sql) -> context.isCondition(sql, "r", fields, "checks", name));
  }
}
