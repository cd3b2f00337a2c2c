package dev.starloom.cli;

import dev.starloom.report.Block;
import dev.starloom.report.CsvReport;
import dev.starloom.report.Document;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/** Shows a report on standard output. */
final class ReportRendering {
  private ReportRendering() {}

  static void print(Document document, Format format, PrintWriter out) {
    switch (format) {
      case JSON -> Json.write(out, document);
      case CSV -> out.print(CsvReport.write(document));
      case TEXT -> {
        out.println(TextTable.harmless(document.title() + "\n" + document.context()));
        document.blocks().forEach(block -> print(block.asTable(), out));
      }
    }
  }

  private static void print(Block.Table table, PrintWriter out) {
    out.println(TextTable.harmless(table.title().isEmpty() ? "" : "\n" + table.title() + "\n"));
    if (!table.notes().isEmpty()) {
      out.println(TextTable.harmless(table.context() + "\n"));
    }
    new TextTable(out)
        .print(
            table.columns().stream().map(Block.Heading::name).toList(),
            table.lines().stream().map(line -> cellsOf(line, table.columns())).toList());
  }

  private static List<Object> cellsOf(Block.Line line, List<Block.Heading> columns) {
    List<Object> cells = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      String text = line.cells().get(i).text();
      cells.add(
          columns.get(i).isNumeric()
              ? new TextTable.Figure(text)
              : "  ".repeat(i == 0 ? line.depth() : 0) + text);
    }
    return cells;
  }
}
