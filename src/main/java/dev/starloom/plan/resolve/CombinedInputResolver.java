package dev.starloom.plan.resolve;

import static java.util.stream.Collectors.joining;

import dev.starloom.error.Findings;
import dev.starloom.load.Relations;
import dev.starloom.load.scd.CombinedEvents;
import dev.starloom.load.scd.CombinedEvents.Contributor;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Fingerprint;
import dev.starloom.load.schema.ModelInput;
import dev.starloom.load.transform.ColumnLineage;
import dev.starloom.load.transform.TemporalTable;
import dev.starloom.project.spec.Dimension;
import dev.starloom.sql.UserSql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Resolves the several sources of one dimension into the one input that it reads. */
record CombinedInputResolver(ResolveContext context, Dimension dimension) {
  /** Empty after reporting a fault. */
  Optional<CombinedEvents> resolve() {
    Findings findings = context.findings();
    int problemsBefore = findings.problems().count();
    List<Contributor> contributors =
        dimension.combinedInputs().stream().flatMap(input -> resolve(input).stream()).toList();
    if (findings.problems().count() > problemsBefore) {
      return Optional.empty();
    }
    List<String> columns =
        contributors.stream()
            .flatMap(each -> Field.namesOf(each.transform().fields()).stream())
            .distinct()
            .toList();
    findings.requireColumns(dimension.prefer().keySet(), columns, "prefer");
    Set<String> used = usedColumns();
    List<Field> fields = new ArrayList<>();
    Map<String, List<Contributor>> precedence = new LinkedHashMap<>();
    for (String column : columns) {
      List<Contributor> asked = inOrderFor(column, contributors);
      Optional<Field> field = commonField(column, asked, logicOf(column, asked));
      field.ifPresent(fields::add);
      if (used.contains(column) || used.contains(Dimension.OTHERS)) {
        findings.require(field.isPresent(), "from", whyNoCommonType(column, asked));
        precedence.put(column, asked);
      }
    }
    precedence.keySet().removeAll(dimension.key());
    return findings.problems().count() > problemsBefore
        ? Optional.empty()
        : Optional.of(
            new CombinedEvents(
                dimension.name(), dimension.key(), fields, contributors, precedence));
  }

  /** The combined rows have no table of their own, so they go by the dimension's name. */
  ModelInput inputOf(CombinedEvents events) {
    return new ModelInput(
        dimension.name(),
        events.fields(),
        events.key(),
        null,
        ModelInput.ALL_ROWS,
        Fingerprint.of(
            events.contributors().stream().map(each -> each.transform().logic()).toList(),
            new TreeMap<>(dimension.prefer())));
  }

  private Optional<Contributor> resolve(Dimension.CombinedInput input) {
    ResolveContext own = context.within("from", input.from());
    return RowTransformResolver.resolve(own, input)
        .map(
            transform -> {
              new HistoryResolver(own, input).refuseFilterByClock(transform);
              for (String column : dimension.key()) {
                own.findings()
                    .require(
                        Field.find(transform.fields(), column).isPresent(),
                        "derive",
                        "has the key column %s, which %s lacks. Derive it there: %2$s: {derive: {%1$s: ...}}."
                            .formatted(column, input.from()));
              }
              return new Contributor(
                  transform, TemporalTable.of(context.target(input.from())).orElseThrow());
            });
  }

  /** Those that the dimension stores or computes from. The sources may differ in the others. */
  private Set<String> usedColumns() {
    List<String> wanted = new ArrayList<>(dimension.key());
    Stream.of(Dimension.Tracking.values()).map(dimension::tracked).forEach(wanted::addAll);
    dimension.references().values().forEach(reference -> wanted.addAll(reference.by()));
    dimension.lookups().values().forEach(lookup -> wanted.addAll(lookup.by()));
    Stream.concat(Stream.ofNullable(dimension.where()), dimension.checks().values().stream())
        .forEach(sql -> wanted.addAll(UserSql.of(sql).names()));
    return ColumnLineage.of(wanted, dimension).columns();
  }

  /** The contributors that have a column: the preferred ones, then the others as listed. */
  private List<Contributor> inOrderFor(String column, List<Contributor> contributors) {
    List<Contributor> having =
        contributors.stream()
            .filter(each -> Field.find(each.transform().fields(), column).isPresent())
            .toList();
    List<String> names = having.stream().map(Contributor::name).toList();
    List<String> preferred = dimension.prefer().getOrDefault(column, List.of());
    for (String name : preferred) {
      context.findings().requireKnown("source of " + column, name, names, "prefer", column);
    }
    List<String> order = Relations.plus(preferred, names);
    return having.stream()
        .sorted(Comparator.comparing(each -> order.indexOf(each.name())))
        .toList();
  }

  private static Field fieldOf(Contributor contributor, String column) {
    return Field.find(contributor.transform().fields(), column).orElseThrow();
  }

  /** The sources' order and number do not change what a key means. */
  private String logicOf(String column, List<Contributor> asked) {
    Stream<String> each = asked.stream().map(source -> fieldOf(source, column).logic());
    List<String> all =
        (dimension.key().contains(column) ? each.distinct().sorted() : each).toList();
    return all.size() == 1 ? all.get(0) : Fingerprint.of(all);
  }

  /** The column in the one of its types that holds the values of all. */
  private static Optional<Field> commonField(String column, List<Contributor> asked, String logic) {
    List<Field> all = asked.stream().map(each -> fieldOf(each, column)).toList();
    return all.stream()
        .map(Field::type)
        .filter(type -> all.stream().allMatch(each -> TypeCompatibility.widens(each.type(), type)))
        .findFirst()
        .map(type -> new Field(column, type, "", logic));
  }

  private static String whyNoCommonType(String column, List<Contributor> asked) {
    return asked.stream()
        .map(each -> fieldOf(each, column).type() + " from " + each.name())
        .collect(
            joining(
                " and as ",
                "gets " + column + " as ",
                ". Cast it to one type with a source's derive."));
  }
}
