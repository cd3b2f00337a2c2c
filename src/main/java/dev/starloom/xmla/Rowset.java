package dev.starloom.xmla;

import static java.util.Objects.requireNonNull;

import dev.starloom.project.Nearest;
import dev.starloom.xmla.RowsetWriter.Heading;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The shape of a schema rowset, as {@code rowsets.txt} lists it.
 *
 * @param guid null for one that is answered but not advertised
 */
record Rowset(
    String name, @Nullable String guid, List<Heading> restrictions, List<Heading> columns) {
  static final Map<String, Rowset> ALL = read();

  private static Map<String, Rowset> read() {
    try (InputStream file = requireNonNull(Rowset.class.getResourceAsStream("rowsets.txt"))) {
      Map<String, Rowset> all = new LinkedHashMap<>();
      Pattern.compile("(?m)^(\\w+) (\\S+)\\s+by:([^=]*)=((?:.|\\R  )*+)")
          .matcher(new String(file.readAllBytes(), StandardCharsets.UTF_8))
          .results()
          .forEach(
              each ->
                  all.put(
                      each.group(1),
                      new Rowset(
                          each.group(1),
                          each.group(2).equals("-") ? null : each.group(2),
                          Heading.parse(each.group(3).strip()),
                          Heading.parse(each.group(4).strip()))));
      return Collections.unmodifiableMap(all);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Rowset named(String name) {
    Rowset rowset = ALL.get(name.toUpperCase(Locale.ROOT));
    if (rowset == null) {
      throw Request.wrong("There is no rowset " + name + ". " + Nearest.hint(name, ALL.keySet()));
    }
    return rowset;
  }
}
