package dev.starloom.pgwire;

import static java.util.Objects.requireNonNull;

import dev.starloom.access.Login;
import dev.starloom.access.Logins;
import dev.starloom.access.User;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.pgwire.protocol.BackendWriter;
import dev.starloom.pgwire.protocol.FrontendMessage;
import dev.starloom.pgwire.protocol.FrontendMessage.Signal;
import dev.starloom.pgwire.session.PgBackend;
import dev.starloom.pgwire.value.PgError;
import dev.starloom.pgwire.value.SqlState;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.SslHandler;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/**
 * Takes a socket as far as its login, and from then on hands its messages to a {@link
 * PgConnection}.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes the channel.
final class PgHandshake extends SimpleChannelInboundHandler<FrontendMessage> {
  private static final Duration TIME_TO_LOG_IN = Duration.ofSeconds(30);

  private final PgBackend backend;
  private final Logins logins;
  private final @Nullable Supplier<SSLEngine> tls;
  private final SessionRegistry sessions;
  private final Set<FrontendMessage> answered = new HashSet<>();
  private Map<String, String> startup = Map.of();
  private @Nullable PgConnection connection;
  private boolean isRefused;

  PgHandshake(
      PgBackend backend,
      Logins logins,
      @Nullable Supplier<SSLEngine> tls,
      SessionRegistry sessions) {
    this.backend = backend;
    this.logins = logins;
    this.tls = tls;
    this.sessions = sessions;
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    Future<?> deadline =
        context
            .executor()
            .schedule(
                () -> {
                  if (connection == null) {
                    context.close();
                  }
                },
                TIME_TO_LOG_IN.toSeconds(),
                TimeUnit.SECONDS);
    context.channel().closeFuture().addListener(closed -> deadline.cancel(false));
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, FrontendMessage message) {
    Channel channel = context.channel();
    if (isRefused) {
      return;
    }
    if (connection != null) {
      connection.receive(message);
    } else if ((message == Signal.TLS_REQUEST || message == Signal.GSS_REQUEST)
        && answered.add(message)) {
      boolean isGranted = message == Signal.TLS_REQUEST && tls != null;
      channel.writeAndFlush(Unpooled.wrappedBuffer(new byte[] {(byte) (isGranted ? 'S' : 'N')}));
      if (isGranted) {
        channel.pipeline().addFirst(new SslHandler(requireNonNull(tls).get()));
      }
    } else if (message instanceof FrontendMessage.Startup first) {
      start(channel, first);
    } else if (message instanceof FrontendMessage.Password password) {
      String client = ((InetSocketAddress) channel.remoteAddress()).getAddress().getHostAddress();
      PgConnection started = new PgConnection(channel, backend, sessions);
      Map<String, String> parameters = startup;
      connection = started;
      backend
          .workers()
          .execute(
              () ->
                  started.run(
                      () -> logIn(parameters.getOrDefault("user", ""), password.text(), client),
                      parameters));
    } else {
      if (message instanceof FrontendMessage.CancelRequest key) {
        sessions.cancel(key);
      }
      isRefused = true;
      context.close();
    }
  }

  private void start(Channel channel, FrontendMessage.Startup first) {
    if (tls != null && channel.pipeline().get(SslHandler.class) == null) {
      throw SqlState.INVALID_AUTHORIZATION.error(
          "This server takes only encrypted connections. Set sslmode=require.");
    }
    startup = first.parameters();
    BackendWriter out = new BackendWriter(channel, Duration.ZERO);
    List<String> extensions =
        startup.keySet().stream().filter(name -> name.startsWith("_pq_.")).toList();
    if (first.minorVersion() > 0 || !extensions.isEmpty()) {
      out.negotiateVersion(extensions);
    }
    out.askForPassword();
    out.flush();
  }

  /** Gives the login's user as they are at each later moment. */
  private Supplier<User> logIn(String name, String password, String client) {
    Login login =
        logins
            .check(name, password, client)
            .orElseThrow(
                () ->
                    SqlState.INVALID_PASSWORD.error(
                        "password authentication failed for user \"" + name + "\""));
    return () ->
        logins
            .current(login)
            .orElseThrow(
                () ->
                    Failure.of(
                        ErrorCode.NO_LOGIN, "This login was removed, or has a new password."))
            .in(backend.project());
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    Optional.ofNullable(connection).ifPresent(PgConnection::abandon);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable thrown) {
    Throwable cause = thrown instanceof DecoderException ? thrown.getCause() : thrown;
    if (isRefused || !(cause instanceof PgError error)) {
      context.close();
    } else if (connection == null) {
      new BackendWriter(context.channel(), Duration.ZERO).hangUp(error);
    } else {
      connection.receiveLast(error);
    }
    isRefused = true;
  }
}
