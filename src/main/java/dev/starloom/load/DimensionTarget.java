package dev.starloom.load;

import static dev.starloom.engine.Query.query;
import static dev.starloom.engine.Sql.and;
import static dev.starloom.engine.Sql.noneNull;
import static dev.starloom.engine.Sql.quote;

import dev.starloom.engine.Dialect;
import dev.starloom.engine.Relation;
import dev.starloom.engine.Table;
import dev.starloom.project.Column;
import dev.starloom.project.ColumnType;
import dev.starloom.project.Dimension;
import dev.starloom.project.Dimension.Tracking;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A dimension whose members come from an input.
 *
 * @param attributes the columns that its input gives, with their kinds of history
 * @param parents the columns that point at other dimensions, in the order of {@code links}
 * @param timelines its sources, the main one first, if any of them dates its changes; else none
 */
public record DimensionTarget(
    String name,
    Shape shape,
    List<String> keyNames,
    List<Attribute> attributes,
    List<Link> links,
    List<Attribute> parents,
    List<SourceTarget> timelines,
    @Nullable Adopted adopted)
    implements Referable {

  /** A column and how its changes are kept. */
  public record Attribute(Field field, Tracking tracking) {
    public static final String PREVIOUS = "previous_";
    public static final String CURRENT = "current_";

    String name() {
      return field.name();
    }

    private Stream<Field> stored() {
      Field own = field.tracked(tracking.toString());
      return switch (tracking) {
        case TYPE0, TYPE1, TYPE2 -> Stream.of(own);
        case TYPE3 -> Stream.of(own, Field.computed(PREVIOUS + name(), field.type()));
        case TYPE6 -> Stream.of(own, Field.computed(CURRENT + name(), field.type()));
      };
    }
  }

  /** History to start from, and the columns that its source has. */
  public record Adopted(Dimension.Adoption settings, List<Column> columns) {}

  @Override
  public List<Column> key() {
    return Field.columnsOf(Field.pick(shape.fields(), keyNames));
  }

  public boolean isVersioned() {
    return allAttributes().stream().anyMatch(attribute -> attribute.tracking().opensVersions());
  }

  List<Attribute> allAttributes() {
    return Stream.concat(attributes.stream(), parents.stream()).toList();
  }

  /** The key and the attributes: what its input gives, and its evidence keeps. */
  List<String> observedColumns() {
    return Relations.plus(keyNames, attributes.stream().map(Attribute::name).toList());
  }

  List<String> namesOf(Predicate<Tracking> wanted) {
    return attributes.stream()
        .filter(attribute -> wanted.test(attribute.tracking()))
        .map(Attribute::name)
        .toList();
  }

  Table evidence() {
    return Table.internal("evidence_" + name);
  }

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
    List<Field> evidence = new ArrayList<>(Field.pick(shape.fields(), observedColumns()));
    evidence.addAll(Evidence.FIELDS);
    return new Layout(
        Layout.Kind.DIMENSION,
        keyNames,
        Fingerprint.of(shape.logic(), timelines.isEmpty()),
        List.of(
            new Layout.Part(
                Layout.Part.MAIN, table(), fields(), List.of(keyNames, List.of(surrogateKey()))),
            new Layout.Part("evidence", evidence(), evidence, List.of(keyNames))));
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
  public List<String> inputs() {
    return shape.inputs();
  }

  @Override
  public void load(Flow flow) {
    new DimensionLoad(flow, this).load();
  }

  @Override
  public void follow(Flow flow) {
    new DimensionLoad(flow, this).follow();
  }

  @Override
  public void admit(Flow flow, Relation members) {
    Relation missing =
        Relations.distinct(
            Relations.notMatching(
                Relations.where(members, noneNull("r", keyNames)), table(), keyNames),
            keyNames);
    long before = flow.marks(name).lastKey();
    long inferred =
        flow.insertNumbered(
            name,
            table(),
            surrogateKey(),
            Relations.plus(keyNames, Field.namesOf(Versions.FIELDS)),
            query("select *, %s from %s as m", Versions.always(true), missing));
    if (inferred > 0) {
      flow.tally(name).note(inferred, "members inferred from rows that refer to them");
      String isInferredNow =
          quote(surrogateKey()) + " between " + (before + 1) + " and " + (before + inferred);
      new Merged(
              inferred,
              0,
              0,
              new Changes.Some(
                  Relations.where(
                      Relations.project(table(), Field.namesOf(fields())), isInferredNow),
                  null))
          .report(flow, name);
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
