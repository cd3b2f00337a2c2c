package dev.starloom.source.file;

/**
 * How a CSV file separates and quotes its fields.
 *
 * @param quote empty if fields are never quoted
 */
record CsvDialect(String delimiter, String quote, String escape) {}
