package dev.starloom.pgwire.translate;

import static java.util.stream.Collectors.joining;

import dev.starloom.engine.sql.PostgresEmulation;
import dev.starloom.pgwire.value.PgError;
import dev.starloom.pgwire.value.PgScalar;
import dev.starloom.pgwire.value.PgType;
import dev.starloom.pgwire.value.SqlState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Chooses among the signatures of {@code functions.txt}, and writes the call. */
final class PgFunctions {
  private static final Pattern ENTRY = Pattern.compile("(.+?) \\(([^ ]*)\\) (\\S+)(?: := (.+))?");
  private static final Map<String, List<Overload>> OVERLOADS = read();
  private static final int NO_WAY = 10_000;
  private static final Map<String, String> NO_CLAUSES =
      Map.of("distinct", "", "order", "", "over", "", "direction", "");

  private final SqlTemplates templates;
  private final PgConversions conversions;

  private record Overload(String name, List<String> parameters, String result, String template) {
    boolean takes(int count) {
      return parameters.contains("...")
          ? count >= parameters.size() - 1
          : count == parameters.size();
    }

    String parameter(int index) {
      return parameters.get(
          parameters.contains("...") ? Math.min(index, parameters.size() - 2) : index);
    }
  }

  PgFunctions(SqlTemplates templates, PgConversions conversions) {
    this.templates = templates;
    this.conversions = conversions;
  }

  private static Map<String, List<Overload>> read() {
    Map<String, List<Overload>> all = new HashMap<>();
    for (String line : PostgresEmulation.linesOf(PgFunctions.class, "functions.txt")) {
      Matcher entry = ENTRY.matcher(line);
      if (!entry.matches()) {
        throw new IllegalStateException(line);
      }
      for (String name : entry.group(1).split(" ", -1)) {
        String call =
            Character.isLetter(name.charAt(0)) ? name + "({*})" : "({0} " + name + " {1})";
        String template = Objects.toString(entry.group(4), call);
        for (String parameters : entry.group(2).split("\\|", -1)) {
          all.computeIfAbsent(name, unused -> new ArrayList<>())
              .add(
                  new Overload(
                      name,
                      parameters.isEmpty() ? List.of() : List.of(parameters.split(",", -1)),
                      entry.group(3),
                      template.equals("aggregate")
                          ? name + "({distinct}{*}{order}){over}"
                          : template));
        }
      }
    }
    return all;
  }

  Typed call(String name, Typed... arguments) {
    return call(name, List.of(arguments), Map.of());
  }

  /**
   * @param clauses the SQL for {@code {distinct}} and the like, where the call has any
   */
  Typed call(String name, List<Typed> arguments, Map<String, String> clauses) {
    Overload overload =
        OVERLOADS.getOrDefault(name, List.of()).stream()
            .filter(each -> each.takes(arguments.size()) && costOf(each, arguments) < NO_WAY)
            .min(Comparator.comparingInt(each -> costOf(each, arguments)))
            .orElseThrow(() -> undefined(name, arguments));
    List<Typed> converted = converted(overload, arguments);
    PgType result = resultOf(overload, converted);
    if (result.scale() > PgConversions.LARGEST_SCALE) {
      if (!name.equals("*")) {
        throw SqlState.LIMIT_EXCEEDED.error(
            "A numeric may have " + PgConversions.LARGEST_SCALE + " digits after the point.");
      }
      return call(name, conversions.widen(converted.get(0), PgScalar.INEXACT), converted.get(1));
    }
    String signature = name + "(" + String.join(",", overload.parameters()) + ")";
    boolean isOfVector = overload.parameters().stream().anyMatch(each -> each.endsWith("vector"));
    String template =
        isOfVector ? overload.template() : templates.choose(overload.template(), signature, name);
    for (String clause : clauses.keySet()) {
      if (!template.contains("{" + clause + "}")
          && !(clause.equals("order") && template.contains("{over}"))) {
        throw SqlState.FEATURE_NOT_SUPPORTED.error(name + " does not take this clause.");
      }
    }
    Map<String, String> all = new HashMap<>(NO_CLAUSES);
    all.putAll(clauses);
    return templates.apply(template, result, converted, all);
  }

  private static PgError undefined(String name, List<Typed> arguments) {
    return SqlState.UNDEFINED_FUNCTION.error(
        (Character.isLetter(name.charAt(0)) ? "function " : "operator ")
            + name
            + arguments.stream()
                .map(each -> each.type().unconstrained().toString())
                .collect(joining(", ", "(", ")"))
            + " does not exist, or is not supported");
  }

