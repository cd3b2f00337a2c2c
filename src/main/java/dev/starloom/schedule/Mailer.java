package dev.starloom.schedule;

import dev.starloom.project.Failure;
import dev.starloom.project.MailServer;
import dev.starloom.project.MailServer.Security;
import dev.starloom.project.Project;
import dev.starloom.project.Secrets;
import jakarta.activation.DataHandler;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeBodyPart;
import jakarta.mail.internet.MimeMessage;
import jakarta.mail.internet.MimeMultipart;
import jakarta.mail.util.ByteArrayDataSource;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Sends mail through a project's SMTP server. */
public final class Mailer {
  private static final String PATIENCE_MILLIS = "20000";
  private static final String UTF_8 = "UTF-8";

  private final MailServer server;
  private final Secrets secrets;

  /** A message in plain text. */
  public record Letter(
      List<String> to, String subject, String text, List<Attachment> attachments) {}

  /** A file to send along; its type is such as {@code application/pdf}. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Attachment(String fileName, String type, byte[] content) {}

  private Mailer(MailServer server, Secrets secrets) {
    this.server = server;
    this.secrets = secrets;
  }

  public static Mailer of(Project project) {
    MailServer server = project.definition().mail();
    if (server == null) {
      throw Failure.ofProject(
          "NO_MAIL_SERVER", "To send mail, the project needs `mail: {host: ..., from: ...}`.");
    }
    return new Mailer(server, project.secrets());
  }

  public void send(Letter letter) {
    try {
      MimeMessage message = new MimeMessage(Session.getInstance(settings()));
      message.setFrom(addressOf(server.from()));
      for (String address : letter.to()) {
        message.addRecipient(Message.RecipientType.TO, addressOf(address));
      }
      message.setSubject(Journal.oneLine(letter.subject()), UTF_8);
      message.setHeader("Auto-Submitted", "auto-generated");
      if (letter.attachments().isEmpty()) {
        message.setText(letter.text(), UTF_8);
      } else {
        message.setContent(partsOf(letter));
      }
      if (server.user() == null) {
        Transport.send(message);
      } else {
        Transport.send(message, server.user(), server.password());
      }
    } catch (MessagingException | IOException e) {
      throw Failure.ofWork(
              "MAIL_FAILED",
              secrets.hide("Cannot send mail through " + server.host() + ": " + e.getMessage()))
          .causedBy(e);
    }
  }

  private static InternetAddress addressOf(String text) throws MessagingException, IOException {
    InternetAddress address = new InternetAddress(Journal.oneLine(text), true);
    address.setPersonal(address.getPersonal(), UTF_8);
    return address;
  }

  private static MimeMultipart partsOf(Letter letter) throws MessagingException {
    MimeBodyPart text = new MimeBodyPart();
    text.setText(letter.text(), UTF_8);
    MimeMultipart parts = new MimeMultipart(text);
    for (Attachment attachment : letter.attachments()) {
      MimeBodyPart part = new MimeBodyPart();
      part.setDataHandler(
          new DataHandler(new ByteArrayDataSource(attachment.content(), attachment.type())));
      part.setFileName(Journal.oneLine(attachment.fileName()));
      parts.addBodyPart(part);
    }
    return parts;
  }

  private Properties settings() {
    Security security = Objects.requireNonNullElse(server.security(), Security.STARTTLS);
    int usualPort =
        switch (security) {
          case STARTTLS -> 587;
          case TLS -> 465;
          case NONE -> 25;
        };
    Properties settings = new Properties();
    BiConsumer<String, Object> set =
        (name, value) -> settings.setProperty("mail.smtp." + name, value.toString());
    set.accept("host", server.host());
    set.accept("port", Objects.requireNonNullElse(server.port(), usualPort));
    set.accept("starttls.enable", security == Security.STARTTLS);
    set.accept("starttls.required", security == Security.STARTTLS);
    set.accept("ssl.enable", security == Security.TLS);
    set.accept("ssl.checkserveridentity", true);
    // One mistyped address must not keep an alert from the others.
    set.accept("sendpartial", true);
    Stream.of("connectiontimeout", "timeout", "writetimeout")
        .forEach(name -> set.accept(name, PATIENCE_MILLIS));
    return settings;
  }
}
