package dev.starloom.testing;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Looks for a text everywhere that a warehouse keeps anything. */
public final class Traces {
  private Traces() {}

  /** The tables that have the text in any column, in any letter case. */
  public static List<String> inTables(TestWarehouse warehouse, String text) {
    String everyTable =
        warehouse
            .rows(
                """
                select table_schema || '.' || table_name from information_schema.tables
                where table_schema in ('main', 'public', 'stage', 'archive', 'starloom')
                """)
            .stream()
            .map(
                table ->
                    "select distinct '%s' from %1$s as t where cast(t as text) ilike '%%%s%%'"
                        .formatted(table, text))
            .collect(joining(" union all "));
    String statistics =
        " union all select 'pg_stats' from pg_stats where concat(most_common_vals, histogram_bounds) ilike '%"
            + text
            + "%' and schemaname <> 'pg_catalog'";
    return warehouse
        .rows(everyTable + (warehouse.engine() == TestWarehouse.Engine.POSTGRES ? statistics : ""))
        .stream()
        .map(table -> table.replaceFirst("^(main|public)\\.", ""))
        .toList();
  }

  /** The files in a folder, at any depth, whose bytes have the text in any letter case. */
  public static List<String> inFiles(Path folder, String text) {
    try (Stream<Path> files = Files.walk(folder)) {
      List<String> found = new ArrayList<>();
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1)
            .toLowerCase(Locale.ROOT)
            .contains(text.toLowerCase(Locale.ROOT))) {
          found.add(folder.relativize(file).toString());
        }
      }
      return found;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
