package dev.starloom.bench;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/**
 * {@code write DIR} makes a workbook of a million rows and two million distinct shared strings.
 * {@code read DIR} stages it, in whatever heap this JVM was given.
 */
public final class WorkbookBench {
  private static final int ROWS = 1_000_000;

  private WorkbookBench() {}

  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createDirectories(Path.of(arguments[1]));
    if (arguments[0].equals("write")) {
      write(folder.resolve("t.xlsx"));
      return;
    }
    double seconds =
        Staging.seconds(
            folder,
            "sources: {t: {file: t.xlsx, key: [id], columns: {id: int, name: text, address: text,"
                + " opened: date, balance: \"decimal(18,2)\"}}}",
            ROWS);
    System.out.printf(
        Locale.ROOT,
        "%d rows in %.1f s, in a heap of at most %d MB%n",
        ROWS,
        seconds,
        Runtime.getRuntime().maxMemory() >> 20);
  }

  private static void write(Path file) throws IOException {
    try (OutputStream out = new java.io.BufferedOutputStream(Files.newOutputStream(file));
        Workbook book = new Workbook(out, "Starloom", "1.0")) {
      Worksheet sheet = book.newWorksheet("accounts");
      List<String> names = List.of("id", "name", "address", "opened", "balance");
      IntStream.range(0, names.size()).forEach(column -> sheet.value(0, column, names.get(column)));
      for (int row = 1; row <= ROWS; row++) {
        sheet.value(row, 0, row);
        sheet.value(row, 1, "Customer " + row);
        sheet.value(row, 2, row + " Market Road, Block " + row % 2000);
        sheet.value(row, 3, LocalDate.of(2000, 1, 1).plusDays(row % 9000));
        sheet.style(row, 3).format("yyyy-mm-dd").set();
        sheet.value(row, 4, row * 0.01 + 0.2);
        if (row % 10_000 == 0) {
          sheet.flush();
        }
      }
    }
  }
}
