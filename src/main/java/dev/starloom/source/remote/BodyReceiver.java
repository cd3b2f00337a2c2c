package dev.starloom.source.remote;

import dev.starloom.error.Failure;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * Takes the body of one HTTP answer, up to a limit: into the target's file if there is one and the
 * request succeeded, and else into memory.
 */
final class BodyReceiver
    implements HttpResponse.BodyHandler<byte[]>,
        HttpResponse.BodySubscriber<byte[]>,
        AutoCloseable {
  static final int LONGEST_COMPLAINT = 1 << 16;
  private static final int MOST_IN_MEMORY = 16 << 20;

  private final WebClient.@Nullable BodyFile target;
  private final StallGuard guard;
  private final ByteArrayOutputStream memory = new ByteArrayOutputStream();
  private final CompletableFuture<byte[]> result = new CompletableFuture<>();
  private WritableByteChannel out = Channels.newChannel(memory);
  private Flow.@Nullable Subscription subscription;
  private boolean isSuccess;
  private long room;
  private @Nullable Exception ownFault;

  BodyReceiver(WebClient.@Nullable BodyFile target, StallGuard guard) {
    this.target = target;
    this.guard = guard;
  }

  @Override
  public synchronized HttpResponse.BodySubscriber<byte[]> apply(HttpResponse.ResponseInfo answer) {
    guard.noteProgress();
    isSuccess = answer.statusCode() / 100 == 2;
    room = !isSuccess ? LONGEST_COMPLAINT : target == null ? MOST_IN_MEMORY : target.mostBytes();
    if (isSuccess && target != null && out.isOpen()) {
      try {
        out = Channels.newChannel(target.file().write());
      } catch (IOException e) {
        ownFault = e;
      }
      if (answer.headers().firstValueAsLong("Content-Length").orElse(0) > room) {
        ownFault = target.tooLarge().get();
      }
    }
    return this;
  }

  @Override
  public synchronized void onSubscribe(Flow.Subscription given) {
    subscription = given;
    goOn();
  }

  @Override
  public synchronized void onNext(List<ByteBuffer> buffers) {
    guard.noteProgress();
    try {
      for (ByteBuffer buffer : buffers) {
        room -= buffer.remaining();
        while (buffer.hasRemaining()) {
          out.write(buffer);
        }
      }
    } catch (IOException e) {
      ownFault = e;
    }
    if (room < 0 && isSuccess) {
      ownFault =
          target == null ? new IOException("its answer is over 16 MB") : target.tooLarge().get();
    }
    goOn();
  }

  private void goOn() {
    Flow.Subscription flow = subscription;
    if (flow == null) {
      return;
    }
    if (ownFault != null) {
      result.completeExceptionally(ownFault);
      flow.cancel();
    } else if (room < 0) {
      onComplete();
      flow.cancel();
    } else {
      flow.request(1);
    }
  }

  @Override
  public void onError(Throwable fault) {
    result.completeExceptionally(fault);
  }

  @Override
  public void onComplete() {
    result.complete(memory.toByteArray());
  }

  @Override
  public CompletionStage<byte[]> getBody() {
    return result;
  }

  /** Fails if the transfer ended at a limit or a fault of this machine, which no retry cures. */
  synchronized void throwOwnFault() throws IOException {
    if (ownFault instanceof Failure failure) {
      throw failure;
    }
    if (ownFault instanceof IOException fault) {
      throw fault;
    }
  }

  @Override
  public synchronized void close() throws IOException {
    out.close();
  }
}
