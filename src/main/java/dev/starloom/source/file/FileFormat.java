package dev.starloom.source.file;

import dev.starloom.source.typing.Input;
import dev.starloom.source.typing.Job;
import java.util.List;

/** The kinds of file, by the ending of their names. */
public enum FileFormat {
  CSV;

  public static FileFormat of(SourceFile file) {
    return CSV;
  }

  /** The cells of files, which must all be of one kind. */
  public static Input open(Job job, List<SourceFile> files) {
    return new CsvInput(job, files);
  }
}
