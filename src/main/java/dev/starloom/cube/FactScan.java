package dev.starloom.cube;

import static dev.starloom.engine.Sql.quote;

import dev.starloom.engine.Query;
import dev.starloom.engine.Session;
import dev.starloom.engine.Table;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Groups a whole fact table. Where several fields lie in one small dimension, as a calendar's do,
 * the facts are grouped by one number that stands for them all, which is several times faster.
 */
final class FactScan {
  private static final int LARGEST_CODED = 200_000;
  private static final String CODE = "__code";

  private FactScan() {}

  static Query grouped(Session session, Star star, List<Field> fields, List<Part> parts) {
    Map<Hop, List<Field>> coded = new LinkedHashMap<>();
    fields.stream()
        .filter(field -> !field.hops().isEmpty())
        .forEach(
            field ->
                coded.computeIfAbsent(field.hops().get(0), unused -> new ArrayList<>()).add(field));
    coded
        .entrySet()
        .removeIf(
            each ->
                each.getValue().size() < 2
                    || session.count(Table.model(each.getKey().table())) > LARGEST_CODED);
    List<Field> plain =
        fields.stream()
            .filter(field -> field.hops().isEmpty() || !coded.containsKey(field.hops().get(0)))
            .toList();

    StarJoin facts = new StarJoin(star.table());
    List<String> keys = new ArrayList<>(facts.columns(plain));
    List<String> values = parts.stream().map(facts::compute).toList();
    StringBuilder from = new StringBuilder(facts.from());
    List<String> kept =
        new ArrayList<>(
            Select.both(Select.numbered("k", plain.size()), Select.numbered("v", parts.size())));
    coded.forEach(
        (hop, group) -> {
          String alias = "c" + keys.size();
          keys.add(alias + "." + CODE);
          from.append(
              "\nleft join %s as %s on %s.sk = %s"
                  .formatted(codes(hop, group), alias, alias, quote("f", hop.foreignKey())));
          kept.add("k" + keys.size() + " as " + quote(hop.foreignKey()));
        });

    StarJoin groups =
        new StarJoin(
            Select.rows(
                kept, Select.groups(keys, values, from.toString(), "true") + " as g", "true"));
    List<String> columns =
        fields.stream()
            .map(
                field ->
                    plain.contains(field)
                        ? "f.k" + (plain.indexOf(field) + 1)
                        : groups.column(field))
            .toList();
    return Select.rows(
        Select.both(Select.as("k", columns), Select.numbered("f.v", parts.size())),
        groups.from(),
        "true");
  }

  /** For each row of a dimension, the key of the first row that has the same values. */
  private static Query codes(Hop hop, List<Field> fields) {
    StarJoin rows = new StarJoin(Table.model(hop.table()));
    String key = quote("f", hop.surrogateKey());
    String values =
        String.join(", ", rows.columns(fields.stream().map(Field::afterFirstHop).toList()));
    return Select.rows(
        List.of(
            key + " as sk", "min(%s) over (partition by %s) as %s".formatted(key, values, CODE)),
        rows.from(),
        "true");
  }
}
