package dev.starloom.load.lineage;

/** What a table does with a column that it reads. Each is less direct than the one before. */
public enum ColumnUse {
  COPIED("copied"),
  COMPUTED("computed from"),
  /** It finds the row of a lookup or a reference. */
  MATCHED("matched by"),
  /** It is in a filter, a join, a grouping or an order. */
  FILTERED("decides rows"),
  CHECKED("checked"),
  /** A query has it in a part that the result does not need. */
  NAMED("named");

  private final String label;

  ColumnUse(String label) {
    this.label = label;
  }

  /** The use over two steps. */
  public ColumnUse then(ColumnUse next) {
    return compareTo(next) > 0 ? this : next;
  }

  /** The use over two ways. */
  public ColumnUse or(ColumnUse other) {
    return compareTo(other) < 0 ? this : other;
  }

  @Override
  public String toString() {
    return label;
  }
}
