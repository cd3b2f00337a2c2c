package dev.starloom.load.lineage;

import dev.starloom.load.schema.TableColumn;
import java.util.List;
import java.util.Optional;

/**
 * That a column's values are made from a source's personal column.
 *
 * @param keys the ways in which a row tells whose value it has, the simplest first; maybe none
 * @param isMixed whether the table also has rows from elsewhere, which may have the same keys
 */
public record PersonalTrace(TableColumn origin, List<PersonKey> keys, boolean isMixed) {
  /** A way that finds that person's rows and no others. */
  public Optional<PersonKey> exactKey() {
    return keys.stream().filter(key -> key.isExact() && !isMixed).findFirst();
  }

  /** A way that finds at least that person's rows. */
  public Optional<PersonKey> anyKey() {
    return exactKey().or(() -> keys.stream().findFirst());
  }
}
