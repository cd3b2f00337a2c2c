package dev.starloom.load.dimension;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.and;
import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.noneNull;
import static dev.starloom.engine.sql.Sql.quote;

import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Statement;
import dev.starloom.engine.sql.Statement.Insert;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.DimensionReference;
import dev.starloom.load.DimensionTable;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.scd.CombinedEvents;
import dev.starloom.load.scd.ScdAttribute;
import dev.starloom.load.scd.ScdLoad;
import dev.starloom.load.scd.ScdTable;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.schema.ModelInput;
import dev.starloom.load.schema.ScdColumns;
import dev.starloom.load.transform.ChangeEvents;
import dev.starloom.load.transform.RowTransform;
import dev.starloom.project.spec.Dimension;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A dimension whose members come from an input.
 *
 * @param parents the columns that point at other dimensions, in the order of {@code references}
 */
public record DimensionTarget(
    String name,
    RowTransform transform,
    List<String> keyNames,
    List<ScdAttribute> attributes,
    List<DimensionReference> references,
    List<ScdAttribute> parents,
    @Nullable ChangeEvents events,
    @Nullable Adopted adopted)
    implements DimensionTable, ScdTable {

  /** History to start from, and the columns that its source has. */
  public record Adopted(Dimension.AdoptSpec settings, List<Column> columns) {}

  @Override
  public Target withTransform(RowTransform other) {
    return new DimensionTarget(
        name, other, keyNames, attributes, references, parents, events, adopted);
  }

  public DimensionTarget withEvents(ChangeEvents others) {
    return new DimensionTarget(
        name, transform, keyNames, attributes, references, parents, others, adopted);
  }

  @Override
  public Table table() {
    return Table.model(name);
  }

  @Override
  public List<Column> key() {
    return Field.columnsOf(Field.pick(transform.fields(), keyNames));
  }

  @Override
  public boolean isVersioned() {
    return allAttributes().stream().anyMatch(attribute -> attribute.tracking().opensVersions());
  }

  @Override
  public List<ScdAttribute> allAttributes() {
    return Stream.concat(attributes.stream(), parents.stream()).toList();
  }

  @Override
  public List<String> versionKey() {
    return List.of(surrogateKey());
  }

  @Override
  public boolean infersMembers() {
    return true;
  }

  @Override
  public Optional<String> surrogateKeyColumn() {
    return Optional.of(surrogateKey());
  }

  @Override
  public boolean backdatesFirstVersion() {
    return true;
  }

  @Override
  public String isFromInput(String alias) {
    return "not " + quote(alias, ScdColumns.IS_INFERRED);
  }

  @Override
  public Map<String, String> insertOnlyValues(LoadContext context, String number) {
    return Map.of(surrogateKey(), context.table(name).state().lastSurrogateKey() + " + " + number);
  }

  @Override
  public List<Field> fields() {
    List<Field> fields =
        new ArrayList<>(List.of(Field.computed(surrogateKey(), ColumnType.BIGINT)));
    fields.addAll(Field.pick(transform.fields(), keyNames));
    allAttributes().forEach(attribute -> attribute.storedFields().forEach(fields::add));
    fields.addAll(ScdColumns.FIELDS);
    return fields;
  }

  @Override
  public Layout layout() {
    return layoutAs(Layout.Kind.DIMENSION);
  }

  /** Its real members as they are now. */
  @Override
  public ModelInput asInput() {
    return new ModelInput(
        name,
        fields(),
        keyNames,
        table(),
        quote(surrogateKey()) + " > 0 and is_current and not is_deleted and not is_inferred");
  }

  @Override
  public void load(LoadContext context) {
    if (context.table(name).backfill().isNew()) {
      context
          .session()
          .execute(
              new Insert(
                  table(),
                  Relations.plus(versionKey(), Field.namesOf(ScdColumns.FIELDS)),
                  query(
                      "select %s, %s",
                      ScdColumns.UNKNOWN, ScdColumns.openVersionFrom(ScdColumns.BEGINNING))));
      if (adopted != null) {
        new HistoryAdoption(context, this, adopted).adopt();
      }
    }
    if (context.table(name).backfill().isNeeded()) {
      giveUnknownParents(context, "is_inferred or " + quote(surrogateKey()) + " < 0");
    }
    if (events instanceof CombinedEvents combined) {
      combined.noteRowsWithoutKey(context);
    }
    boolean isEmpty =
        adopted == null
            && references.isEmpty()
            && (context.table(name).backfill().isNew()
                || context.table(name).state().lastSurrogateKey() == 0);
    new ScdLoad(context, this).load(isEmpty, unused -> {});
  }

  @Override
  public void applyDimensionChanges(LoadContext context) {
    new ScdLoad(context, this).applyParentChanges();
  }

  @Override
  public void addMissingMembers(LoadContext context, Relation members) {
    Relation missing =
        Relations.distinct(
            Relations.notMatching(
                Relations.where(members, noneNull("r", keyNames)),
                Relations.joinable(context.dialect(), table(), members, keyNames),
                keyNames),
            keyNames);
    long before = context.table(name).state().lastSurrogateKey();
    long inferred =
        context.insertNumbered(
            name,
            table(),
            surrogateKey(),
            Relations.plus(keyNames, Field.namesOf(ScdColumns.FIELDS)),
            query("select *, %s from %s as m", ScdColumns.inferredVersion(), missing));
    if (inferred > 0) {
      context.table(name).metrics().note(inferred, "member inferred from rows that refer to them");
      String isInferredNow =
          quote(surrogateKey()) + " between " + (before + 1) + " and " + (before + inferred);
      giveUnknownParents(context, isInferredNow);
      Relation added =
          Relations.where(Relations.project(table(), Field.namesOf(fields())), isInferredNow);
      context.table(name).metrics().addWritten(inferred, 0, 0);
      context
          .outputs()
          .publishInferred(name, context.session().materialize("inferred", added).rows());
    }
  }

  /** So that a join on to the parents loses no fact. */
  private void giveUnknownParents(LoadContext context, String condition) {
    if (!references.isEmpty()) {
      Map<String, String> unknown = new LinkedHashMap<>();
      references.forEach(reference -> unknown.put(reference.column(), literal(ScdColumns.UNKNOWN)));
      context.session().execute(new Statement.Update(table(), unknown, null, condition));
    }
  }

  @Override
  public KeyJoin keyJoin(Dialect dialect, String alias, List<String> by) {
    List<String> conditions =
        new ArrayList<>(
            IntStream.range(0, by.size())
                .mapToObj(i -> by.get(i) + " = " + quote(alias, keyNames.get(i)))
                .toList());
    if (isVersioned()) {
      conditions.add(quote(alias, ScdColumns.IS_CURRENT));
    }
    return new KeyJoin(
        "\nleft join " + table() + " as " + alias + " on " + and(conditions),
        quote(alias, surrogateKey()));
  }
}
