package dev.starloom.source.format;

import dev.starloom.engine.ScratchDatabase;
import dev.starloom.project.spec.Source;
import dev.starloom.source.feed.FileColumns;
import dev.starloom.source.feed.FileMatch;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.typing.RawRows;
import dev.starloom.source.typing.ReadContext;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One kind of input file. To add one, implement this in a package of its own and name it in {@code
 * source.FileFormats}.
 */
public interface FileFormat {
  /** What a source's {@code format} calls it. */
  Source.Format name();

  /** The endings of its files' names, in lower case, for which {@code init} drafts a source. */
  List<String> usualEndings();

  /** Further endings that mean this format in a source that names such a file. */
  default List<String> otherEndings() {
    return List.of();
  }

  /** Those of the settings that only some formats have. */
  default Set<String> ownSettings() {
    return Set.of();
  }

  /** What is wrong with those in a source, by setting, in words that follow the source's name. */
  default Map<String, String> faultsIn(Source source) {
    return Map.of();
  }

  /**
   * Fails if a file shows, before it is read, that it is cut off. It may note what it sees in the
   * state.
   */
  default void requireComplete(ReadContext context, List<FileMatch> files) {}

  /** The files' cells, not yet typed. Each file's headings are recorded in {@code columns}. */
  RawRows read(ReadContext context, List<SourceFile> files, FileColumns columns);

  /** The tables in a file whose columns nobody has stated. */
  List<FileSurvey> survey(SourceFile file, ScratchDatabase scratch) throws IOException;
}
