package dev.starloom.load.lineage;

import dev.starloom.load.schema.TableColumn;
import java.util.List;
import java.util.Optional;

/**
 * That a column's values are made from a source's personal column.
 *
 * @param keys the ways in which a row tells whose value it has, the simplest first; maybe none
 * @param isMixed whether another source may give that person's rows their value, as in a dimension
 *     with several
 */
public record PersonalTrace(TableColumn origin, List<PersonKey> keys, boolean isMixed) {
  /** A way that finds the values which this source has of that person, and no others. */
  public Optional<PersonKey> exactKey() {
    return anyKey().filter(unused -> !isMixed);
  }

  /** A way that finds that person's rows. */
  public Optional<PersonKey> anyKey() {
    return keys.stream().findFirst();
  }
}
