package dev.starloom.pgwire.catalog;

import dev.starloom.pgwire.value.PgScalar;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The catalog's types. Drivers tell arrays and ranges from the rest by their functions' names. */
final class TypeRows {
  private static final long FIRST_FUNCTION = 9_000;
  private static final Set<PgScalar> WITH_UNDERSCORE =
      Set.of(
          PgScalar.NUMERIC,
          PgScalar.DATE,
          PgScalar.TIME,
          PgScalar.TIMESTAMP,
          PgScalar.TIMESTAMPTZ,
          PgScalar.INTERVAL,
          PgScalar.JSON,
          PgScalar.RECORD);

  private TypeRows() {}

  private static String stemOf(PgScalar type) {
    return type.typeName() + (WITH_UNDERSCORE.contains(type) ? "_" : "");
  }

  static Map<String, Long> functions() {
    Map<String, Long> numbers = new LinkedHashMap<>();
    Stream.concat(Stream.of("array_"), PgScalar.published().stream().map(TypeRows::stemOf))
        .flatMap(stem -> Stream.of(stem + "in", stem + "recv"))
        .forEach(name -> numbers.put(name, FIRST_FUNCTION + numbers.size()));
    return numbers;
  }

  static Optional<Long> oidOf(String name) {
    String plain = name.replace("\"", "").toLowerCase(Locale.ROOT);
    String element = plain.replaceFirst("^_|\\[]$", "");
    return PgScalar.named(element)
        .map(type -> (long) (element.equals(plain) ? type.oid() : type.arrayOid()));
  }

  static void addTo(CatalogRows rows) {
    Map<String, Long> functions = functions();
    functions.forEach(
        (name, oid) -> {
          rows.add("pg_proc", "oid proname", oid, name);
          rows.define("regproc", oid, name);
        });
    for (PgScalar type : PgScalar.published()) {
      rows.add(
          "pg_type",
          "oid typname typlen typbyval typtype typcategory typelem typarray typinput typreceive",
          type.oid(),
          type.typeName(),
          type.length(),
          type.length() > 0 && type.length() <= Long.BYTES,
          type == PgScalar.RECORD || type == PgScalar.UNKNOWN ? "p" : "b",
          String.valueOf(type.category()),
          type.type().isVector() ? type.type().element().oid() : 0,
          type.arrayOid(),
          functions.get(stemOf(type) + "in"),
          functions.get(stemOf(type) + "recv"));
      rows.add(
          "pg_definitions",
          "kind objoid description qualified",
          "regtype",
          type.oid(),
          type.sqlName(),
          type.typeName());
      if (type.arrayOid() != 0) {
        rows.add(
            "pg_type",
            "oid typname typelem typinput typreceive",
            type.arrayOid(),
            "_" + type.typeName(),
            type.oid(),
            functions.get("array_in"),
            functions.get("array_recv"));
        rows.define("regtype", type.arrayOid(), type.sqlName() + "[]");
      }
    }
  }
}
