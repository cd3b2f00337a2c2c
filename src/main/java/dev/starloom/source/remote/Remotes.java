package dev.starloom.source.remote;

import dev.starloom.engine.Cancellation;
import dev.starloom.engine.ScratchDatabase;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.spec.Remote;
import dev.starloom.source.store.FetchedFile;
import dev.starloom.source.store.FileStore;
import dev.starloom.source.store.LocalFileStore;
import dev.starloom.source.store.SourceFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One command's connections to other machines, each made when it is first needed. As a store, it
 * has the files of every URL, and those of a folder for any other name. Safe for several threads.
 */
public final class Remotes implements FileStore, AutoCloseable {
  private final Path folder;
  private final FileStore local;
  private final Function<RemoteUrl, Optional<Remote>> settings;
  private final ScratchDatabase scratch;
  private final Supplier<FetchedFile> newFile;
  private final Map<String, WebClient> clients = new HashMap<>();
  private final Map<List<String>, RemoteFileStore> stores = new HashMap<>();

  /**
   * Connects to nothing yet.
   *
   * @param folder what local names, certificates and known hosts are relative to
   * @param scratch takes the fetched files
   */
  public Remotes(
      Path folder,
      Function<RemoteUrl, Optional<Remote>> settings,
      ScratchDatabase scratch,
      FetchedFile.Storage storage) {
    this.newFile = () -> new FetchedFile(scratch, storage);
    this.folder = folder;
    this.local = new LocalFileStore(folder);
    this.settings = settings;
    this.scratch = scratch;
  }

  @Override
  public List<SourceFile> list(String pattern) {
    return RemoteUrl.isUrl(pattern) ? storeOf(pattern).list(pattern) : local.list(pattern);
  }

  @Override
  public Optional<String> missingFolderOf(String pattern) {
    return RemoteUrl.isUrl(pattern)
        ? storeOf(pattern).missingFolderOf(pattern)
        : local.missingFolderOf(pattern);
  }

  @Override
  public String location() {
    return local.location();
  }

  /** The client for an HTTP URL. Sources of one remote share it, and so its OAuth token. */
  public synchronized WebClient clientOf(RemoteUrl url) {
    Remote remote = remoteOf(url);
    return clients.computeIfAbsent(
        remote.name(), name -> WebClient.withLogin(remote, folder, cancellation()));
  }

  private synchronized RemoteFileStore storeOf(String pattern) {
    RemoteUrl url = RemoteUrl.of(pattern);
    Remote remote = remoteOf(url);
    return stores.computeIfAbsent(
        List.of(remote.name(), url.user()),
        key -> new RemoteFileStore(remote, serverOf(url, remote), scratch, newFile));
  }

  private FileServer serverOf(RemoteUrl url, Remote remote) {
    if (url.isS3()) {
      return new S3Bucket(remote, folder, cancellation());
    }
    return url.isSftp()
        ? new SftpServer(remote, url, folder, cancellation())
        : new HttpFiles(remote, clientOf(url), newFile);
  }

  private Remote remoteOf(RemoteUrl url) {
    return settings.apply(url).orElseGet(() -> Remote.withoutLogin(url));
  }

  private Cancellation cancellation() {
    return scratch.context().cancellation();
  }

  @Override
  public synchronized void close() {
    stores.values().forEach(RemoteFileStore::close);
  }
}
