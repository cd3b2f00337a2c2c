package dev.starloom.load.scd;

import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Relations;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.schema.ScdColumns;
import dev.starloom.load.transform.ChangeEvents;
import dev.starloom.load.transform.HasHistory;
import dev.starloom.load.transform.HasTransform;
import dev.starloom.load.transform.TemporalTable;
import dev.starloom.project.spec.Dimension.Tracking;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A table that keeps slowly changing dimension (SCD) history: a dimension or a satellite. Each
 * member, which is one value of its key, has a series of versions.
 */
public interface ScdTable extends HasTransform, HasHistory {
  Table table();

  List<String> keyNames();

  /** The columns that its input gives. */
  List<ScdAttribute> attributes();

  /** Those, and the columns that point at other dimensions. */
  default List<ScdAttribute> allAttributes() {
    return attributes();
  }

  /** The input's columns that its key is made from. */
  default List<String> grain() {
    return keyNames();
  }

  /** Its input's dated changes; null if it dates changes at the run's time. */
  @Nullable ChangeEvents events();

  default boolean isDated() {
    return events() != null;
  }

  List<Field> fields();

  /** Whether a change or a delete opens a version. */
  boolean isVersioned();

  /** The columns that identify one stored version. */
  List<String> versionKey();

  /** The column by which facts point at its versions, if they can. */
  Optional<String> surrogateKeyColumn();

  /**
   * Whether a member's first version holds from the beginning of time, or from when it was seen.
   */
  boolean backdatesFirstVersion();

  /** SQL for the start of a member's first version, given SQL for when it was first seen. */
  default String firstValidFrom(String firstSeen) {
    return backdatesFirstVersion() ? ScdColumns.BEGINNING : firstSeen;
  }

  /** SQL that is true of a version that came from the input. */
  String isFromInput(String alias);

  /**
   * The columns that a version is given once, when it is inserted; {@code number} counts from 1.
   */
  Map<String, String> insertOnlyValues(LoadContext context, String number);

  /** The key and the attributes: what its input gives, and its observations keep. */
  default List<String> observedColumns() {
    return Relations.plus(keyNames(), attributes().stream().map(ScdAttribute::name).toList());
  }

  default List<String> attributeNames(Predicate<Tracking> wanted) {
    return attributes().stream()
        .filter(attribute -> wanted.test(attribute.tracking()))
        .map(ScdAttribute::name)
        .toList();
  }

  default Table observationTable() {
    return observationTableOf(name());
  }

  static Table observationTableOf(String name) {
    return Table.internal("evidence_" + name);
  }

  default Layout layoutAs(Layout.Kind kind) {
    List<Field> observed = new ArrayList<>(Field.pick(transform().fields(), observedColumns()));
    observed.addAll(ObservationLog.FIELDS);
    return new Layout(
        kind,
        keyNames(),
        transform().logic(!isDated()),
        List.of(
            new Layout.Part(Layout.Part.MAIN, table(), fields(), List.of(keyNames(), versionKey())),
            new Layout.Part(
                "evidence",
                observationTable(),
                observed,
                List.of(keyNames(), List.of(Markers.AT)))));
  }

  @Override
  default List<String> inputs() {
    ChangeEvents events = events();
    // Combined rows go by the table's own name.
    return Relations.minus(
        Relations.plus(transform().inputs(), events == null ? List.of() : events.inputNames()),
        List.of(name()));
  }

  @Override
  default Optional<TemporalTable> history() {
    return isVersioned()
        ? Optional.of(new TemporalTable(asInput(), table(), TemporalTable.Kind.VERSIONS))
        : Optional.empty();
  }
}
