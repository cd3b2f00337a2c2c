package dev.starloom.cli.output;

import dev.starloom.engine.sql.Sql;
import dev.starloom.error.Words;
import dev.starloom.run.diff.RunDiff;
import dev.starloom.run.diff.TableDiff;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Shows what a run that was taken back did to each table. */
public final class DiffRendering {
  private DiffRendering() {}

  /** The samples come first, so that the summary is what stays on the screen. */
  public static void print(RunDiff diff, PrintWriter out) {
    diff.tables().forEach(table -> printSamples(table, out));
    if (diff.tables().isEmpty()) {
      out.println("No table would change.");
    } else {
      printCounts(diff, new TextTable(out));
      printTotals(diff, out);
    }
    out.println();
    diff.notes().forEach(note -> out.println(TextTable.withoutControlCharacters(note)));
    if (!diff.reports().isEmpty()) {
      out.println(
          TextTable.withoutControlCharacters(
              "Reports affected: " + String.join(", ", diff.reports()) + "."));
    }
    out.println("The run was taken back. Nothing was changed.");
  }

  public static void printCounts(RunDiff diff, RowPrinter printer) {
    printer.print(
        List.of("table", "is", "rows_before", "added", "changed", "removed", "rows_after"),
        diff.tables().stream()
            .map(
                table ->
                    List.of(
                        table.name(),
                        table.fate(),
                        table.rowsBefore(),
                        table.added(),
                        table.changed(),
                        table.removed(),
                        table.rowsAfter()))
            .toList());
  }

  private static void printTotals(RunDiff diff, PrintWriter out) {
    List<List<?>> rows = new ArrayList<>();
    for (TableDiff table : diff.tables()) {
      for (TableDiff.MeasureTotal total : table.totals()) {
        rows.add(
            Arrays.asList(
                table.name() + "." + total.measure(),
                number(total.before()),
                number(total.after()),
                number(total.change())));
      }
    }
    if (!rows.isEmpty()) {
      out.println();
      new TextTable(out).print(List.of("total of", "before", "after", "change"), rows);
    }
  }

  private static @Nullable Object number(@Nullable String text) {
    return text == null ? null : new TextTable.FormattedNumber(text);
  }

  private static void printSamples(TableDiff table, PrintWriter out) {
    List<List<?>> values = new ArrayList<>();
    for (TableDiff.ColumnDiff column : table.columns()) {
      for (TableDiff.ChangedValue sample : column.samples()) {
        boolean isFirst = sample.equals(column.samples().get(0));
        values.add(
            Arrays.asList(
                isFirst ? column.name() : null,
                isFirst ? column.rows() : null,
                sample.row(),
                Sql.text(sample.before()),
                Sql.text(sample.after())));
      }
    }
    if (!values.isEmpty()) {
      out.println(table.name() + ": " + Words.count(table.changed(), "row") + " changed");
      new TextTable(out).print(List.of("column", "rows", "such as", "before", "after"), values);
      out.println();
    }
    printRows(table, table.added(), "added", table.addedRows(), out);
    printRows(table, table.removed(), "removed", table.removedRows(), out);
  }

  private static void printRows(
      TableDiff table,
      long count,
      String verb,
      List<Map<String, @Nullable String>> rows,
      PrintWriter out) {
    if (!rows.isEmpty()) {
      out.println(
          "%s: %s %s%s"
              .formatted(
                  table.name(),
                  Words.count(count, "row"),
                  verb,
                  count > rows.size() ? ", such as" : ""));
      new TextTable(out)
          .print(
              List.copyOf(rows.get(0).keySet()),
              rows.stream().map(row -> new ArrayList<>(row.values())).toList());
      out.println();
    }
  }
}
