package dev.starloom.mdx;

import dev.starloom.engine.Row;
import java.util.List;

/** What a statement gives. */
public sealed interface Answer permits CellSet, Answer.Rows, Answer.Nothing {
  /** As a table: a column of captions for each hierarchy on the rows, then the cells. */
  Rows flatten();

  /** A table. */
  record Rows(List<String> names, List<Row> rows) implements Answer {
    @Override
    public Rows flatten() {
      return this;
    }
  }

  /** The statement only had to succeed. */
  record Nothing() implements Answer {
    @Override
    public Rows flatten() {
      return new Rows(List.of(), List.of());
    }
  }
}
