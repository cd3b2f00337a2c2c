package dev.starloom.cube;

import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Markers;
import dev.starloom.project.Column;
import dev.starloom.project.Definition;
import dev.starloom.project.Dimension;
import dev.starloom.project.Fact;
import dev.starloom.project.Findings;
import dev.starloom.project.Reference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The project's tables with their columns, and the way from one to another by role. */
final class Tables {
  private static final Set<String> BOOKKEEPING =
      Set.of("valid_from", "valid_to", "is_current", "is_deleted", "is_inferred");

  private final Definition definition;
  private final Function<String, List<Column>> source;
  private final Map<String, List<Column>> columns = new HashMap<>();

  Tables(Definition definition, Function<String, List<Column>> source) {
    this.definition = definition;
    this.source = source;
  }

  Fact fact(String name) {
    return requireNonNull(definition.facts().get(name));
  }

  Dimension dimension(String name) {
    return requireNonNull(definition.dimensions().get(name));
  }

  List<Column> columns(String table) {
    return columns.computeIfAbsent(table, source);
  }

  boolean hasVersions(String table) {
    return Column.find(columns(table), "is_current").isPresent();
  }

  Map<String, Reference> references(String table) {
    return definition.facts().containsKey(table)
        ? fact(table).references()
        : dimension(table).references();
  }

  /** The columns that mean something to people. */
  List<Column> details(String table) {
    Set<String> technical = new HashSet<>();
    references(table).values().forEach(reference -> technical.add(reference.column()));
    if (definition.facts().containsKey(table)) {
      technical.add(Fact.surrogateKeyOf(table));
    } else {
      technical.add(Dimension.surrogateKeyOf(table));
      technical.addAll(BOOKKEEPING);
    }
    return columns(table).stream()
        .filter(
            column ->
                !technical.contains(column.name()) && !column.name().startsWith(Markers.PREFIX))
        .toList();
  }

  /** The joins for roles such as {@code account.branch}, if the table has them. */
  Optional<List<Hop>> follow(String table, String roles) {
    List<Hop> hops = new ArrayList<>();
    for (String role : roles.split("\\.", -1)) {
      Reference reference = references(endOf(table, hops)).get(role);
      if (reference == null) {
        return Optional.empty();
      }
      hops.add(Hop.of(reference));
    }
    return Optional.of(List.copyOf(hops));
  }

  static String endOf(String table, List<Hop> hops) {
    return hops.isEmpty() ? table : hops.get(hops.size() - 1).table();
  }

  /** The field that {@code column} or {@code role.column} names. */
  Optional<Field> field(String table, String path) {
    Optional<Field> own = Column.find(columns(table), path).map(Field::of);
    int dot = path.lastIndexOf('.');
    return own.isPresent() || dot < 0
        ? own
        : follow(table, path.substring(0, dot))
            .flatMap(
                hops ->
                    Column.find(columns(endOf(table, hops)), path.substring(dot + 1))
                        .map(column -> new Field(hops, column)));
  }

  /** The same, after reporting a name that is none. */
  Optional<Field> field(String table, String path, Findings findings, String... setting) {
    Optional<Field> field = field(table, path);
    if (field.isEmpty()) {
      findings.requireKnown(
          "column", path, reachable(table).stream().map(Field::toString).toList(), setting);
    }
    return field;
  }

  /** The table's details, then those of every dimension that it leads to. */
  List<Field> reachable(String table) {
    return waysFrom(table).stream()
        .flatMap(
            hops -> details(endOf(table, hops)).stream().map(column -> new Field(hops, column)))
        .toList();
  }

  /** The joins to the table itself, which are none, then to every dimension that it leads to. */
  List<List<Hop>> waysFrom(String table) {
    return waysFrom(table, List.of());
  }

  private List<List<Hop>> waysFrom(String start, List<Hop> hops) {
    List<List<Hop>> ways = new ArrayList<>(List.of(hops));
    for (Reference reference : references(endOf(start, hops)).values()) {
      // A dimension that refers to itself, as staff do to managers, is followed once.
      if (!hops.contains(Hop.of(reference))) {
        ways.addAll(
            waysFrom(start, Stream.concat(hops.stream(), Stream.of(Hop.of(reference))).toList()));
      }
    }
    return ways;
  }
}
