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

/** A hub: each business key that any of its sources has ever named. */
public record HubTarget(String name, List<Column> businessKey, List<Feed> feeds) implements Anchor {
  /** An input, and its columns for the key. */
  public record Feed(Target input, List<String> by) {}

  @Override
  public String hashKey() {
    return Vault.hashKeyOf(name);
  }

  @Override
  public List<Field> fields() {
    List<Field> fields = new ArrayList<>(List.of(Field.computed(hashKey(), HashKeys.TYPE)));
    businessKey.forEach(column -> fields.add(Field.plain(column.name(), column.type())));
    fields.addAll(HashKeys.LOAD_FIELDS);
    return fields;
  }

  @Override
  public Layout layout() {
    List<String> key = Column.namesOf(businessKey);
    String logic =
        Fingerprint.of(
            feeds.stream().map(feed -> feed.input().name() + feed.by()).sorted().toList());
    return new Layout(
        Layout.Kind.HUB,
        key,
        logic,
        List.of(
            new Layout.Part(
                Layout.Part.MAIN, table(), fields(), List.of(key, List.of(hashKey())))));
  }

  @Override
  public List<String> inputs() {
    return feeds.stream().map(feed -> feed.input().name()).toList();
  }

  @Override
  public String hash(Dialect dialect, List<String> values) {
    return HashKeys.of(dialect, values, businessKey.stream().map(Column::type).toList());
  }

  @Override
  public void load(Flow flow) {
    for (Feed feed : feeds) {
      Sightings.of(flow, name, Shape.unchanged(feed.input().asInput()), feed.input())
          .ifPresent(
              rows -> {
                requireFit(flow, rows, feed.input().asInput().fields(), feed.by());
                admit(flow, rows, feed.by(), feed.input().name())
                    .account(flow.tally(name), feed.by());
              });
    }
  }

  /** Compares business keys, so that only the new ones are hashed. */
  @Override
  public Admission admit(Flow flow, Relation rows, List<String> by, String source) {
    Dialect dialect = flow.dialect();
    List<String> key = Column.namesOf(businessKey);
    return Admission.of(
        flow.session(),
        this,
        Relations.project(keysIn(dialect, rows, by), key),
        key,
        key,
        missing -> insert(flow, keysIn(dialect, missing, key), source));
  }

  @Override
  public Relation keysIn(Dialect dialect, Relation rows, List<String> by) {
    List<String> values = valuesOf(dialect, by);
    return query(
        "select %s as %s, %s from %s as r",
        hash(dialect, values),
        quote(hashKey()),
        IntStream.range(0, by.size())
            .mapToObj(i -> values.get(i) + " as " + quote(businessKey.get(i).name()))
            .collect(joining(", ")),
        rows);
  }
}
