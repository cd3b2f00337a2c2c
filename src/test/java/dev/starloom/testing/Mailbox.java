package dev.starloom.testing;

import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.MimeMessage;
import java.io.ByteArrayInputStream;
import java.net.InetAddress;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import org.subethamail.smtp.server.SMTPServer;

/** An SMTP server on a free loopback port, without TLS, that keeps what it is sent. */
public final class Mailbox implements AutoCloseable {
  private final List<MimeMessage> messages = new CopyOnWriteArrayList<>();
  private final SMTPServer server =
      SMTPServer.port(0)
          .bindAddress(InetAddress.getLoopbackAddress())
          .hostName("localhost")
          .messageHandler((context, from, to, data) -> keep(data))
          .build();

  public Mailbox() {
    server.start();
  }

  private void keep(byte[] data) {
    try {
      messages.add(
          new MimeMessage(Session.getInstance(new Properties()), new ByteArrayInputStream(data)));
    } catch (MessagingException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The project's line for this server. */
  public String setting() {
    return "mail: {host: 127.0.0.1, port: "
        + server.getPortAllocated()
        + ", security: none, from: \"Starloom <dw@example.com>\"}\n";
  }

  public List<MimeMessage> messages() {
    return messages;
  }

  @Override
  public void close() {
    server.stop();
  }
}
