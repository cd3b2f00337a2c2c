package dev.starloom.load;

import dev.starloom.engine.Markers;
import dev.starloom.engine.Table;
import dev.starloom.project.Dimension.Tracking;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A table that keeps versions of keyed members: what the history mechanism works on. */
public sealed interface Tracked extends Target permits DimensionTarget, SatelliteTarget {
  Table table();

  Shape shape();

  List<String> keyNames();

  /** The columns that its input gives. */
  List<Attribute> attributes();

  /** Those, and the columns that point at other dimensions. */
  default List<Attribute> allAttributes() {
    return attributes();
  }

  /** The input's columns that its key is made from. */
  default List<String> grain() {
    return keyNames();
  }

  /** Its input's dated changes; null if it dates changes at the run's time. */
  @Nullable Events events();

  default boolean isDated() {
    return events() != null;
  }

  List<Field> fields();

  /** Whether a change or a delete opens a version. */
  boolean isVersioned();

  /** The columns that identify one stored version. */
  List<String> versionKey();

  /** SQL for the start of a member's first version, given SQL for when it was first seen. */
  String firstStart(String firstSeen);

  /** SQL that is true of a version that came from the input. */
  String isReal(String alias);

  /**
   * The columns that a version is given once, when it is inserted; {@code number} counts from 1.
   */
  Map<String, String> stamps(Flow flow, String number);

  /** The key and the attributes: what its input gives, and its evidence keeps. */
  default List<String> observedColumns() {
    return Relations.plus(keyNames(), attributes().stream().map(Attribute::name).toList());
  }

  default List<String> namesOf(Predicate<Tracking> wanted) {
    return attributes().stream()
        .filter(attribute -> wanted.test(attribute.tracking()))
        .map(Attribute::name)
        .toList();
  }

  default Table evidence() {
    return Table.internal("evidence_" + name());
  }

  default Layout layoutAs(Layout.Kind kind) {
    List<Field> evidence = new ArrayList<>(Field.pick(shape().fields(), observedColumns()));
    evidence.addAll(Evidence.FIELDS);
    return new Layout(
        kind,
        keyNames(),
        shape().logic(!isDated()),
        List.of(
            new Layout.Part(Layout.Part.MAIN, table(), fields(), List.of(keyNames(), versionKey())),
            new Layout.Part(
                "evidence", evidence(), evidence, List.of(keyNames(), List.of(Markers.AT)))));
  }

  @Override
  default List<String> inputs() {
    Events events = events();
    return Relations.plus(shape().inputs(), events == null ? List.of() : events.names());
  }
}
