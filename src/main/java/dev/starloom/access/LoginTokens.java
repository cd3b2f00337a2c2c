package dev.starloom.access;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Random tokens that stand for a login for a while: a browser's session, or a link that logs in.
 */
public final class LoginTokens {
  private static final int MOST = 100_000;

  private final Logins logins;
  private final Clock clock;
  private final Duration life;
  private final Map<String, Grant> byToken = new LinkedHashMap<>();

  private record Grant(Login login, Instant end) {}

  public LoginTokens(Logins logins, Clock clock, Duration life) {
    this.logins = logins;
    this.clock = clock;
    this.life = life;
  }

  public synchronized String grant(Login login) {
    if (byToken.size() >= MOST) {
      byToken.remove(byToken.keySet().iterator().next());
    }
    String token = PasswordHash.randomText() + PasswordHash.randomText();
    byToken.put(token, new Grant(login, clock.instant().plus(life)));
    return token;
  }

  /** The token's login, as {@link Logins#current} gives it. */
  public Optional<Login> check(String token) {
    Grant grant;
    synchronized (this) {
      grant = byToken.get(token);
    }
    return grant == null || clock.instant().isAfter(grant.end())
        ? Optional.empty()
        : logins.current(grant.login());
  }

  /** Checks a token for the last time. */
  public synchronized Optional<Login> redeem(String token) {
    Optional<Login> login = check(token);
    byToken.remove(token);
    return login;
  }
}
