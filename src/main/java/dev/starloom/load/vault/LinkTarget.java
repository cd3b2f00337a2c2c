package dev.starloom.load.vault;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.TableDescription.ForeignKey;
import dev.starloom.load.DataChecks;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Fingerprint;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.transform.HasTransform;
import dev.starloom.load.transform.RowTransform;
import dev.starloom.project.spec.Vault;
import dev.starloom.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A link: each combination of hubs' keys that its input has ever had. */
public record LinkTarget(String name, RowTransform transform, Target input, List<HubRole> roles)
    implements HubOrLink, HasTransform {
  /** One of the hubs that it joins, and the input's columns for that hub's key. */
  public record HubRole(String name, HubTarget hub, List<String> by) {
    public String column() {
      return name + "_hk";
    }
  }

  @Override
  public Target withTransform(RowTransform other) {
    return new LinkTarget(name, other, input, roles);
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
            transform.logic(),
            Field.pick(transform.fields(), by()).stream().map(Field::logic).toList(),
            vaultParents());
    return new Layout(
        Layout.Kind.LINK,
        roles.stream().map(HubRole::column).toList(),
        logic,
        List.of(new Layout.Part(Layout.Part.MAIN, table(), fields(), indexes)));
  }

  @Override
  public List<String> inputs() {
    return transform.inputs();
  }

  @Override
  public List<String> vaultParents() {
    return roles.stream().map(role -> role.hub().name()).toList();
  }

  @Override
  public List<ForeignKey> foreignKeys() {
    return roles.stream()
        .map(role -> new ForeignKey(role.column(), role.hub().name(), role.hub().hashKey()))
        .toList();
  }

  @Override
  public String hash(Dialect dialect, List<String> values) {
    return HashKeys.of(dialect, values, businessKey().stream().map(Column::type).toList());
  }

  @Override
  public void load(LoadContext context) {
    KeyCandidates.of(context, name, transform, input)
        .ifPresent(
            rows -> {
              roles.forEach(
                  role -> role.hub().requireKeysFit(context, rows, transform.fields(), role.by()));

              transform.noteLookupMisses(context, name, rows);
              DataChecks.run(
                  context,
                  name,
                  transform.checks(),
                  rows,
                  Relations.plus(by()),
                  transform.fields());
              addMissingKeys(context, rows, by(), input.name())
                  .countOutcomes(context.table(name).metrics(), by());
            });
  }

  @Override
  public KeyInsertion addMissingKeys(
      LoadContext context, Relation rows, List<String> by, String source) {
    Dialect dialect = context.dialect();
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
    return KeyInsertion.insertMissing(
        context.session(),
        this,
        hashed,
        List.of(hashKey()),
        Relations.plus(parts, hashKey()),
        missing -> insertWithHubs(context, missing, parts, source));
  }

  private long insertWithHubs(
      LoadContext context, Relation missing, List<String> parts, String source) {
    for (HubRole role : roles) {
      role.hub().addMissingKeys(context, missing, partOf(role, parts), source);
    }
    return insert(context, keysIn(context.dialect(), missing, parts), source);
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
  private List<String> partOf(HubRole role, List<String> all) {
    int start =
        roles.stream()
            .takeWhile(each -> !each.name().equals(role.name()))
            .mapToInt(each -> each.by().size())
            .sum();
    return all.subList(start, start + role.by().size());
  }
}
