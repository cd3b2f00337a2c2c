package dev.starloom.source;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.project.spec.Source;
import dev.starloom.source.store.FileStore;
import dev.starloom.source.store.SourceFile;
import java.util.List;
import java.util.Optional;

/** A masked source's files. It refuses one whose clear text would have to be copied to be read. */
record MaskedFiles(Source source, FileStore store) implements FileStore {
  @Override
  public List<SourceFile> list(String pattern) {
    List<SourceFile> files = store.list(pattern);
    for (SourceFile file : files) {
      if (FileFormats.needsLocalFile(source, file)
          && (file.handle().isRemote() || file.isInArchive() || file.isGzipped())) {
        throw Failure.of(
            ErrorCode.BAD_SETTING,
            "%s reads rows that have a mask, but %s could be read only from a copy with its clear text. Read it unpacked from a local or mounted folder, or export it as CSV or JSON."
                .formatted(source.name(), file.name()));
      }
    }
    return files;
  }

  @Override
  public Optional<String> missingFolderOf(String pattern) {
    return store.missingFolderOf(pattern);
  }

  @Override
  public String location() {
    return store.location();
  }
}
