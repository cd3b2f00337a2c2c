package dev.starloom.source.remote;

import dev.starloom.project.spec.Remote;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** A remote's clients for HTTP and for HTTPS, each made when it is first needed. */
final class HttpClients {
  private final @Nullable SSLContext ownTrust;
  private @Nullable HttpClient plain;
  private @Nullable HttpClient secure;

  HttpClients(Remote remote, Path folder) {
    String certificate = remote.certificate();
    ownTrust =
        certificate == null ? null : Certificates.trusting(folder.resolve(certificate), remote);
  }

  synchronized HttpClient of(URI uri) {
    HttpClient.Builder client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
    if ("http".equalsIgnoreCase(uri.getScheme())) {
      if (plain == null) {
        plain = client.sslContext(new NoTls()).sslParameters(new SSLParameters()).build();
      }
      return plain;
    }
    if (secure == null) {
      secure = (ownTrust == null ? client : client.sslContext(ownTrust)).build();
    }
    return secure;
  }

  /** Keeps a client from setting up Java's ciphers and authorities, which is slow. */
  private static final class NoTls extends SSLContext {
    NoTls() {
      super(null, null, "none");
    }
  }
}
