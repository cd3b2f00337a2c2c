package dev.starloom.source.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.jcraft.jsch.HostKey;
import com.jcraft.jsch.HostKeyRepository;
import com.jcraft.jsch.JSch;
import com.jcraft.jsch.JSchAlgoNegoFailException;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.JSchHostKeyException;
import com.jcraft.jsch.KeyPair;
import com.jcraft.jsch.Session;
import com.jcraft.jsch.UserInfo;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.spec.Remote;
import java.io.IOException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens SSH sessions. It logs in only to a server whose host key is known. */
record SftpConnector(Remote remote, RemoteUrl url, Path folder) {
  private static final String HOST_KEY_KINDS = "server_host_key";

  /** {@code beforeConnecting} gets each session while it can still be aborted. */
  Session connect(Consumer<Session> beforeConnecting) throws IOException {
    List<String> kinds = new ArrayList<>(List.of(JSch.getConfig(HOST_KEY_KINDS).split(",", -1)));
    List<String> offered = new ArrayList<>();
    while (true) {
      Session session = newSession(kinds);
      beforeConnecting.accept(session);
      try {
        session.connect((int) Math.min(Integer.MAX_VALUE, remote.patience().toMillis()));
        // From here on a StallGuard times each request, and an idle session may stay.
        session.setTimeout(0);
        return session;
      } catch (JSchHostKeyException e) {
        HostKey key = session.getHostKey();
        if (key == null) {
          throw untrusted(offered).causedBy(e);
        }
        offered.add(key.getType() + " " + fingerprintOf(Base64.getDecoder().decode(key.getKey())));
        // A server has a key of each kind, and the fingerprint may be that of another.
        String kind = key.getType().equals("ssh-rsa") ? "rsa" : key.getType();
        if (remote.hostKey().isEmpty()
            || !kinds.removeIf(each -> each.contains(kind))
            || kinds.isEmpty()) {
          throw untrusted(offered).causedBy(e);
        }
      } catch (JSchAlgoNegoFailException e) {
        if (!offered.isEmpty()) {
          throw untrusted(offered).causedBy(e);
        }
        throw new IOException("the server has only SSH algorithms that are out of date", e);
      } catch (JSchException e) {
        if (String.valueOf(e.getMessage()).matches("(?is)(user)?auth .*|.*authentication fail.*")) {
          throw new IOException("the server refused the login of " + user(), e);
        }
        throw new Retries.PassingFault(Objects.requireNonNullElse(e.getCause(), e));
      }
    }
  }

  private String user() {
    return url.user().isEmpty() ? Objects.requireNonNullElse(remote.user(), "") : url.user();
  }

  private Session newSession(List<String> hostKeyKinds) throws IOException {
    JSch ssh = new JSch();
    try {
      if (remote.hostKey().isEmpty()) {
        ssh.setKnownHosts(knownHosts().toString());
      } else {
        ssh.setHostKeyRepository(new PinnedKeys(remote.hostKey()));
      }
      addPrivateKey(ssh);
      Session session = ssh.getSession(user(), url.host().replaceAll("[\\[\\]]", ""), url.port());
      session.setConfig("StrictHostKeyChecking", "yes");
      session.setConfig(HOST_KEY_KINDS, String.join(",", hostKeyKinds));
      session.setConfig("PreferredAuthentications", "publickey,password,keyboard-interactive");
      session.setDaemonThread(true);
      if (remote.password() != null) {
        session.setPassword(remote.password().getBytes(UTF_8));
      }
      return session;
    } catch (JSchException e) {
      throw new IOException("cannot read " + knownHosts(), e);
    }
  }

  private void addPrivateKey(JSch ssh) throws IOException {
    String text = remote.privateKey();
    if (text == null) {
      return;
    }
    String key = text.strip() + "\n";
    byte[] passphrase = Objects.requireNonNullElse(remote.passphrase(), "").getBytes(UTF_8);
    try {
      KeyPair pair = KeyPair.load(ssh, key.getBytes(UTF_8), null);
      if (pair.isEncrypted() && (passphrase.length == 0 || !pair.decrypt(passphrase.clone()))) {
        throw new IOException("the private_key of " + remote + " needs its right passphrase");
      }
      ssh.addIdentity(remote.name(), key.getBytes(UTF_8), null, passphrase);
    } catch (JSchException e) {
      throw new IOException(
          "the private_key of " + remote + " is damaged or of an unknown kind", e);
    }
  }

  private Path knownHosts() {
    String stated = Objects.requireNonNullElse(remote.knownHosts(), "~/.ssh/known_hosts");
    return stated.startsWith("~/")
        ? Path.of(System.getProperty("user.home"), stated.substring(2))
        : folder.resolve(stated);
  }

  private Failure untrusted(List<String> offered) {
    return Failure.of(
        ErrorCode.UNTRUSTED_SERVER,
        "%s has the host key %s, which is not %s. Nothing was sent to it. Ask the server's owner for its fingerprint, and state that as host_key of %s."
            .formatted(
                url.origin(),
                String.join(" or ", offered),
                remote.hostKey().isEmpty()
                    ? "its key in " + knownHosts()
                    : "the host_key that is stated",
                remote.name()));
  }

  private static String fingerprintOf(byte[] key) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(key);
      return "SHA256:" + Base64.getEncoder().withoutPadding().encodeToString(digest);
    } catch (NoSuchAlgorithmException e) {
      throw new LinkageError("Every Java has SHA-256", e);
    }
  }

  /** Knows a server by its key's fingerprint, and learns nothing. */
  private record PinnedKeys(List<String> fingerprints) implements HostKeyRepository {
    @Override
    public int check(String host, byte[] key) {
      String found = fingerprintOf(key);
      return fingerprints.contains(found) || fingerprints.contains(found + "=") ? OK : NOT_INCLUDED;
    }

    @Override
    public void add(HostKey key, UserInfo user) {}

    @Override
    public void remove(String host, String type) {}

    @Override
    public void remove(String host, String type, byte[] key) {}

    @Override
    public String getKnownHostsRepositoryID() {
      return "host_key";
    }

    @Override
    public HostKey[] getHostKey() {
      return new HostKey[0];
    }

    @Override
    public HostKey[] getHostKey(@Nullable String host, @Nullable String type) {
      return getHostKey();
    }
  }
}
