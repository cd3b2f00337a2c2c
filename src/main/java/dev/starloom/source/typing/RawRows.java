package dev.starloom.source.typing;

import dev.starloom.engine.sql.Relation;
import dev.starloom.source.text.DelimitedText;
import dev.starloom.source.value.CellKind;
import dev.starloom.source.value.FormatChoice;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A source's rows as its reader found them, before their cells are typed. */
public interface RawRows {
  /**
   * The cells, in the order of the source's columns. A CSV file is its own text; any other reader
   * writes a scratch file, with a {@link RowSpool} or otherwise.
   */
  List<DelimitedText> texts() throws IOException;

  /** The rows with their values. A format that stores values may give them without parsing. */
  default ParsedRows parse(ReadContext context) {
    return ParsedRows.of(context, this);
  }

  /** Whether {@link #parse} gave rows that are still read from the source's own files. */
  default boolean isReadInPlace() {
    return false;
  }

  /** Names relative to the project, in order; none for a database. */
  default List<String> files() {
    return List.of();
  }

  /**
   * For each of the files, the cells that its folders give all its rows, by column number. They may
   * be too many until the rows are read.
   */
  default List<Map<Integer, String>> folderValues() {
    return List.of();
  }

  default CellKind cellKindOf(String column) {
    return CellKind.WRITTEN;
  }

  /** Whether people may have typed notes under the rows. */
  default boolean mayHaveFootnotes() {
    return false;
  }

  /** Whether 1.234 is a little over one, unless other values say otherwise. */
  default boolean prefersDecimalPoint() {
    return true;
  }

  /** The decimal marks that columns beside the source's allow; none if they say nothing. */
  default Set<FormatChoice> decimalMarksOfOtherColumns() {
    return Set.of();
  }

  /** Whether the source's {@code decimal} setting speaks of these cells. */
  default boolean followsStatedDecimal() {
    return true;
  }

  /** SQL for the reference of the cell in a column, given by number from 1. */
  default String cellReference(String columnNumber) {
    return "null";
  }

  /** The file number, line and {@code __raw} text of the rows that have the first two. */
  default Optional<Relation> rawText(Relation rows) {
    return Optional.empty();
  }
}
