package dev.starloom.source.format.csv;

import dev.starloom.source.text.CsvLayout;
import dev.starloom.source.text.CsvTokenizer;
import dev.starloom.source.text.DelimitedText;
import dev.starloom.source.value.FormatChoice;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The columns of CSV files that a source does not list. A file has one decimal mark, so they may
 * show what 1.000 means in a column that it does list.
 */
final class UnlistedColumns {
  private static final int ROWS_SEEN = 10_000;

  /** Their types are unknown, so only what is unmistakably an amount settles anything. */
  private static final Pattern GROUPED_BY_POINTS =
      Pattern.compile("\\W{0,3}[1-9][0-9]{0,2}(?:\\.[0-9]{3}){1,9},[0-9]+\\W{0,3}");

  /** An amount with a decimal comma, or a list of two numbers. */
  private static final Pattern WITH_COMMA = Pattern.compile("\\W{0,3}[0-9]+,[0-9]{1,2}\\W{0,3}");

  private UnlistedColumns() {}

  /** The marks that the first rows allow, if any of them has what may be a decimal comma. */
  static Set<FormatChoice> decimalMarksIn(List<DelimitedText> texts) {
    Set<FormatChoice> marks = Set.of();
    int rows = 0;
    for (DelimitedText text : texts) {
      CsvLayout layout = text.layout();
      if (layout.width() <= layout.positions().stream().filter(at -> at < layout.width()).count()
          || rows >= ROWS_SEEN) {
        continue;
      }
      try (CsvTokenizer records = text.records()) {
        for (; rows < ROWS_SEEN && records.next(); rows++) {
          List<String> fields = layout.hasRowAt(records.line()) ? records.fields() : List.of();
          for (int i = 0; i < fields.size(); i++) {
            String cell = fields.get(i).strip();
            if (layout.positions().contains(i) || !cell.contains(",")) {
              continue;
            }
            if (GROUPED_BY_POINTS.matcher(cell).matches()) {
              return Set.of(FormatChoice.COMMA);
            }
            if (WITH_COMMA.matcher(cell).matches()) {
              marks = EnumSet.of(FormatChoice.POINT, FormatChoice.COMMA);
            }
          }
        }
      } catch (IOException e) {
        throw text.file().unreadable(e);
      }
    }
    return marks;
  }
}
