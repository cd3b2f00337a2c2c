package dev.starloom.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/** A new folder on the test JVM's private OpenSSH server, which starts on first use. */
public record SshServer(String url, Path folder) {
  private static final AtomicInteger FOLDERS = new AtomicInteger();

  /** Apart, so that a skipped test starts nothing. */
  private static final class Started {
    static final String URL = ServerScript.serve("scripts/sftp");
  }

  public static SshServer newFolder() {
    QuickTier.skipTestThatNeeds("OpenSSH");
    String url = Started.URL + "/test" + FOLDERS.incrementAndGet();
    try {
      return new SshServer(url, Files.createDirectory(Path.of(URI.create(url).getPath())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The user, host and port. */
  public String origin() {
    return "sftp://" + URI.create(url).getAuthority();
  }

  /** One of {@code id}, {@code host_ed25519} and {@code host_ecdsa}, or their {@code .pub}. */
  public Path key(String name) {
    return folder.getParent().resolveSibling(name);
  }

  /** As OpenSSH itself prints it. */
  public String fingerprintOf(String key) {
    try {
      Process keygen =
          new ProcessBuilder("ssh-keygen", "-lf", key(key + ".pub").toString()).start();
      return new String(keygen.getInputStream().readAllBytes(), StandardCharsets.UTF_8)
          .split(" ", -1)[1];
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The settings of a remote for it, without braces, and without the host's key. */
  public String login() {
    return "url: '%s', private_key: '${file:%s}'".formatted(origin(), key("id"));
  }

  public String remote() {
    return login() + ", host_key: '" + fingerprintOf("host_ed25519") + "'";
  }
}
