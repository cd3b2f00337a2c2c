package dev.starloom.source.file;

import dev.starloom.project.Source;
import java.util.Objects;

/**
 * How a CSV file separates and quotes its fields.
 *
 * @param quote empty if fields are never quoted
 */
record CsvDialect(String delimiter, String quote, String escape) {
  static CsvDialect of(Source source, String delimiter, String usualQuote) {
    String stated = Objects.requireNonNullElse(source.quote(), usualQuote);
    String quote = stated.equals("none") ? "" : stated;
    return new CsvDialect(
        delimiter.equals("\\t") || delimiter.equals("tab") ? "\t" : delimiter,
        quote,
        quote.isEmpty() ? "" : Objects.requireNonNullElse(source.escape(), quote));
  }
}
