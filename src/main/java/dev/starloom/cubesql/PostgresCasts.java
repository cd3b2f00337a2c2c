package dev.starloom.cubesql;

import com.fasterxml.jackson.databind.JsonNode;
import dev.starloom.engine.SyntaxTree;
import dev.starloom.type.ColumnType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** PostgreSQL's casts, where DuckDB's of the same name give other values. */
final class PostgresCasts {
  /** The names of casts to a type that holds any number as it is. */
  static final String TO_NUMERIC = "::numeric";

  static final String TO_DOUBLE = "::double";

  private static final Map<String, String> TYPES = new HashMap<>();

  static {
    for (String names :
        List.of(
            "text varchar bpchar name",
            "smallint int2",
            "int integer int4",
            "bigint int8",
            "double float float4 float8 real",
            "numeric decimal",
            "boolean bool",
            "date",
            "time",
            "timestamp timestamp_s timestamp_ms timestamp_us",
            "timestamptz",
            "interval")) {
      String[] each = names.split(" ", -1);
      Stream.of(each).forEach(name -> TYPES.put(name, each[0]));
    }
    TYPES.put("timestamp with time zone", "timestamptz");
  }

  private PostgresCasts() {}

  /** The call is named {@code ::} and the type. */
  static Term cast(Term value, JsonNode node) {
    JsonNode target = node.path("type_expr");
    String written = SyntaxTree.lowerCase(target.path("type_name"));
    String type = TYPES.get(written);
    if (type == null || node.path("try_cast").asBoolean()) {
      throw Refusals.unsupported(type == null ? "the type " + written : "TRY_CAST");
    }
    List<Integer> sizes =
        target
            .path("children")
            .valueStream()
            .map(size -> size.path("literal").path("text").asInt())
            .toList();
    if (type.equals("numeric") && sizes.isEmpty()) {
      // DuckDB's would keep three decimals.
      return value instanceof Term.Literal literal && literal.value() instanceof String text
          ? cast(TermBinder.number(text), node)
          : Term.call(TO_NUMERIC, "(%s + cast(0 as decimal(19,0)))", value);
    }
    if (type.equals("text") && !sizes.isEmpty()) {
      return Term.call("::varchar", "left(cast(%s as text), " + sizes.get(0) + ")", value);
    }
    return to(
        type.equals("numeric")
            ? "decimal(%s,%s)".formatted(sizes.get(0), sizes.size() > 1 ? sizes.get(1) : 0)
            : type,
        value);
  }

  static Term.Call to(String type, Term value) {
    return Term.call("::" + type, "cast(%s as " + type + ")", value);
  }

  /** The type that a call casts to, if it is a cast. */
  static Optional<ColumnType> targetOf(Term.Call call) {
    return call.name().startsWith("::")
        ? Optional.of(ColumnType.named(call.name().substring(2)))
        : Optional.empty();
  }
}
