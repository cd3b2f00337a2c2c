package dev.starloom.source.format.nested;

import dev.starloom.error.Failure;
import dev.starloom.project.spec.Source;
import dev.starloom.source.format.TextFile;
import dev.starloom.source.value.CellKind;
import dev.starloom.type.ColumnType;
import java.io.IOException;

/** Walks the documents of one format. */
public interface DocumentReader {
  PathSyntax syntax();

  /** Who wrote the cells that it gives for a column of a type. */
  CellKind cellKindOf(ColumnType type);

  /** Tells the collector what a file has at the places that it wants, until it has enough. */
  void read(TextFile file, RecordCollector records) throws IOException;

  /** Everything that a file has. */
  Outline outline(TextFile file) throws IOException;

  /** What to say of a column or a path that no record of a file has. */
  default String adviceOn(String missing, TextFile file, Source source) {
    try {
      return outline(file).adviceOn(missing, source.records(), syntax());
    } catch (IOException | Failure noOutline) {
      return "Check its columns and paths.";
    }
  }
}
