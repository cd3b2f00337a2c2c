package dev.starloom.source.remote;

import com.jcraft.jsch.ChannelSftp;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.Session;
import com.jcraft.jsch.SftpATTRS;
import com.jcraft.jsch.SftpException;
import com.jcraft.jsch.SftpProgressMonitor;
import dev.starloom.engine.Cancellation;
import dev.starloom.error.Failure;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.spec.Remote;
import dev.starloom.source.store.FetchedFile;
import dev.starloom.source.store.FilePattern;
import dev.starloom.source.store.FileStore;
import dev.starloom.type.Digest;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Files on an SFTP server. It uses one session with one channel, which any server allows. */
final class SftpServer implements FileServer {
  /** Deeper folders are taken for a link that leads in a circle. */
  private static final int DEEPEST = 32;

  private static final int MOST_ENTRIES = 1_000_000;

  /** Reads of 32 KB that may be under way at once, which keeps a long line busy. */
  private static final int READS_AHEAD = 64;

  private final Remote remote;
  private final SftpConnector connector;
  private final Cancellation cancellation;
  private volatile @Nullable Session session;
  private @Nullable ChannelSftp channel;

  /** Why the server cannot be reached, so that not every file waits for that or locks the login. */
  private @Nullable IOException unreachable;

  private interface Request<T> {
    T on(ChannelSftp sftp, StallGuard guard) throws SftpException, IOException;
  }

  SftpServer(Remote remote, RemoteUrl url, Path folder, Cancellation cancellation) {
    this.remote = remote;
    this.connector = new SftpConnector(remote, url, folder);
    this.cancellation = cancellation;
  }

  private synchronized <T> T ask(Request<T> request) throws IOException {
    if (unreachable != null) {
      throw unreachable;
    }
    try {
      return new Retries(remote.mostRetries(), cancellation).run(() -> askOnce(request));
    } catch (IOException e) {
      unreachable = channel == null ? e : null;
      throw e;
    }
  }

  private <T> T askOnce(Request<T> request) throws IOException {
    try (StallGuard guard = new StallGuard(remote.patience(), cancellation, this::close)) {
      try {
        return request.on(connected(guard), guard);
      } catch (SftpException | JSchException e) {
        if (e instanceof SftpException answer && isServersAnswer(answer)) {
          throw new IOException("the server says: " + answer.getMessage(), e);
        }
        close();
        channel = null;
        Optional<Failure> noRoom =
            e.getCause() instanceof IOException cause
                ? Failure.ofFullDisk(cause)
                : Optional.empty();
        if (noRoom.isPresent()) {
          throw noRoom.get();
        }
        throw guard.explain(Objects.requireNonNullElse(e.getCause(), e));
      }
    }
  }

  /** JSch reports a broken connection as a failure too. */
  private boolean isServersAnswer(SftpException fault) {
    return fault.getCause() == null && channel != null && channel.isConnected();
  }

  private ChannelSftp connected(StallGuard guard) throws IOException, JSchException, SftpException {
    if (channel == null || !channel.isConnected()) {
      close();
      channel = null;
      Session opened = connector.connect(each -> session = each);
      guard.noteProgress();
      ChannelSftp sftp = (ChannelSftp) opened.openChannel("sftp");
      sftp.setBulkRequests(READS_AHEAD);
      sftp.connect();
      channel = sftp;
    }
    return channel;
  }

  /** As in curl, {@code /~/} stands for the folder in which the login starts. */
  private static String pathOf(RemoteUrl url) {
    return url.path().replaceFirst("^/~/", "./");
  }

  /** JSch takes these characters for wildcards. */
  private static String literal(String path) {
    return path.replaceAll("[\\\\*?]", "\\\\$0");
  }

  private Optional<SftpATTRS> stat(String path) throws IOException {
    return ask((sftp, guard) -> stat(sftp, path));
  }

