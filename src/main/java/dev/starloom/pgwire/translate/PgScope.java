package dev.starloom.pgwire.translate;

import static java.util.Objects.requireNonNullElse;

import dev.starloom.error.DidYouMean;
import dev.starloom.pgwire.parse.PgExpression;
import dev.starloom.pgwire.value.SqlState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The columns, WITH tables and windows that an expression can name. */
final class PgScope {
  private final @Nullable PgScope outer;
  private final List<RangeEntry> ranges = new ArrayList<>();
  private final List<Named> columns = new ArrayList<>();
  private final Map<String, Bound> commonTables = new HashMap<>();
  private final Map<String, PgExpression.WindowSpec> windows = new HashMap<>();

  /** A value under the name that the client knows it by. */
  record Named(String name, Typed value) {}

  /** A table's columns under its alias. */
  record RangeEntry(String alias, List<Named> columns) {}

  /** A FROM item: its SQL, its tables, and what {@code *} gives. */
  record Bound(String sql, List<RangeEntry> ranges, List<Named> columns) {}

  PgScope(@Nullable PgScope outer) {
    this.outer = outer;
  }

  PgScope add(Bound item) {
    ranges.addAll(item.ranges());
    columns.addAll(item.columns());
    return this;
  }

  /** Its columns' SQL is their bare names. */
  void define(String name, Bound commonTable) {
    commonTables.put(name, commonTable);
  }

  Optional<Bound> commonTable(String name) {
    return Optional.ofNullable(commonTables.get(name))
        .or(() -> outer == null ? Optional.empty() : outer.commonTable(name));
  }

  Map<String, PgExpression.WindowSpec> windows() {
    return windows;
  }

  boolean hasOwn(String name) {
    return columns.stream().anyMatch(column -> column.name().equals(name));
  }

  /** The columns of {@code *}, or of {@code table.*}. */
  List<Named> all(List<String> table, int offset) {
    if (table.isEmpty()) {
      return columns;
    }
    String alias = table.get(table.size() - 1);
    List<RangeEntry> found = ranges.stream().filter(range -> range.alias().equals(alias)).toList();
    if (found.size() > 1) {
      throw SqlState.AMBIGUOUS_COLUMN.errorAt(
          offset, "table reference \"" + alias + "\" is ambiguous");
    }
    if (!found.isEmpty()) {
      return found.get(0).columns();
    }
    if (outer == null) {
      throw SqlState.UNDEFINED_TABLE.errorAt(
          offset, "missing FROM-clause entry for table \"" + alias + "\"");
    }
    return outer.all(table, offset);
  }

  Typed column(PgExpression.ColumnName column) {
    List<String> table = column.parts().subList(0, column.parts().size() - 1);
    String name = column.parts().get(table.size());
    PgScope holder = this;
    while (table.isEmpty() && holder != null && !holder.hasOwn(name)) {
      holder = holder.outer;
    }
    return pick(
        requireNonNullElse(holder, this).all(table, column.offset()), name, column.offset());
  }

  static Typed pick(List<Named> columns, String name, int offset) {
    List<Named> found =
        columns.stream().filter(each -> each.name().equals(name)).distinct().toList();
    if (found.size() > 1) {
      throw SqlState.AMBIGUOUS_COLUMN.errorAt(
          offset, "column reference \"" + name + "\" is ambiguous");
    }
    if (found.isEmpty()) {
      throw SqlState.UNDEFINED_COLUMN.errorAt(
          offset,
          ("column \""
                  + name
                  + "\" does not exist. "
                  + DidYouMean.hint(name, columns.stream().map(Named::name).toList()))
              .strip());
    }
    return found.get(0).value();
  }
}
