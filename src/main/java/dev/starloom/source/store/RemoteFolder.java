package dev.starloom.source.store;

import java.util.List;
import java.util.Optional;

/**
 * The files under a URL, by their paths below it.
 *
 * @param location the URL, which ends in a slash
 * @param query sent with each request, from its question mark on; may be empty
 */
public record RemoteFolder(FileStore remotes, String location, String query) implements FileStore {
  @Override
  public List<SourceFile> list(String pattern) {
    return remotes.list(location + pattern + query).stream()
        .map(
            file ->
                new SourceFile(
                    file.name().substring(location.length()),
                    file.size(),
                    file.modified(),
                    file.handle()))
        .toList();
  }

  @Override
  public Optional<String> missingFolderOf(String pattern) {
    return remotes.missingFolderOf(location + pattern + query);
  }

  /** Says nothing of the query, which may hold a signature. */
  @Override
  public String toString() {
    return location;
  }
}
