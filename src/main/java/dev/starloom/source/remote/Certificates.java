package dev.starloom.source.remote;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.spec.Remote;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Which TLS certificates a remote's server may have. */
final class Certificates {
  private Certificates() {}

  /** Trusts those in a PEM file, and whatever they have signed. */
  static SSLContext trusting(Path file, Remote remote) {
    try (InputStream in = Files.newInputStream(file)) {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        store.setCertificateEntry("trusted" + store.size(), each);
      }
      if (store.size() == 0) {
        throw new CertificateException("empty");
      }
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (IOException | GeneralSecurityException e) {
      throw Failure.of(
              ErrorCode.BAD_SETTING,
              "Remote %s has the certificate %s, but %s."
                  .formatted(
                      remote.name(),
                      file,
                      e instanceof NoSuchFileException
                          ? "there is no such file"
                          : "that is no readable PEM file of certificates"))
          .causedBy(e);
    }
  }

  /** Fails if what ended a request is that the server's certificate was refused. */
  static void requireNotRefused(Throwable fault, URI uri) {
    boolean isRefused = false;
    Throwable deepest = fault;
    for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
      isRefused |= cause instanceof CertificateException;
      deepest = cause;
    }
    if (isRefused) {
      throw Failure.of(
              ErrorCode.UNTRUSTED_SERVER,
              "The certificate of %s is not trusted: %s. If your own authority signed it, name that one's PEM file as certificate under remotes."
                  .formatted(RemoteUrl.of(uri.toString()).origin(), Retries.describe(deepest)))
          .causedBy(fault);
    }
  }
}