  private static Optional<SftpATTRS> stat(ChannelSftp sftp, String path) throws SftpException {
    try {
      return Optional.of(sftp.stat(literal(path)));
    } catch (SftpException e) {
      if (e.id == ChannelSftp.SSH_FX_NO_SUCH_FILE) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @Override
  public Optional<Entry> find(RemoteUrl file) throws IOException {
    String path = pathOf(file);
    return path.isEmpty()
        ? Optional.empty()
        : stat(path).filter(SftpServer::isFile).map(facts -> entryOf(file.origin(), path, facts));
  }

  /** Some servers state no kind for a plain file. */
  private static boolean isFile(SftpATTRS facts) {
    return facts.isReg() || (facts.getPermissions() >> 12) == 0;
  }

  @Override
  public boolean hasFolder(RemoteUrl folder) throws IOException {
    return stat(pathOf(folder)).filter(SftpATTRS::isDir).isPresent();
  }

  @Override
  public void walk(RemoteUrl folder, FilePattern pattern, BiConsumer<String, Entry> found)
      throws IOException {
    if (hasFolder(folder)) {
      walk(folder, "", pattern, found);
    }
  }

  private void walk(
      RemoteUrl folder, String below, FilePattern pattern, BiConsumer<String, Entry> found)
      throws IOException {
    int depth = below.split("/", -1).length;
    if (depth > DEEPEST) {
      throw new IOException(
          "its folders are over " + DEEPEST + " deep, or a link leads in a circle");
    }
    for (Map.Entry<String, SftpATTRS> entry : entriesIn(pathOf(folder) + below).entrySet()) {
      String name = below + entry.getKey();
      String path = pathOf(folder) + name;
      SftpATTRS facts = entry.getValue().isLink() ? stat(path).orElse(null) : entry.getValue();
      if (facts != null && isFile(facts)) {
        found.accept(name, entryOf(folder.origin(), path, facts));
      } else if (facts != null && facts.isDir() && depth < pattern.depth()) {
        walk(folder, name + "/", pattern, found);
      }
    }
  }

  private Map<String, SftpATTRS> entriesIn(String folder) throws IOException {
    Map<String, SftpATTRS> all =
        ask(
            (sftp, guard) -> {
              Map<String, SftpATTRS> entries = new LinkedHashMap<>();
              sftp.ls(
                  literal(folder),
                  entry -> {
                    guard.noteProgress();
                    if (!FilePattern.isHidden(entry.getFilename())) {
                      entries.put(entry.getFilename(), entry.getAttrs());
                    }
                    return entries.size() > MOST_ENTRIES
                        ? ChannelSftp.LsEntrySelector.BREAK
                        : ChannelSftp.LsEntrySelector.CONTINUE;
                  });
              return entries;
            });
    if (all.size() > MOST_ENTRIES) {
      throw new IOException(folder + " has over 1,000,000 entries");
    }
    return all;
  }

  private Entry entryOf(String origin, String path, SftpATTRS facts) {
    Instant modified = Instant.ofEpochSecond(Integer.toUnsignedLong(facts.getMTime()));
    boolean isSettled = FileTimes.isSafelyPast(modified, Instant.now());
    return new Entry(
        facts.getSize(),
        HttpFiles.nanosOf(modified),
        isSettled
            ? FileStore.WEAK + Digest.of(origin + path + " " + facts.getSize() + " " + modified)
            : "",
        target ->
            download(
                origin + (path.startsWith("./") ? "/~" + path.substring(1) : path),
                path,
                facts,
                target));
  }

  private void download(String name, String path, SftpATTRS listed, FetchedFile target)
      throws IOException {
    Optional<SftpATTRS> after =
        ask(
            (sftp, guard) -> {
              try (OutputStream out = new BufferedOutputStream(target.write(), 1 << 18)) {
                sftp.get(literal(path), out, new SizeWatch(guard, listed.getSize()));
              } catch (SftpException e) {
                if (e.id != ChannelSftp.SSH_FX_NO_SUCH_FILE) {
                  throw e;
                }
                throw RemoteFileStore.changedMeanwhile(name).causedBy(e);
              }
              return stat(sftp, path);
            });
    // Some servers take a file away once it has been fetched.
    if (after
        .filter(now -> now.getSize() != listed.getSize() || now.getMTime() != listed.getMTime())
        .isPresent()) {
      throw RemoteFileStore.changedMeanwhile(name);
    }
  }

  /** Ends a download that grows past its listed size. */
  private static final class SizeWatch implements SftpProgressMonitor {
    private final StallGuard guard;
    private long left;

    SizeWatch(StallGuard guard, long size) {
      this.guard = guard;
      this.left = size;
    }

    @Override
    public void init(int operation, String source, String destination, long size) {}

    @Override
    public boolean count(long bytes) {
      guard.noteProgress();
      left -= bytes;
      return left >= 0;
    }

    @Override
    public void end() {}
  }

  @Override
  public int concurrency() {
    return 1;
  }

  @Override
  public void close() {
    Session open = session;
    if (open != null) {
      open.disconnect();
    }
  }
}
