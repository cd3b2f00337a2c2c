package dev.starloom.web;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Collections;
import javax.net.ssl.SSLEngine;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;

/** The server's own key and certificate. */
public final class Tls {
  public static final String PASSWORD = "STARLOOM_TLS_PASSWORD";

  private final SslContextFactory.Server factory = new SslContextFactory.Server();

  /** Reads a PKCS #12 file. */
  public Tls(Path file, String password) {
    try {
      KeyStore keys = KeyStore.getInstance(file.toFile(), password.toCharArray());
      boolean hasKey = false;
      for (String alias : Collections.list(keys.aliases())) {
        hasKey |= keys.isKeyEntry(alias);
      }
      if (!hasKey) {
        throw new IOException("it has no private key");
      }
      factory.setKeyStore(keys);
      factory.setKeyStorePassword(password);
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw Failure.of(
              ErrorCode.BAD_KEYSTORE,
              "Cannot use "
                  + file
                  + " as a PKCS #12 file with the password in "
                  + PASSWORD
                  + ": "
                  + e.getMessage())
          .causedBy(e);
    }
  }

  /** For a protocol other than HTTP, with the same certificate and ciphers. */
  public synchronized SSLEngine newEngine() {
    LifeCycle.start(factory);
    SSLEngine engine = factory.newSSLEngine();
    engine.setUseClientMode(false);
    return engine;
  }

  ServerConnector connector(
      org.eclipse.jetty.server.Server server, HttpConfiguration http, WebServer.Address address) {
    // AccessGuard checks hosts' names, with a clearer message.
    http.addCustomizer(new SecureRequestCustomizer(false));
    ServerConnector connector =
        new ServerConnector(server, factory, new HttpConnectionFactory(http));
    connector.setHost(address.host());
    connector.setPort(address.port());
    return connector;
  }
}
