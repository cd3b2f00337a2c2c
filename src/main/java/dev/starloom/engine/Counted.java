package dev.starloom.engine;

/** Rows whose number is already known. */
public record Counted(Relation rows, long count) {
  public boolean isEmpty() {
    return count == 0;
  }

  /** The rows, as SQL that can stand after {@code from}. */
  @Override
  public String toString() {
    return rows.toString();
  }
}
