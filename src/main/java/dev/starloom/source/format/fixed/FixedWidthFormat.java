package dev.starloom.source.format.fixed;

import dev.starloom.engine.ScratchDatabase;
import dev.starloom.project.spec.Source;
import dev.starloom.source.feed.FileColumns;
import dev.starloom.source.feed.FileMatch;
import dev.starloom.source.format.FileFormat;
import dev.starloom.source.format.FileSurvey;
import dev.starloom.source.format.FinalLineEndCheck;
import dev.starloom.source.format.LineRawRows;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.typing.RawRows;
import dev.starloom.source.typing.ReadContext;
import dev.starloom.source.value.CellKind;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Lines whose columns are at stated positions. */
public final class FixedWidthFormat implements FileFormat {
  @Override
  public Source.Format name() {
    return Source.Format.FIXED;
  }

  @Override
  public List<String> usualEndings() {
    return List.of();
  }

  @Override
  public Set<String> ownSettings() {
    return Set.of("positions", "trust_positions");
  }

  @Override
  public Map<String, String> faultsIn(Source source) {
    if (source.positions().isEmpty()) {
      return Map.of("format", "needs positions, such as {account: 1-6, amount: 7-15}.");
    }
    return source.positions().entrySet().stream()
        .filter(column -> CharacterRange.parse(column.getValue()).isEmpty())
        .findFirst()
        .map(
            column ->
                Map.of(
                    "positions",
                    "has %s at %s, but needs its first and last character, counted from 1, such as 7-15."
                        .formatted(column.getKey(), column.getValue())))
        .orElse(Map.of());
  }

  @Override
  public void requireComplete(ReadContext context, List<FileMatch> files) {
    new FinalLineEndCheck(context.source(), context.state()).check(files);
  }

  @Override
  public RawRows read(ReadContext context, List<SourceFile> files, FileColumns columns) {
    return new LineRawRows(
        context,
        files,
        columns,
        type -> CellKind.WRITTEN,
        file -> new FixedLayoutDetector(context, columns, file).detect()) {
      @Override
      public boolean prefersDecimalPoint() {
        return false;
      }

      @Override
      public Optional<String> whyNotOnCluster() {
        return Optional.of("it does not read fixed-width files");
      }
    };
  }

  @Override
  public List<FileSurvey> survey(SourceFile file, ScratchDatabase scratch) throws IOException {
    throw new IOException("a fixed-width file does not say where its columns are.");
  }
}
