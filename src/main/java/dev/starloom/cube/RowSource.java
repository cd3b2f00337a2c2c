package dev.starloom.cube;

import java.util.Collection;
import java.util.List;

/** Where a query reads a fact's rows from: the fact table, or an aggregate that stands for it. */
interface RowSource {
  /** SQL for a field's value. */
  String column(Field field);

  /** SQL for a part's value over a group of rows. */
  String compute(Part part);

  /** What follows {@code from}. Ask last: it joins only what the columns so far need. */
  String from();

  /** The source, in words for {@code --explain}. */
  String describe();

  default List<String> columns(Collection<Field> fields) {
    return fields.stream().map(this::column).toList();
  }
}
