package dev.starloom.cube;

import static dev.starloom.engine.Sql.quote;

import dev.starloom.engine.Relation;
import dev.starloom.engine.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A table, as {@code f}, joined to those dimensions that the fields asked for lie in. */
final class StarJoin implements RowSource {
  private final Relation rows;
  private final Function<String, Relation> dimensions;
  private final Map<List<Hop>, String> aliases = new HashMap<>();
  private final StringBuilder joins = new StringBuilder();

  StarJoin(Relation rows) {
    this(rows, Table::model);
  }

  /**
   * @param dimensions the rows to join for each dimension table
   */
  StarJoin(Relation rows, Function<String, Relation> dimensions) {
    this.rows = rows;
    this.dimensions = dimensions;
  }

  @Override
  public String column(Field field) {
    return quote(alias(field.hops()), field.column().name());
  }

  @Override
  public String compute(Part part) {
    return part.over(this);
  }

  private String alias(List<Hop> hops) {
    if (hops.isEmpty()) {
      return "f";
    }
    String alias = aliases.get(hops);
    if (alias == null) {
      String child = alias(hops.subList(0, hops.size() - 1));
      Hop hop = hops.get(hops.size() - 1);
      alias = "d" + (aliases.size() + 1);
      aliases.put(hops, alias);
      joins.append(
          "\nleft join %s as %s on %s = %s"
              .formatted(
                  dimensions.apply(hop.table()),
                  alias,
                  quote(alias, hop.surrogateKey()),
                  quote(child, hop.foreignKey())));
    }
    return alias;
  }

  @Override
  public String from() {
    return rows + " as f" + joins;
  }

  @Override
  public String describe() {
    return "table " + (rows instanceof Table table ? table.name() : rows);
  }
}
