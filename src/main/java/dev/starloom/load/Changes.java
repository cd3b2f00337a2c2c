package dev.starloom.load;

import dev.starloom.engine.Relation;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a step did to its table, for the steps after it. */
public sealed interface Changes {
  Changes NONE = new None();
  Changes EVERYTHING = new Everything();

  /** No row changed. */
  record None() implements Changes {}

  /** Any row may have changed, as in a first load. */
  record Everything() implements Changes {}

  /**
   * Rows with all of the table's columns. An updated row is in both.
   *
   * @param removed null if no row was updated or deleted
   */
  record Some(Relation added, @Nullable Relation removed) implements Changes {
    /** Old and new rows together. */
    public Relation both() {
      return removed == null ? added : Relations.union(List.of(added, removed));
    }
  }

  /** The net effect of these changes followed by later ones. */
  static Changes combine(Changes earlier, Changes later) {
    if (earlier instanceof Some first && later instanceof Some second) {
      Relation added = Relations.union(List.of(first.added(), second.added()));
      List<Relation> old =
          Stream.of(first, second).flatMap(each -> Stream.ofNullable(each.removed())).toList();
      if (old.isEmpty()) {
        return new Some(added, null);
      }
      Relation removed = Relations.union(old);
      return new Some(Relations.except(added, removed), Relations.except(removed, added));
    }
    return earlier instanceof None || later instanceof Everything ? later : earlier;
  }
}
