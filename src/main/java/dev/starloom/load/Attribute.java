package dev.starloom.load;

import dev.starloom.project.Dimension.Tracking;
import java.util.stream.Stream;

/** A column of a table with history, and how its changes are kept. */
public record Attribute(Field field, Tracking tracking) {
  public static final String PREVIOUS = "previous_";
  public static final String CURRENT = "current_";

  public String name() {
    return field.name();
  }

  /** The column itself, and any that its tracking puts beside it. */
  Stream<Field> stored() {
    Field own = field.tracked(tracking.toString());
    return switch (tracking) {
      case TYPE0, TYPE1, TYPE2 -> Stream.of(own);
      case TYPE3 -> Stream.of(own, Field.computed(PREVIOUS + name(), field.type()));
      case TYPE6 -> Stream.of(own, Field.computed(CURRENT + name(), field.type()));
    };
  }

  /** Those of its columns that a change rewrites in the versions before it. */
  public Stream<String> overwritten() {
    return switch (tracking) {
      case TYPE0, TYPE2 -> Stream.of();
      case TYPE1, TYPE3 -> stored().map(Field::name);
      case TYPE6 -> Stream.of(CURRENT + name());
    };
  }
}
