package dev.starloom.access;

import static java.util.stream.Collectors.joining;

import dev.starloom.project.Failure;
import dev.starloom.project.LocalState;
import dev.starloom.project.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** A project's logins, in a file that only its owner can read. Each line is {@code name:hash}. */
public final class Logins {
  public static final String FIRST_USER = "admin";

  private final Path file;
  private final Map<String, PasswordHash> hashes = new ConcurrentHashMap<>();

  /** Basic sends the password with every request, which the slow hash would hold up each time. */
  private final Set<String> checked = ConcurrentHashMap.newKeySet();

  private Logins(Path file) {
    this.file = file;
  }

  public static Logins of(Project project) {
    Logins logins = new Logins(LocalState.file(project.folder(), "logins", null));
    logins.read();
    return logins;
  }

  private void read() {
    try {
      List<String> lines = Files.exists(file) ? Files.readAllLines(file) : List.of();
      for (int i = 0; i < lines.size(); i++) {
        String[] parts = lines.get(i).strip().split(":", -1);
        Optional<PasswordHash> hash =
            parts.length == 2 ? PasswordHash.parse(parts[1]) : Optional.empty();
        hash.ifPresent(found -> hashes.put(parts[0], found));
        if (hash.isEmpty() && !lines.get(i).isBlank()) {
          throw Failure.ofProject(
              "BAD_LOGINS", "Line " + (i + 1) + " of " + file + " is damaged. Remove the line.");
        }
      }
    } catch (IOException e) {
      throw Failure.ofProject("UNREADABLE", "Cannot read " + file + ": " + e.getMessage())
          .causedBy(e);
    }
  }

  public boolean isEmpty() {
    return hashes.isEmpty();
  }

  /** Adds a user, or replaces their password, and gives the new one. Only its hash is stored. */
  public synchronized String issue(String name) {
    if (!name.matches("[\\p{L}\\p{N}._@-]{1,64}")) {
      throw Failure.ofProject(
          "BAD_NAME",
          "A login's name has up to 64 letters, digits, dots, dashes, underscores and @.");
    }
    String password = PasswordHash.randomText();
    hashes.put(name, PasswordHash.of(password));
    LocalState.write(
        file,
        new TreeMap<>(hashes)
            .entrySet().stream()
                .map(each -> each.getKey() + ":" + each.getValue() + "\n")
                .collect(joining()));
    return password;
  }

  public Optional<User> check(String name, String password) {
    PasswordHash hash = hashes.getOrDefault(name, PasswordHash.DECOY);
    String proof = hash.quick(password);
    if (!checked.contains(proof)) {
      // One at a time, so that guessing is slow and cannot take every core.
      synchronized (this) {
        if (!checked.contains(proof) && !hash.matches(password)) {
          return Optional.empty();
        }
        checked.add(proof);
      }
    }
    return Optional.of(new User(name));
  }
}
