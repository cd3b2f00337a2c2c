package dev.starloom.load.lineage;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.names;
import static dev.starloom.engine.sql.Sql.quote;

import dev.starloom.engine.sql.Relation;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.Relations;
import java.util.List;

/** Columns of a row that tell which of a source's keys its personal values belong to. */
public sealed interface PersonKey {
  List<String> columns();

  /** The same, in a table that has those columns under other names. */
  PersonKey named(List<String> others);

  /** What the columns hold for some of the source's keys, which come in the key's order. */
  Relation valuesFor(Relation keys);

  /** SQL that is true of the rows of these keys. It names the columns without an alias. */
  default String isAmong(Relation keys) {
    return "(" + names(columns()) + ") in (" + valuesFor(keys).select() + ")";
  }

  /** Copies of the key. */
  record Copied(List<String> columns) implements PersonKey {
    @Override
    public PersonKey named(List<String> others) {
      return new Copied(others);
    }

    @Override
    public Relation valuesFor(Relation keys) {
      return query("select * from %s as k(%s)", keys, names(columns));
    }
  }

  /**
   * A surrogate key or a hash key.
   *
   * @param inParent in the table that it points at
   */
  record Referred(String column, String parent, String parentKey, PersonKey inParent)
      implements PersonKey {
    @Override
    public List<String> columns() {
      return List.of(column);
    }

    @Override
    public PersonKey named(List<String> others) {
      return new Referred(others.get(0), parent, parentKey, inParent);
    }

    @Override
    public Relation valuesFor(Relation keys) {
      return query(
          "select %s as %s from %s as p",
          quote(parentKey),
          quote(column),
          Relations.matching(Table.model(parent), inParent.valuesFor(keys), inParent.columns()));
    }
  }
}
