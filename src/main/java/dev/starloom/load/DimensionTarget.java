package dev.starloom.load;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.and;
import static dev.starloom.engine.Sql.literal;
import static dev.starloom.engine.Sql.noneNull;
import static dev.starloom.engine.Sql.quote;

import dev.starloom.engine.Dialect;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Statement;
import dev.starloom.engine.Statement.Insert;
import dev.starloom.engine.Table;
import dev.starloom.project.Column;
import dev.starloom.project.ColumnType;
import dev.starloom.project.Dimension;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A dimension whose members come from an input.
 *
 * @param parents the columns that point at other dimensions, in the order of {@code links}
 */
public record DimensionTarget(
    String name,
    Shape shape,
    List<String> keyNames,
    List<Attribute> attributes,
    List<Link> links,
    List<Attribute> parents,
    @Nullable Events events,
    @Nullable Adopted adopted)
    implements Referable, Tracked {

  /** History to start from, and the columns that its source has. */
  public record Adopted(Dimension.Adoption settings, List<Column> columns) {}

  @Override
  public Table table() {
    return Table.model(name);
  }

  @Override
  public List<Column> key() {
    return Field.columnsOf(Field.pick(shape.fields(), keyNames));
  }

  @Override
  public boolean isVersioned() {
    return allAttributes().stream().anyMatch(attribute -> attribute.tracking().opensVersions());
  }

  @Override
  public List<Attribute> allAttributes() {
    return Stream.concat(attributes.stream(), parents.stream()).toList();
  }

  @Override
  public List<String> versionKey() {
    return List.of(surrogateKey());
  }

  @Override
  public String firstStart(String firstSeen) {
    return Versions.BEGINNING;
  }

  @Override
  public String isReal(String alias) {
    return "not " + quote(alias, Versions.IS_INFERRED);
  }

  @Override
  public Map<String, String> stamps(Flow flow, String number) {
    return Map.of(surrogateKey(), flow.marks(name).lastKey() + " + " + number);
  }

  @Override
  public List<Field> fields() {
    List<Field> fields =
        new ArrayList<>(List.of(Field.computed(surrogateKey(), ColumnType.BIGINT)));
    fields.addAll(Field.pick(shape.fields(), keyNames));
    allAttributes().forEach(attribute -> attribute.stored().forEach(fields::add));
    fields.addAll(Versions.FIELDS);
    return fields;
  }

  @Override
  public Layout layout() {
    return layoutAs(Layout.Kind.DIMENSION);
  }

  /** Its real members as they are now. */
  @Override
  public Input asInput() {
    return new Input(
        name,
        fields(),
        keyNames,
        table(),
        quote(surrogateKey()) + " > 0 and is_current and not is_deleted and not is_inferred");
  }

  @Override
  public void load(Flow flow) {
    if (flow.fill(name).isNew()) {
      flow.session()
          .execute(
              new Insert(
                  table(),
                  Relations.plus(versionKey(), Field.namesOf(Versions.FIELDS)),
                  query(
                      "select %s, %s",
                      Versions.UNKNOWN, Versions.from(Versions.BEGINNING, false))));
      if (adopted != null) {
        new Adoption(flow, this, adopted).adopt();
      }
    }
    if (flow.fill(name).isNeeded()) {
      giveUnknownParents(flow, "is_inferred or " + quote(surrogateKey()) + " < 0");
    }
    boolean isEmpty =
        adopted == null
            && links.isEmpty()
            && (flow.fill(name).isNew() || flow.marks(name).lastKey() == 0);
    new HistoryLoad(flow, this).load(isEmpty, unused -> {});
  }

  @Override
  public void follow(Flow flow) {
    new HistoryLoad(flow, this).follow();
  }

  @Override
  public void admit(Flow flow, Relation members) {
    Relation missing =
        Relations.distinct(
            Relations.notMatching(
                Relations.where(members, noneNull("r", keyNames)),
                Relations.joinable(flow.dialect(), table(), members, keyNames),
                keyNames),
            keyNames);
    long before = flow.marks(name).lastKey();
    long inferred =
        flow.insertNumbered(
            name,
            table(),
            surrogateKey(),
            Relations.plus(keyNames, Field.namesOf(Versions.FIELDS)),
            query("select *, %s from %s as m", Versions.from(Versions.BEGINNING, true), missing));
    if (inferred > 0) {
      flow.tally(name).note(inferred, "member inferred from rows that refer to them");
      String isInferredNow =
          quote(surrogateKey()) + " between " + (before + 1) + " and " + (before + inferred);
      giveUnknownParents(flow, isInferredNow);
      Relation added =
          Relations.where(Relations.project(table(), Field.namesOf(fields())), isInferredNow);
      flow.tally(name).addWritten(inferred, 0, 0);
      flow.handOnInferred(name, flow.session().keep("inferred", added).rows());
    }
  }

  /** So that a join on to the parents loses no fact. */
  private void giveUnknownParents(Flow flow, String condition) {
    if (!links.isEmpty()) {
      Map<String, String> unknown = new LinkedHashMap<>();
      links.forEach(link -> unknown.put(link.column(), literal(Versions.UNKNOWN)));
      flow.session().execute(new Statement.Update(table(), unknown, null, condition));
    }
  }

  @Override
  public Pointer pointer(Dialect dialect, String alias, List<String> by, @Nullable String time) {
    List<String> conditions =
        new ArrayList<>(
            IntStream.range(0, by.size())
                .mapToObj(i -> by.get(i) + " = " + quote(alias, keyNames.get(i)))
                .toList());
    if (isVersioned()) {
      conditions.add(
          time == null ? quote(alias, Versions.IS_CURRENT) : Versions.holdsAt(alias, time));
    }
    return new Pointer(
        "\nleft join " + table() + " as " + alias + " on " + and(conditions),
        quote(alias, surrogateKey()));
  }
}
