package dev.starloom.source.format.nested;

import dev.starloom.source.typing.HeaderMatcher;
import java.io.Serializable;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which column each field of one file's records stands for. */
public final class FieldNames implements Serializable {
  /** How many of a file's first records are searched for lookalikes. */
  public static final int RECORDS_SEEN = 100;

  private final List<String> columns;
  private final HeaderMatcher header;

  /** Those that a record has beside a more exact name of their column, as _id beside id. */
  private final Map<String, Integer> lookalikes = new HashMap<>();

  public FieldNames(List<String> columns, HeaderMatcher header) {
    this.header = header;
    this.columns = columns;
  }

  /** Looks for lookalikes among the names of one record that stand for columns. */
  void learnFrom(Collection<String> record) {
    Map<Integer, String> nearest = new HashMap<>();
    for (String name : record) {
      int column = columnOf(name);
      if (column >= 0) {
        nearest.merge(column, name, (one, other) -> nearer(one, other, columns.get(column)));
      }
    }
  }

  private String nearer(String one, String other, String column) {
    int order = HeaderMatcher.loosenessOf(one, column) - HeaderMatcher.loosenessOf(other, column);
    if (order != 0) {
      lookalikes.put(order > 0 ? one : other, columns.indexOf(column));
    }
    return order > 0 ? other : one;
  }

  /** The column's number, or -1 if the name is none of theirs. */
  int columnOf(String name) {
    return lookalikes.containsKey(name) ? -1 : header.columnOf(name);
  }

  /** The number of the column that a name only resembles, or -1. */
  int resembledBy(String name) {
    return lookalikes.getOrDefault(name, -1);
  }
}
