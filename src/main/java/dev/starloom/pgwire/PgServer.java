package dev.starloom.pgwire;

import dev.starloom.access.Logins;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.pgwire.protocol.BackendWriter;
import dev.starloom.pgwire.protocol.FrontendDecoder;
import dev.starloom.pgwire.session.PgBackend;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** Listens for PostgreSQL's clients. */
public final class PgServer implements AutoCloseable {
  public static final int MOST_SESSIONS = 100;

  /** The rest are logging in, or bring a cancel. */
  private static final int MOST_SOCKETS = 2 * MOST_SESSIONS;

  private final PgBackend backend;
  private final Logins logins;
  private final @Nullable Supplier<SSLEngine> tls;
  private final EventLoopGroup network =
      new MultiThreadIoEventLoopGroup(
          1,
          new DefaultThreadFactory("sql-network", /* daemon= */ true),
          NioIoHandler.newFactory());
  private final Semaphore sockets = new Semaphore(MOST_SOCKETS);
  private final SessionRegistry sessions = new SessionRegistry(MOST_SESSIONS);
  private final int port;

  /**
   * @param tls if given, every client must use it
   * @param backend closed with the server
   */
  public PgServer(
      InetSocketAddress address,
      @Nullable Supplier<SSLEngine> tls,
      Logins logins,
      PgBackend backend) {
    this.backend = backend;
    this.logins = logins;
    this.tls = tls;
    ChannelFuture bound =
        new ServerBootstrap()
            .group(network)
            .channel(NioServerSocketChannel.class)
            .childOption(ChannelOption.SO_KEEPALIVE, true)
            .childHandler(
                new ChannelInitializer<Channel>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    accept(channel);
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      close();
      throw Failure.of(
              ErrorCode.CANNOT_LISTEN,
              "Cannot listen on "
                  + address.getHostString()
                  + ":"
                  + address.getPort()
                  + ". If the port is taken, choose another with --sql-port.")
          .causedBy(bound.cause());
    }
    port = ((InetSocketAddress) bound.channel().localAddress()).getPort();
  }

  private void accept(Channel channel) {
    if (sockets.tryAcquire()) {
      ChannelFuture unused = channel.closeFuture().addListener(closed -> sockets.release());
      channel
          .pipeline()
          .addLast(new FrontendDecoder(), new PgHandshake(backend, logins, tls, sessions));
    } else {
      new BackendWriter(channel, Duration.ZERO).hangUp(sessions.full());
    }
  }

  public int port() {
    return port;
  }

  @Override
  public void close() {
    network.shutdownGracefully(0, 5, TimeUnit.SECONDS).awaitUninterruptibly();
    backend.close();
  }
}
