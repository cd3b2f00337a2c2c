package dev.starloom.cli;

import java.io.PrintWriter;

/** How a command shows its result. */
enum Format {
  TEXT,
  JSON,
  CSV;

  RowPrinter printer(PrintWriter out) {
    return switch (this) {
      case TEXT -> new TextTable(out);
      case JSON -> new JsonRows(out);
      case CSV -> new CsvRows(out);
    };
  }
}
