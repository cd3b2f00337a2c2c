package dev.starloom.source.text;

import dev.starloom.engine.sql.WallClock;
import dev.starloom.source.scratch.ParquetType;
import dev.starloom.source.value.ColumnFormat;
import dev.starloom.source.value.Masking;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * How the cells of one read become values.
 *
 * @param essential the columns to blame first, since even a delete event needs them
 * @param grain the columns that identify a change: the key's, and its time
 * @param files the names of the read's files
 * @param folderValues for each of those, if any has them, the cells that its folders give
 */
public record ParseRules(
    List<String> names,
    List<ColumnFormat> formats,
    Set<String> essential,
    Set<String> grain,
    List<String> files,
    List<Map<Integer, String>> folderValues,
    WallClock clock,
    Masking masking)
    implements Serializable {

  public ParseRules withFiles(List<String> others) {
    return new ParseRules(names, formats, essential, grain, others, List.of(), clock, masking);
  }

  /** The columns of the Parquet file that holds the values. */
  public List<ParquetType> parquetTypes() {
    return Stream.concat(
            formats.stream().map(ParquetType::of),
            Stream.of(ParsedColumn.values()).map(ParsedColumn::type))
        .toList();
  }

  public int numberOf(ParsedColumn column) {
    return names.size() + List.of(ParsedColumn.values()).indexOf(column);
  }
}
