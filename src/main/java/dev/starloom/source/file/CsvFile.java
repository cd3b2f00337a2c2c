package dev.starloom.source.file;

import dev.starloom.source.typing.Job;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A file of CSV or JSON Lines, as UTF-8. */
final class CsvFile {
  private final Job job;
  private final SourceFile file;
  private final @Nullable Path recoded;

  CsvFile(Job job, SourceFile file) {
    this(job, file, job.source().encoding());
  }

  CsvFile(Job job, SourceFile file, @Nullable String encoding) {
    this.job = job;
    this.file = file;
    Charset charset = encoding == null ? StandardCharsets.UTF_8 : Charset.forName(encoding);
    recoded = charset.equals(StandardCharsets.UTF_8) ? null : job.scratchFile(".csv");
    if (recoded != null) {
      try (Reader in = new InputStreamReader(file.open(), charset.newDecoder());
          Writer out = Files.newBufferedWriter(recoded)) {
        in.transferTo(out);
      } catch (IOException e) {
        throw file.unreadable(e);
      }
    }
  }

  SourceFile file() {
    return file;
  }

  boolean isRecoded() {
    return recoded != null;
  }

  /** The text as a file that is neither packed nor in another encoding. */
  Path plain() throws IOException {
    return recoded == null ? file.unpacked(job.workbench()) : recoded;
  }

  CsvRecords open(CsvDialect dialect) throws IOException {
    return new CsvRecords(file, openText(), dialect);
  }

  InputStream openText() throws IOException {
    return recoded == null ? file.open() : Files.newInputStream(recoded);
  }
}
