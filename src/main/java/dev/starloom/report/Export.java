package dev.starloom.report;

import dev.starloom.project.Report;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** A document as a file. */
@SuppressWarnings("ArrayRecordComponent")
public record Export(String fileName, String mediaType, byte[] content) {
  public static Export of(Document document, Report.FileType type) {
    String name = document.name() + "." + type;
    try {
      return switch (type) {
        case PDF -> new Export(name, "application/pdf", PdfReport.write(document));
        case XLSX ->
            new Export(
                name,
                "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
                XlsxReport.write(document));
        // Excel takes CSV for UTF-8 only by its byte order mark.
        case CSV ->
            new Export(
                name,
                "text/csv; charset=utf-8",
                ("\uFEFF" + CsvReport.write(document)).getBytes(StandardCharsets.UTF_8));
      };
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
