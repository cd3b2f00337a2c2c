package dev.starloom.load;

import dev.starloom.engine.Relation;
import dev.starloom.engine.Statement;
import dev.starloom.engine.Table;
import dev.starloom.project.ColumnType;
import dev.starloom.project.Fact;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A fact table.
 *
 * @param values the stored columns that its rows bring: key, time, measures and attributes
 * @param snapshot how input rows are summed up into its rows; null if they are one for one
 * @param rowFields the columns that its rows have before references are resolved
 */
public record FactTarget(
    Fact fact,
    Shape shape,
    List<Field> values,
    List<Link> links,
    @Nullable Snapshot snapshot,
    List<Field> rowFields)
    implements Target {
  public static final String ARCHIVE = "archive";

  @Override
  public String name() {
    return fact.name();
  }

  public Table table() {
    return Table.model(name());
  }

  private @Nullable Table archive() {
    return snapshot == null ? new Table(ARCHIVE, name()) : null;
  }

  @Nullable String surrogateKey() {
    return fact.surrogateKey() ? Fact.surrogateKeyOf(name()) : null;
  }

  public List<Field> fields() {
    List<Field> fields = new ArrayList<>();
    Stream.ofNullable(surrogateKey())
        .forEach(key -> fields.add(Field.computed(key, ColumnType.BIGINT)));
    fields.addAll(values);
    for (Link link : links) {
      List<String> inputs =
          fact.time() == null || !(link.dimension() instanceof DimensionTarget)
              ? link.by()
              : Relations.plus(link.by(), fact.time());
      fields.add(link.field(Field.pick(rowFields, inputs)));
    }
    return fields;
  }

  /** Parts the rows by the fact's time, or else by a date in its key, such as a snapshot's week. */
  public Optional<Statement> partitioning() {
    return Stream.concat(Stream.ofNullable(fact.time()), fact.key().stream())
        .flatMap(name -> Field.find(values, name).stream())
        .filter(field -> ColumnType.isTime(field.type()))
        .findFirst()
        .map(field -> new Statement.PartitionByTime(table(), field.name()));
  }

  Destination destination(Flow flow) {
    return new Destination(
        name(),
        table(),
        Relations.plus(Field.namesOf(values), links.stream().map(Link::column).toList()),
        surrogateKey(),
        archive(),
        flow.isWatched(name()));
  }

  @Override
  public Layout layout() {
    List<List<String>> indexes =
        new ArrayList<>(List.of(fact.key(), Stream.ofNullable(fact.time()).toList()));
    links.stream().filter(Link::isVersioned).forEach(link -> indexes.add(List.of(link.column())));
    List<Layout.Part> parts =
        new ArrayList<>(List.of(new Layout.Part(Layout.Part.MAIN, table(), fields(), indexes)));
    Table archive = archive();
    if (archive != null) {
      parts.add(
          new Layout.Part(
              ARCHIVE,
              archive,
              Stream.concat(fields().stream(), Destination.ARCHIVE_FIELDS.stream()).toList(),
              List.of()));
    }
    Layout.Kind kind =
        switch (Objects.requireNonNullElse(fact.kind(), Fact.Kind.TRANSACTION)) {
          case TRANSACTION -> Layout.Kind.TRANSACTION;
          case PERIODIC -> Layout.Kind.PERIODIC;
          case ACCUMULATING -> Layout.Kind.ACCUMULATING;
        };
    Fact.Carry carry = fact.carry();
    return new Layout(
        kind,
        fact.key(),
        carry == null ? shape.logic() : shape.logic(carry.period(), carry.every()),
        parts);
  }

  /** A snapshot's grain may hold NULLs, so it is no key to those who read it. */
  @Override
  public Input asInput() {
    return new Input(
        name(), fields(), snapshot == null ? fact.key() : List.of(), table(), Input.ALL_ROWS);
  }

  @Override
  public List<String> inputs() {
    return shape.inputs();
  }

  References references(Flow flow) {
    return new References(flow, links, fact.time());
  }

  @Override
  public void load(Flow flow) {
    if (!flow.fill(name()).isNew()) {
      follow(flow);
      numberOldRows(flow);
    }
    if (snapshot == null) {
      new TransactionLoad(flow, this).load();
    } else {
      new SnapshotLoad(flow, this, snapshot).load();
    }
  }

  @Override
  public void follow(Flow flow) {
    references(flow).repoint(destination(flow));
  }

  /** Numbers the rows that were stored before the fact had a surrogate key. */
  private void numberOldRows(Flow flow) {
    Fill fill = flow.fill(name());
    Destination stored = destination(flow);
    if (stored.surrogateKey() != null && fill.added().contains(stored.surrogateKey())) {
      Relation rows = flow.session().keep("unnumbered", table()).rows();
      flow.session().execute(new Statement.Delete(table(), "true"));
      stored.insert(flow, rows);
    }
    if (fill.isNeeded() && fill.reason() != Fill.Reason.REBUILD) {
      flow.handOn(name(), Changes.EVERYTHING);
    }
  }
}
