package dev.starloom.load.lineage;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * One value of {@link JoinedRows}: a column of one of the joined tables, or what is computed from
 * some. A plain copy is the same object.
 */
final class RowValue {
  /** Which rows a computation takes a column from. */
  enum Reach {
    /** Its own, or those of its group. */
    OWN,
    /** Others too, as a window does. */
    OTHERS,
    /**
     * Its group's, in a count, sum or average, which is personal only for a group of one person.
     */
    STATISTIC
  }

  /** A column of a joined table, as a value reads it. */
  record Read(RowValue column, ColumnUse use, Reach reach) {}

  private final Set<Read> reads = new LinkedHashSet<>();
  private RowValue equal = this;

  private boolean isNull;

  private RowValue() {}

  /** The constant NULL. */
  static RowValue ofNull() {
    RowValue value = new RowValue();
    value.isNull = true;
    return value;
  }

  boolean isNull() {
    return isNull;
  }

  static RowValue ofColumn() {
    RowValue value = new RowValue();
    value.reads.add(new Read(value, ColumnUse.COPIED, Reach.OWN));
    return value;
  }

  static RowValue from(Collection<RowValue> parts, ColumnUse use) {
    return from(parts, use, Reach.OWN);
  }

  static RowValue from(Collection<RowValue> parts, ColumnUse use, Reach reach) {
    RowValue value = new RowValue();
    for (RowValue part : parts) {
      for (Read read : part.reads) {
        value.reads.add(
            new Read(
                read.column, read.use.then(use), read.reach == Reach.OWN ? reach : read.reach));
      }
    }
    return value;
  }

  Set<Read> reads() {
    return reads;
  }

  /** Notes that the two are equal in every row that has both. */
  void equate(RowValue other) {
    representative().equal = other.representative();
  }

  boolean isEqualTo(RowValue other) {
    return representative().equals(other.representative());
  }

  private RowValue representative() {
    RowValue value = this;
    while (!value.equal.equals(value)) {
      value = value.equal;
    }
    return value;
  }
}
