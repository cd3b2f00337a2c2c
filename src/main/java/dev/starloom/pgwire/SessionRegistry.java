package dev.starloom.pgwire;

import dev.starloom.pgwire.protocol.FrontendMessage;
import dev.starloom.pgwire.session.StatementTimer;
import dev.starloom.pgwire.value.PgError;
import dev.starloom.pgwire.value.SqlState;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The clients that have logged in, and the keys by which they cancel their statements. */
final class SessionRegistry {
  private final SecureRandom random = new SecureRandom();
  private final Map<FrontendMessage.CancelRequest, StatementTimer> timers = new HashMap<>();
  private final int most;

  SessionRegistry(int most) {
    this.most = most;
  }

  synchronized FrontendMessage.CancelRequest add(StatementTimer timer) {
    if (timers.size() >= most) {
      throw full();
    }
    FrontendMessage.CancelRequest key =
        new FrontendMessage.CancelRequest(1 + random.nextInt(Integer.MAX_VALUE), random.nextInt());
    timers.put(key, timer);
    return key;
  }

  PgError full() {
    return SqlState.TOO_MANY_CONNECTIONS.error(
        "sorry, too many clients already: the server takes " + most);
  }

  synchronized void remove(StatementTimer timer) {
    timers.values().remove(timer);
  }

  synchronized void cancel(FrontendMessage.CancelRequest key) {
    Optional.ofNullable(timers.get(key)).ifPresent(StatementTimer::cancel);
  }
}
