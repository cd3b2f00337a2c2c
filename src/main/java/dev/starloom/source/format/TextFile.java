package dev.starloom.source.format;

import dev.starloom.source.store.SourceFile;
import dev.starloom.source.text.CsvDialect;
import dev.starloom.source.text.CsvTokenizer;
import dev.starloom.source.typing.ReadContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/** A file of text, converted to UTF-8 if it has another encoding. */
public final class TextFile {
  static final CsvDialect WHOLE_LINES = new CsvDialect("\n", "", "");

  private final SourceFile file;
  private final Charset charset;
  private final @Nullable Path recoded;

  /** One that is taken as it is. */
  public TextFile(SourceFile file) {
    this.file = file;
    this.charset = StandardCharsets.UTF_8;
    this.recoded = null;
  }

  public TextFile(ReadContext context, SourceFile file) {
    this(context, file, context.source().encoding());
  }

  public TextFile(ReadContext context, SourceFile file, @Nullable String encoding) {

    this.file = file;
    charset = charsetOf(encoding);
    // A file with a column to mask is converted each time that it is read, and only tried here.
    recoded = isUtf8() || !context.masking().isNone() ? null : context.scratchFile(".csv");
    if (!isUtf8()) {
      try (Reader in = decoded();
          Writer out = recoded == null ? Writer.nullWriter() : Files.newBufferedWriter(recoded)) {
        in.transferTo(out);
      } catch (IOException e) {
        throw file.unreadable(e);
      }
    }
  }

  private boolean isUtf8() {
    return charset.equals(StandardCharsets.UTF_8);
  }

  private Reader decoded() throws IOException {
    return new InputStreamReader(file.open(), charset.newDecoder());
  }

  public static Charset charsetOf(@Nullable String encoding) {
    return encoding == null ? StandardCharsets.UTF_8 : Charset.forName(encoding);
  }

  public SourceFile file() {
    return file;
  }

  /** Why a cluster cannot read some of these files, if it cannot. */
  public static Optional<String> whyNotOnCluster(List<TextFile> files) {
    return files.stream()
        .filter(each -> !each.isUtf8())
        .findFirst()
        .map(each -> "the cluster reads only UTF-8");
  }

  public CsvTokenizer open(CsvDialect dialect) throws IOException {
    return new CsvTokenizer(file, openText(), dialect);
  }

  /** Each line that is not blank is one record. */
  public CsvTokenizer openLines() throws IOException {
    return open(WHOLE_LINES);
  }

  public InputStream openText() throws IOException {
    if (recoded != null) {
      return Files.newInputStream(recoded);
    }
    return isUtf8()
        ? file.open()
        : ReaderInputStream.builder().setReader(decoded()).setCharset(StandardCharsets.UTF_8).get();
  }
}