  private static int costOf(Overload overload, List<Typed> arguments) {
    int cost = 0;
    for (int i = 0; i < arguments.size() && cost < NO_WAY; i++) {
      cost += costOf(overload.parameter(i), arguments.get(i).type(), arguments);
    }
    return cost;
  }

  private static int costOf(String parameter, PgType given, List<Typed> all) {
    if (parameter.equals("any") || parameter.equals("t")) {
      return 1;
    }
    if (parameter.equals("t[]")) {
      return given.hasElements() ? 1 : given.is(PgScalar.UNKNOWN) ? 50 : NO_WAY;
    }
    PgType wanted = PgType.declared(parameter);
    if (given.is(PgScalar.UNKNOWN)) {
      boolean isLikeOthers = all.stream().anyMatch(each -> each.is(wanted.scalar()));
      return isLikeOthers ? 0 : wanted.isText() ? 20 : wanted.is(PgScalar.FLOAT8) ? 30 : 40;
    }
    PgScalar from = given.scalar();
    PgScalar to = wanted.scalar();
    if (given.isArray() || from == to || (given.isText() && wanted.isText())) {
      return given.isArray() ? NO_WAY : 0;
    }
    if (from.isWholeNumber() && to.isWholeNumber() && from.compareTo(PgScalar.OID) >= 0) {
      return to == PgScalar.OID || to == PgScalar.INT8 ? 1 : 2;
    }
    boolean widens =
        from.compareTo(to) < 0
            && (given.isNumber() ? wanted.isNumber() : given.isDated() && wanted.isDated());
    if (!widens) {
      return NO_WAY;
    }
    // As in PostgreSQL, round(1) is a double.
    boolean prefersDouble =
        to == PgScalar.FLOAT8
            && all.stream().allMatch(each -> each.type().scalar().isWholeNumber());
    return prefersDouble ? 4 : to.compareTo(from);
  }

  private List<Typed> converted(Overload overload, List<Typed> arguments) {
    List<Typed> converted = new ArrayList<>(arguments);
    List<Integer> generic = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      Typed given = arguments.get(i);
      switch (overload.parameter(i)) {
        case "t" -> generic.add(i);
        case "any" ->
            converted.set(
                i, given.is(PgScalar.UNKNOWN) ? conversions.widen(given, PgScalar.TEXT) : given);
        case "t[]" ->
            converted.set(
                i,
                given.is(PgScalar.UNKNOWN)
                    ? conversions.convert(given, PgScalar.TEXT.type().array())
                    : given);
        default ->
            converted.set(
                i, conversions.widen(given, PgType.declared(overload.parameter(i)).scalar()));
      }
    }
    List<Typed> alike = new ArrayList<>(generic.stream().map(arguments::get).toList());
    if (overload.parameters().contains("t[]")) {
      alike.add(conversions.literal(converted.get(0).type().element(), null));
    }
    List<Typed> unified = conversions.unify(alike);
    IntStream.range(0, generic.size()).forEach(i -> converted.set(generic.get(i), unified.get(i)));
    return converted;
  }

  private static PgType resultOf(Overload overload, List<Typed> arguments) {
    PgType type =
        switch (overload.result()) {
          case "same" -> arguments.get(0).type();
          case "t" ->
              overload.parameter(0).equals("t[]")
                  ? arguments.get(0).type().element()
                  : arguments.get(1).type();
          case "t[]" -> arguments.get(0).type().array();
          default -> PgType.declared(overload.result());
        };
    if (overload.result().equals("record")) {
      return type;
    }
    return type.is(PgScalar.NUMERIC)
        ? PgType.numeric(0, scaleOf(overload.name(), arguments))
        : type.unconstrained();
  }

  private static int scaleOf(String name, List<Typed> arguments) {
    IntStream scales = arguments.stream().mapToInt(each -> each.type().scale());
    if (name.matches("round|trunc") && arguments.size() == 2) {
      return arguments.get(1).constant() instanceof Long digits
          ? (int) Math.max(0, digits)
          : scales.sum();
    }
    if (name.matches("round|trunc|floor|ceil|ceiling|sign|div")) {
      return 0;
    }
    return name.equals("*") ? scales.sum() : scales.max().orElse(0);
  }
}
