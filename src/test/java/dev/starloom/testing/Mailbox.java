package dev.starloom.testing;

import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.subethamail.smtp.MessageHandler;
import org.subethamail.smtp.RejectException;
import org.subethamail.smtp.server.SMTPServer;

/** An SMTP server on a free loopback port. It keeps what it is sent, and knows no "gone@". */
public final class Mailbox implements AutoCloseable {
  private final List<MimeMessage> messages = new CopyOnWriteArrayList<>();
  private final List<String> recipients = new CopyOnWriteArrayList<>();
  private final SMTPServer server;

  /** Without TLS or a login. */
  public Mailbox() {
    this(UnaryOperator.identity());
  }

  public Mailbox(UnaryOperator<SMTPServer.Builder> settings) {
    server =
        settings
            .apply(
                SMTPServer.port(0)
                    .bindAddress(InetAddress.getLoopbackAddress())
                    .hostName("localhost")
                    .messageHandlerFactory(context -> new Delivery()))
            .build();
    server.start();
  }

  private final class Delivery implements MessageHandler {
    private final List<String> accepted = new ArrayList<>();

    @Override
    public void from(String sender) {}

    @Override
    public void recipient(String address) throws RejectException {
      if (address.startsWith("gone@")) {
        throw new RejectException(550, "No such mailbox");
      }
      accepted.add(address);
    }

    @Override
    public @Nullable String data(InputStream data) throws IOException {
      try {
        messages.add(new MimeMessage(Session.getInstance(new Properties()), data));
      } catch (MessagingException e) {
        throw new IOException(e);
      }
      recipients.addAll(accepted);
      return null;
    }

    @Override
    public void done() {}
  }

  /** Each address, once for each message that it got. */
  public List<String> recipients() {
    return recipients;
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
