package dev.starloom.access;

import static java.util.stream.Collectors.joining;

import dev.starloom.error.DidYouMean;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.project.LocalState;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * A project's logins, in a file that only its owner can read. Each line is {@code name:role:hash}.
 * It is read at each use, so a change holds from the next request on.
 */
public final class Logins {
  public static final String FIRST_USER = "admin";

  private static final int MOST_WAITING = 32;

  private final Path file;

  /** Basic sends the password with every request, which the slow hash would hold up each time. */
  private final Set<String> checked = ConcurrentHashMap.newKeySet();

  private final Semaphore places = new Semaphore(MOST_WAITING);
  private final LoginThrottle throttle;

  private Logins(Path file, Clock clock) {
    this.file = file;
    this.throttle = new LoginThrottle(clock);
  }

  public static Logins of(Project project) {
    return of(project, Clock.systemUTC());
  }

  public static Logins of(Project project, Clock clock) {
    Logins logins =
        new Logins(
            LocalState.file(project.folder(), "logins", project.origin().environment()), clock);
    logins.read();
    return logins;
  }

  private Map<String, Login> read() {
    Map<String, Login> logins = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    try {
      List<String> lines = Files.exists(file) ? Files.readAllLines(file) : List.of();
      for (int i = 0; i < lines.size(); i++) {
        Optional<Login> login = Login.parse(lines.get(i));
        login.ifPresent(found -> logins.put(found.name(), found));
        if (login.isEmpty() && !lines.get(i).isBlank()) {
          throw Failure.of(
              ErrorCode.BAD_LOGINS,
              "Line " + (i + 1) + " of " + file + " is damaged. Remove the line.");
        }
      }
      return logins;
    } catch (IOException e) {
      throw Failure.of(ErrorCode.UNREADABLE, "Cannot read " + file + ": " + e.getMessage())
          .causedBy(e);
    }
  }

  private synchronized void change(Consumer<Map<String, Login>> edit) {
    Map<String, Login> logins = read();
    edit.accept(logins);
    LocalState.write(file, logins.values().stream().map(Login::line).collect(joining()));
  }

  public List<Login> all() {
    return List.copyOf(read().values());
  }

  public boolean isEmpty() {
    return read().isEmpty();
  }

  public Optional<Login> find(String name) {
    return Optional.ofNullable(read().get(name));
  }

  /** The login as it is now, unless it is gone or has another password. */
  public Optional<Login> current(Login earlier) {
    return find(earlier.name()).filter(now -> now.hash().equals(earlier.hash()));
  }

  public Login named(String name) {
    return find(name)
        .orElseThrow(
            () ->
                Failure.of(
                    ErrorCode.UNKNOWN_NAME,
                    "There is no user \""
                        + name
                        + "\". "
                        + DidYouMean.hint(name, read().keySet())));
  }

  /**
   * Gives a user a new password. If they are new, the first is an operator and others are viewers.
   */
  public String issuePassword(String name) {
    return issuePassword(
        name,
        find(name)
            .map(Login::role)
            .orElseGet(() -> (isEmpty() ? Role.OPERATOR : Role.VIEWER).name()));
  }

  /**
   * Adds a user, or replaces their role and password, and gives the password. Only its hash is
   * stored.
   */
  public String issuePassword(String name, String role) {
    if (!name.matches("[\\p{L}\\p{N}._@-]{1,64}")) {
      throw Failure.of(
          ErrorCode.BAD_NAME,
          "A login's name has up to 64 letters, digits, dots, dashes, underscores and @.");
    }
    String password = PasswordHash.randomText();
    Login login = new Login(name, role, PasswordHash.of(password));
    change(logins -> logins.put(name, login));
    return password;
  }

  public void assign(String name, Role role) {
    change(
        logins -> logins.put(name, new Login(named(name).name(), role.name(), named(name).hash())));
  }

  public void remove(String name) {
    change(logins -> logins.remove(named(name).name()));
  }

  /**
   * The login, if this is its password.
   *
   * @param client where the attempt comes from
   * @throws Failure if that client has guessed too often
   */
  public Optional<Login> check(String name, String password, String client) {
    Optional<Login> login = find(name);
    PasswordHash hash = login.map(Login::hash).orElse(PasswordHash.DECOY);
    String proof = hash.quick(password);
    String guesser =
        client
            + " "
            + name.substring(0, Math.min(name.length(), 65))
                .toUpperCase(Locale.ROOT)
                .toLowerCase(Locale.ROOT);
    throttle.admit(guesser, proof, checked.contains(proof));
    if (!checked.contains(proof)) {
      if (!isRight(hash, password, proof)) {
        return Optional.empty();
      }
      throttle.forget(guesser);
    }
    return login;
  }

  /**
   * One at a time, so that guessing cannot take every core, and with a short queue, so that it
   * cannot take every thread from those who are logged in.
   */
  private boolean isRight(PasswordHash hash, String password, String proof) {
    if (!places.tryAcquire()) {
      throw Failure.of(
          ErrorCode.SLOW_DOWN, "Too many passwords are being checked. Try again in a moment.");
    }
    try {
      synchronized (checked) {
        if (!checked.contains(proof) && hash.matches(password)) {
          checked.add(proof);
        }
        return checked.contains(proof);
      }
    } finally {
      places.release();
    }
  }
}
