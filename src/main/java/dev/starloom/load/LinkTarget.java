package dev.starloom.load;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.Dialect;
import dev.starloom.engine.Relation;
import dev.starloom.project.Column;
import dev.starloom.project.Vault;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A link: each combination of hubs' keys that its input has ever had. */
public record LinkTarget(String name, Shape shape, Target input, List<Role> roles)
    implements Anchor {
  /** One of the hubs that it joins, and the input's columns for that hub's key. */
  public record Role(String name, HubTarget hub, List<String> by) {
    public String column() {
      return name + "_hk";
    }
  }

  @Override
  public String hashKey() {
    return Vault.hashKeyOf(name);
  }

  @Override
  public List<Column> businessKey() {
    return roles.stream().flatMap(role -> role.hub().businessKey().stream()).toList();
  }

  /** The input's columns for the whole business key. */
  public List<String> by() {
    return roles.stream().flatMap(role -> role.by().stream()).toList();
  }

  @Override
  public List<Field> fields() {
    List<Field> fields = new ArrayList<>(List.of(Field.computed(hashKey(), HashKeys.TYPE)));
    roles.forEach(role -> fields.add(Field.plain(role.column(), HashKeys.TYPE)));
    fields.addAll(HashKeys.LOAD_FIELDS);
    return fields;
  }

  @Override
  public Layout layout() {
    List<List<String>> indexes = new ArrayList<>(List.of(List.of(hashKey())));
    roles.forEach(role -> indexes.add(List.of(role.column())));
    String logic =
        Fingerprint.of(
            shape.logic(),
            Field.pick(shape.fields(), by()).stream().map(Field::logic).toList(),
            anchors());
    return new Layout(
        Layout.Kind.LINK,
        roles.stream().map(Role::column).toList(),
        logic,
        List.of(new Layout.Part(Layout.Part.MAIN, table(), fields(), indexes)));
  }

  @Override
  public List<String> inputs() {
    return shape.inputs();
  }

  @Override
  public List<String> anchors() {
    return roles.stream().map(role -> role.hub().name()).toList();
  }

  @Override
  public String hash(Dialect dialect, List<String> values) {
    return HashKeys.of(dialect, values, businessKey().stream().map(Column::type).toList());
  }

  @Override
  public void load(Flow flow) {
    Sightings.of(flow, name, shape, input)
        .ifPresent(
            rows -> {
              roles.forEach(role -> role.hub().requireFit(flow, rows, shape.fields(), role.by()));

              shape.noteMisses(flow, name, rows);
              Checks.run(flow, name, shape.checks(), rows, Relations.plus(by()), shape.fields());
              admit(flow, rows, by(), input.name()).account(flow.tally(name), by());
            });
  }

  @Override
  public Admission admit(Flow flow, Relation rows, List<String> by, String source) {
    Dialect dialect = flow.dialect();
    List<String> values = valuesOf(dialect, by);
    List<String> parts = IntStream.range(0, by.size()).mapToObj(i -> "__part_" + i).toList();
    String named =
        IntStream.range(0, by.size())
            .mapToObj(i -> values.get(i) + " as " + parts.get(i))
            .collect(joining(", "));
    Relation hashed =
        query(
            "select %s as %s, %s from %s as r",
            hash(dialect, values), quote(hashKey()), named, rows);
    return Admission.of(
        flow.session(),
        this,
        hashed,
        List.of(hashKey()),
        Relations.plus(parts, hashKey()),
        missing -> insertWithHubs(flow, missing, parts, source));
  }

  private long insertWithHubs(Flow flow, Relation missing, List<String> parts, String source) {
    for (Role role : roles) {
      role.hub().admit(flow, missing, partOf(role, parts), source);
    }
    return insert(flow, keysIn(flow.dialect(), missing, parts), source);
  }

  @Override
  public Relation keysIn(Dialect dialect, Relation rows, List<String> by) {
    List<String> values = valuesOf(dialect, by);
    return query(
        "select %s as %s, %s from %s as r",
        hash(dialect, values),
        quote(hashKey()),
        roles.stream()
            .map(
                role ->
                    role.hub().hash(dialect, partOf(role, values)) + " as " + quote(role.column()))
            .collect(joining(", ")),
        rows);
  }

  /** A role's share of something that is listed for each part of the whole business key. */
  private List<String> partOf(Role role, List<String> all) {
    int start =
        roles.stream()
            .takeWhile(each -> !each.name().equals(role.name()))
            .mapToInt(each -> each.by().size())
            .sum();
    return all.subList(start, start + role.by().size());
  }
}
