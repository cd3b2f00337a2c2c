package dev.starloom.source.remote;

import dev.starloom.engine.ScratchDatabase;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.spec.Remote;
import dev.starloom.source.store.FetchedFile;
import dev.starloom.source.store.FilePattern;
import dev.starloom.source.store.FileStore;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.store.TableFolders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The files of one remote. Each is fetched at most once, to the scratch folder, and only when a
 * reader wants its bytes.
 */
final class RemoteFileStore implements AutoCloseable {
  private static final int MOST_FILES = 200_000;

  private final Remote remote;
  private final FileServer server;
  private final ScratchDatabase scratch;
  private final Supplier<FetchedFile> newFile;
  private final ExecutorService downloads;

  /** So that sources which read one file, such as a workbook's sheets, share its copy. */
  private final Map<RemoteUrl, Optional<RemoteFile>> named = new ConcurrentHashMap<>();

  private final Map<List<Object>, RemoteFile> listed = new ConcurrentHashMap<>();

  RemoteFileStore(
      Remote remote, FileServer server, ScratchDatabase scratch, Supplier<FetchedFile> newFile) {
    this.newFile = newFile;
    this.remote = remote;
    this.server = server;
    this.scratch = scratch;
    this.downloads = Executors.newFixedThreadPool(server.concurrency());
  }

  /** See {@link FileStore#list}. */
  List<SourceFile> list(String pattern) {
    RemoteUrl url = RemoteUrl.of(pattern);
    String name = RemoteUrl.withoutQuery(pattern);
    boolean mayBeName = !name.contains("*") && !name.contains("?");
    Optional<RemoteFile> single =
        mayBeName ? named.computeIfAbsent(url, unused -> find(name, url)) : Optional.empty();
    if (single.isPresent() || !FilePattern.hasWildcard(name)) {
      return single.map(RemoteFile::asSourceFile).stream().toList();
    }
    FilePattern glob = new FilePattern(name);
    Map<String, SourceFile> files = new TreeMap<>();
    try {
      server.walk(
          folderOf(glob),
          glob,
          (below, entry) -> {
            if (glob.takes(below)) {
              files.put(below, fileOf(glob.folderName() + below, url, entry).asSourceFile());
            }
            if (files.size() > MOST_FILES) {
              throw Failure.of(
                  ErrorCode.PAST_LIMIT,
                  name + " matches over 200,000 files. Narrow it, or move loaded files away.");
            }
          });
    } catch (IOException e) {
      throw failure("list", name, e);
    }
    // Each look is a request, so one folder stands for all that differ only in digits, as by date.
    Map<String, String> samples = new TreeMap<>();
    files.values().forEach(file -> samples.putIfAbsent(shapeOf(file), file.name()));
    TableFolders.requireNoneHolds(samples.values(), this::namesIn);
    return List.copyOf(files.values());
  }

  private List<String> namesIn(String folder) {
    List<String> names = new ArrayList<>();
    try {
      server.walk(RemoteUrl.of(folder), new FilePattern("*"), (name, entry) -> names.add(name));
    } catch (IOException forbidden) {
      // A login may be allowed to list only the source's own folder.
    }
    return names;
  }

  /** A file's folder without its digits, and its ending. */
  private static String shapeOf(SourceFile file) {
    String folder = file.name().substring(0, file.name().lastIndexOf('/') + 1);
    return folder.replaceAll("\\d", "") + file.extension();
  }

  private Optional<RemoteFile> find(String name, RemoteUrl url) {
    try {
      return server.find(url).map(entry -> fileOf(name, url, entry));
    } catch (IOException e) {
      throw failure("read", name, e);
    }
  }

  private RemoteFile fileOf(String name, RemoteUrl url, FileServer.Entry entry) {
    return listed.computeIfAbsent(
        List.of(name, url.query(), entry.size(), entry.modified(), entry.version()),
        unused -> new RemoteFile(name, entry));
  }

  /** See {@link FileStore#missingFolderOf}. */
  Optional<String> missingFolderOf(String pattern) {
    FilePattern glob = new FilePattern(pattern);
    try {
      return server.hasFolder(folderOf(glob)) ? Optional.empty() : Optional.of(glob.folderName());
    } catch (IOException e) {
      throw failure("list", glob.folderName(), e);
    }
  }

  private static RemoteUrl folderOf(FilePattern glob) {
    return RemoteUrl.of(glob.folderName());
  }

  private static Failure failure(String verb, String name, IOException cause) {
    return Failure.ofFullDisk(cause)
        .orElseGet(
            () ->
                Failure.of(
                        ErrorCode.REMOTE_FAILED,
                        "Cannot " + verb + " " + name + ": " + Retries.describe(cause) + ".")
                    .causedBy(cause));
  }

  static Failure changedMeanwhile(Object name) {
    return Failure.of(
        ErrorCode.FILE_IN_MOTION,
        name + " changed while it was being read. Run again once it is complete.");
  }

  static Failure tooLarge(Object name, Remote remote) {
    return Failure.of(
        ErrorCode.PAST_LIMIT,
        "%s is larger than %s. If that is right, raise max_size under remotes."
            .formatted(name, remote.largestFile()));
  }

  @Override
  public void close() {
    downloads.shutdownNow();
    server.close();
    try {
      // The scratch folder is deleted next.
      downloads.awaitTermination(5, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private final class RemoteFile implements FileStore.Handle {
    private final String name;
    private final FileServer.Entry entry;
    private @Nullable Future<FetchedFile> copy;

    RemoteFile(String name, FileServer.Entry entry) {
      this.name = name;
      this.entry = entry;
    }

    SourceFile asSourceFile() {
      return new SourceFile(name, entry.size(), entry.modified(), this);
    }

    @Override
    public InputStream open(long offset) throws IOException {
      return fetched().open(offset);
    }

    @Override
    public String version() {
      Boolean recheck = remote.recheck();
      String version = entry.version();
      if (recheck == null) {
        return version;
      }
      return recheck
          ? ""
          : version.substring(FileStore.isWeak(version) ? FileStore.WEAK.length() : 0);
    }

    /** The download has checked that, and the copy does not change. */
    @Override
    public boolean isAsListed() {
      return true;
    }

    @Override
    public boolean isRemote() {
      return true;
    }

    @Override
    public boolean isObject() {
      return server instanceof S3Bucket;
    }

    @Override
    public void prefetch() {
      Future<FetchedFile> unused = started();
    }

    private synchronized Future<FetchedFile> started() {
      if (copy == null) {
        copy = downloads.submit(this::download);
      }
      return copy;
    }

    private FetchedFile download() throws IOException {
      if (entry.size() > remote.largestFile().bytes()) {
        throw tooLarge(name, remote);
      }
      FetchedFile target = newFile.get();
      if (entry.size() > scratch.scratch().toFile().getUsableSpace()) {
        throw Failure.of(
            ErrorCode.DISK_FULL,
            "There is no room for %s (%d bytes) in %s. Free some space, and try again."
                .formatted(name, entry.size(), scratch.scratch()));
      }
      entry.download().to(target);
      if (target.size() != entry.size()) {
        throw changedMeanwhile(name);
      }
      return target;
    }

    @Override
    public Path localPath() {
      return fetched().localPath();
    }

    private FetchedFile fetched() {
      try {
        return started().get();
      } catch (ExecutionException e) {
        throw e.getCause() instanceof IOException fault
            ? failure("read", name, fault)
            : Failure.of(e.getCause() == null ? e : e.getCause());
      } catch (InterruptedException e) {
        throw Retries.interrupted(e);
      }
    }
  }
}
