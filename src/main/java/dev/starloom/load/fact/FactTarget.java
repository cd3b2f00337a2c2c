package dev.starloom.load.fact;

import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.Backfill;
import dev.starloom.load.Changes;
import dev.starloom.load.DimensionReference;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Relations;
import dev.starloom.load.SurrogateKeyLookup;
import dev.starloom.load.Target;
import dev.starloom.load.merge.MergeDestination;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.schema.ModelInput;
import dev.starloom.load.transform.HasTransform;
import dev.starloom.load.transform.RowTransform;
import dev.starloom.project.spec.Fact;
import dev.starloom.type.ColumnType;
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
 * @param rowFields the columns that its rows have before surrogate keys are looked up
 */
public record FactTarget(
    Fact fact,
    RowTransform transform,
    List<Field> values,
    List<DimensionReference> references,
    @Nullable SnapshotFact snapshot,
    List<Field> rowFields)
    implements HasTransform {
  public static final String ARCHIVE = "archive";

  @Override
  public String name() {
    return fact.name();
  }

  @Override
  public Target withTransform(RowTransform other) {
    return new FactTarget(fact, other, values, references, snapshot, rowFields);
  }

  public Table table() {
    return Table.model(name());
  }

  private @Nullable Table archive() {
    return snapshot == null ? new Table(ARCHIVE, name()) : null;
  }

  public @Nullable String surrogateKey() {
    return fact.surrogateKey() ? Fact.surrogateKeyOf(name()) : null;
  }

  public List<Field> fields() {
    List<Field> fields = new ArrayList<>();
    Stream.ofNullable(surrogateKey())
        .forEach(key -> fields.add(Field.computed(key, ColumnType.BIGINT)));
    fields.addAll(values);
    for (DimensionReference reference : references) {
      List<String> inputs =
          fact.time() == null || !reference.dimension().infersMembers()
              ? reference.by()
              : Relations.plus(reference.by(), fact.time());
      fields.add(reference.field(Field.pick(rowFields, inputs)));
    }
    return fields;
  }

  /** Parts the rows by the fact's time, or else by a date in its key, such as a snapshot's week. */
  @Override
  public Optional<Statement> partitioning() {
    return Stream.concat(Stream.ofNullable(fact.time()), fact.key().stream())
        .flatMap(name -> Field.find(values, name).stream())
        .filter(field -> ColumnType.isTime(field.type()))
        .findFirst()
        .map(field -> new Statement.PartitionByTime(table(), field.name()));
  }

  public MergeDestination destination(LoadContext context) {
    return new MergeDestination(
        name(),
        table(),
        Relations.plus(
            Field.namesOf(values), references.stream().map(DimensionReference::column).toList()),
        surrogateKey(),
        archive(),
        context.table(name()).isWatched());
  }

  @Override
  public Layout layout() {
    List<List<String>> indexes =
        new ArrayList<>(List.of(fact.key(), Stream.ofNullable(fact.time()).toList()));
    references.stream()
        .filter(DimensionReference::isVersioned)
        .forEach(reference -> indexes.add(List.of(reference.column())));
    List<Layout.Part> parts =
        new ArrayList<>(List.of(new Layout.Part(Layout.Part.MAIN, table(), fields(), indexes)));
    Table archive = archive();
    if (archive != null) {
      parts.add(
          new Layout.Part(
              ARCHIVE,
              archive,
              Stream.concat(fields().stream(), MergeDestination.ARCHIVE_FIELDS.stream()).toList(),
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
        carry == null ? transform.logic() : transform.logic(carry.period(), carry.every()),
        parts);
  }

  @Override
  public List<String> primaryKey() {
    List<String> key = asInput().key();
    return key.isEmpty() ? Stream.ofNullable(surrogateKey()).toList() : key;
  }

  /** A snapshot's grain may hold NULLs, so it is no key to those who read it. */
  @Override
  public ModelInput asInput() {
    return new ModelInput(
        name(), fields(), snapshot == null ? fact.key() : List.of(), table(), ModelInput.ALL_ROWS);
  }

  @Override
  public List<String> inputs() {
    return transform.inputs();
  }

  public SurrogateKeyLookup keyLookup(LoadContext context) {
    return new SurrogateKeyLookup(context, references, fact.time());
  }

  @Override
  public void load(LoadContext context) {
    if (!context.table(name()).backfill().isNew()) {
      applyDimensionChanges(context);
      backfillSurrogateKeys(context);
    }
    if (snapshot == null) {
      new TransactionLoad(context, this).load();
    } else {
      new SnapshotLoad(context, this, snapshot).load();
    }
  }

  @Override
  public void applyDimensionChanges(LoadContext context) {
    new LateChangeRepointer(context, destination(context), fact.time()).repoint(references);
  }

  /** Numbers the rows that were stored before the fact had a surrogate key. */
  private void backfillSurrogateKeys(LoadContext context) {
    Backfill backfill = context.table(name()).backfill();
    MergeDestination stored = destination(context);
    if (stored.surrogateKey() != null && backfill.added().contains(stored.surrogateKey())) {
      Relation rows = context.session().materialize("unnumbered", table()).rows();
      context.session().execute(new Statement.Delete(table(), "true"));
      stored.insert(context, rows);
    }
    if (backfill.isNeeded() && backfill.reason() != Backfill.Reason.REBUILD) {
      context.outputs().publishChanges(name(), Changes.EVERYTHING);
    }
  }
}
