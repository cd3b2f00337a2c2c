package dev.starloom.source.format.xml;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.starloom.engine.ScratchDatabase;
import dev.starloom.project.spec.Source;
import dev.starloom.source.feed.FileColumns;
import dev.starloom.source.format.FileFormat;
import dev.starloom.source.format.FileSurvey;
import dev.starloom.source.format.TextFile;
import dev.starloom.source.format.nested.DocumentRawRows;
import dev.starloom.source.format.nested.PathSyntax;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.typing.RawRows;
import dev.starloom.source.typing.ReadContext;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** XML, with an element for each row. */
public final class XmlFormat implements FileFormat {
  @Override
  public Source.Format name() {
    return Source.Format.XML;
  }

  @Override
  public List<String> usualEndings() {
    return List.of("xml");
  }

  @Override
  public Set<String> ownSettings() {
    return Set.of("records", "not_records", "paths");
  }

  @Override
  public Map<String, String> faultsIn(Source source) {
    return PathSyntax.XML.faultsIn(source);
  }

  @Override
  public RawRows read(ReadContext context, List<SourceFile> files, FileColumns columns) {
    Charset stated = context.source().encoding() == null ? null : UTF_8;
    return new DocumentRawRows(context, new XmlDocuments(stated), files, columns);
  }

  @Override
  public List<FileSurvey> survey(SourceFile file, ScratchDatabase scratch) throws IOException {
    return new XmlDocuments(null).outline(new TextFile(file)).tables(file, PathSyntax.XML);
  }
}
