package dev.starloom.pgwire.session;

import dev.starloom.access.User;
import dev.starloom.engine.Row;
import dev.starloom.error.Failure;
import dev.starloom.pgwire.parse.PgCommand;
import dev.starloom.pgwire.parse.PgCommand.Verb;
import dev.starloom.pgwire.parse.PgCommandParser;
import dev.starloom.pgwire.value.PgColumn;
import dev.starloom.pgwire.value.PgError;
import dev.starloom.pgwire.value.PgScalar;
import dev.starloom.pgwire.value.PgType;
import dev.starloom.pgwire.value.SqlState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One client's state, which only its own thread touches. */
public final class PgSession implements AutoCloseable {
  private static final int MOST_PORTALS = 64;
  private static final int MOST_STATEMENTS = 2_000;
  private static final int MOST_STATEMENT_CHARACTERS = 8 << 20;
  private static final int MOST_SAVEPOINTS = 1_000;
  private static final Duration IDLE_WHILE_OTHERS_WAIT = Duration.ofSeconds(1);

  private final PgBackend backend;
  private final StatementTimer timer;
  private final Supplier<User> users;
  private final String database;
  private final int processId;
  private final PgSettings settings;
  private final Map<String, PreparedText> statements = new HashMap<>();
  private final Map<String, PgPortal> portals = new HashMap<>();
  private final List<Map.Entry<String, Map<String, String>>> savepoints = new ArrayList<>();
  private User user;
  private Map<String, String> committedSettings;
  private @Nullable PgTransaction transaction;
  private boolean isInBlock;
  private boolean hasFailed;

  /**
   * A prepared statement. Its text is parsed again at each use, since a tree takes far more memory.
   */
  public record PreparedText(String text, List<PgType> parameterTypes, List<PgColumn> columns) {}

  /**
   * @param users gives the login's role as it is now, and fails if the login has ended
   */
  public PgSession(
      PgBackend backend,
      StatementTimer timer,
      Supplier<User> users,
      Map<String, String> startup,
      int processId) {
    this.backend = backend;
    this.timer = timer;
    this.users = users;
    this.user = users.get();
    this.database = startup.getOrDefault("database", user.name());
    this.processId = processId;
    this.settings = new PgSettings(user.name(), backend.project().zone(), startup);
    this.committedSettings = settings.save();
  }

  public User user() {
    return user;
  }

  public PgSettings settings() {
    return settings;
  }

  /** As the protocol has it: idle, in a transaction, or in a failed one. */
  public char status() {
    return hasFailed ? 'E' : isInBlock ? 'T' : 'I';
  }

  /** Comes before any work on a statement. */
  public void admit(PgCommand command) {
    User now = users.get();
    if (!now.role().equals(user.role())) {
      // Their rows were read for the former role.
      closePortals(portal -> true);
    }
    user = now;
    timer.start(settings.statementTimeout(backend.timeout()));
    if (hasFailed
        && !(command instanceof PgCommand.Control control
            && Set.of(Verb.COMMIT, Verb.ROLLBACK, Verb.ROLLBACK_TO, Verb.NOTHING)
                .contains(control.verb()))) {
      throw SqlState.FAILED_TRANSACTION.error(
          "current transaction is aborted, commands ignored until end of transaction block");
    }
  }

  private PgTransaction transaction() {
    if (transaction == null) {
      transaction = new PgTransaction(backend, timer);
    }
    return transaction;
  }

  private QueryRouter router() {
    return new QueryRouter(backend, transaction(), settings, user, database, processId);
  }

  public static PgCommand onlyCommandOf(String text) {
    List<PgCommand> commands = PgCommandParser.parse(text);
    if (commands.size() > 1) {
      throw SqlState.SYNTAX_ERROR.error(
          "cannot insert multiple commands into a prepared statement");
    }
    return commands.isEmpty() ? new PgCommand.Control(Verb.NOTHING, "") : commands.get(0);
  }

  public void prepare(String name, String text, List<PgType> declared) {
    PgCommand command = onlyCommandOf(text);
    admit(command);
    statements.remove("");
    if (statements.containsKey(name)) {
      throw SqlState.DUPLICATE_STATEMENT.error(
          "prepared statement \"" + name + "\" already exists");
    }
    long characters =
        statements.entrySet().stream()
            .mapToLong(each -> each.getKey().length() + each.getValue().text().length())
            .sum();
    if (!name.isEmpty()
        && (statements.size() >= MOST_STATEMENTS || characters > MOST_STATEMENT_CHARACTERS)) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "This connection has too many prepared statements. Close some.");
    }
    PgCommand.Read read =
        command instanceof PgCommand.DeclareCursor declare
            ? declare.read()
            : command instanceof PgCommand.Read own ? own : null;
    if (read == null) {
      statements.put(name, new PreparedText(text, declared, columnsOf(command)));
      return;
    }
    List<PgType> types = new ArrayList<>(declared);
    types.addAll(
        Collections.nCopies(
            Math.max(0, read.parameters() - types.size()), PgScalar.UNKNOWN.type()));
    QueryRouter.PlannedQuery query =
        transaction().patiently(() -> router().plan(read, types, null));
    statements.put(
        name,
        new PreparedText(
            text,
            query.parameterTypes(),
            command instanceof PgCommand.Read ? query.columns() : List.of()));
  }

  /** Of a statement other than a query. */
  public List<PgColumn> columnsOf(PgCommand command) {
    if (command instanceof PgCommand.Show show) {
      return List.of(new PgColumn(PgSettings.spellingOf(show.name()), PgScalar.TEXT.type()));
    }
    return command instanceof PgCommand.FetchRows fetch && !fetch.isMove()
        ? portal(fetch.cursor()).columns()
        : List.of();
  }

  public PreparedText statement(String name) {
    return Optional.ofNullable(statements.get(name))
        .orElseThrow(
            () ->
                SqlState.UNDEFINED_STATEMENT.error(
                    "prepared statement \"" + name + "\" does not exist"));
  }

  public void closeStatement(String name) {
    statements.remove(name);
  }

  public PgPortal portal(String name) {
    return Optional.ofNullable(portals.get(name))
        .orElseThrow(
            () -> SqlState.UNDEFINED_CURSOR.error("cursor \"" + name + "\" does not exist"));
  }

  public void addPortal(String name, PgPortal portal) {
    if (name.isEmpty()) {
      closePortal(name);
    } else if (portals.containsKey(name)) {
      throw SqlState.DUPLICATE_CURSOR.error("cursor \"" + name + "\" already exists");
    } else if (portals.size() >= MOST_PORTALS) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "A connection may have " + MOST_PORTALS + " cursors open.");
    }
    portals.put(name, portal);
  }

  public void closePortal(String name) {
    Optional.ofNullable(portals.remove(name)).ifPresent(PgPortal::close);
  }

  private void closePortals(Predicate<PgPortal> isDropped) {
    portals.values().stream().filter(isDropped).forEach(PgPortal::close);
    portals.values().removeIf(isDropped);
  }

  /** Starts a portal's query, after which its columns are known. */
  public void open(PgPortal portal) {
    portal.open(transaction(), this::router);
  }

  /** Hands over a query's next rows, and says how many there were. */
  public long fetch(PgPortal portal, long most, Consumer<Row> client) {
    PgTransaction current = transaction();
    RowPipe rows = portal.open(current, this::router);
    long count = 0;
    for (; count < most && rows.hasNext(); count++) {
      client.accept(rows.next());
      if (count % 1024 == 0) {
        current.checkAge();
      }
    }
    return count;
  }

  public String show(PgCommand.Show show) {
    return settings.get(show.name());
  }

  /** Runs a statement that gives no rows, and gives its tag. */
  public String perform(PgPortal portal) {
    PgCommand command = portal.command();
    if (command instanceof PgCommand.Refused refused) {
      throw refused.error();
    }
    if (command instanceof PgCommand.Assign assign) {
      settings.assign(assign);
      return assign.tag();
    }
    if (command instanceof PgCommand.DeclareCursor declare) {
      PgPortal cursor = portal.cursor(declare);
      if (!declare.isHeld()) {
        requireBlock("DECLARE CURSOR");
      }
      addPortal(declare.name(), cursor);
      open(cursor);
      return "DECLARE CURSOR";
    }
    return control((PgCommand.Control) command);
  }

  private String control(PgCommand.Control control) {
    String name = control.name();
    Verb verb = control.verb() == Verb.COMMIT && hasFailed ? Verb.ROLLBACK : control.verb();
    switch (verb) {
      case BEGIN -> isInBlock = true;
      case COMMIT -> end(settings.save());
      case ROLLBACK -> rollBack();
      case SAVEPOINT -> {
        requireBlock("SAVEPOINT");
        if (savepoints.size() >= MOST_SAVEPOINTS) {
          savepoints.remove(0);
        }
        savepoints.add(Map.entry(name.substring(0, Math.min(name.length(), 63)), settings.save()));
      }
      case RELEASE -> savepoints.subList(savepointOf(name), savepoints.size()).clear();
      case ROLLBACK_TO -> {
        int place = savepointOf(name);
        savepoints.subList(place + 1, savepoints.size()).clear();
        settings.restore(savepoints.get(place).getValue());
        hasFailed = false;
      }
      case CLOSE -> {
        PgPortal named = name.isEmpty() ? null : portal(name);
        closePortals(portal -> named == null || portal.equals(named));
      }
      case DEALLOCATE -> statements.keySet().removeIf(each -> name.isEmpty() || each.equals(name));
      case RESET_ALL -> settings.resetAll();
      case DISCARD_ALL -> {
        closePortals(portal -> true);
        statements.clear();
        settings.resetAll();
      }
      case SET_TRANSACTION, DISCARD, UNLISTEN, NOTHING -> {}
    }
    return verb.tag();
  }

  private void requireBlock(String what) {
    if (!isInBlock) {
      throw SqlState.NO_TRANSACTION.error(what + " can only be used in transaction blocks");
    }
  }

  private int savepointOf(String name) {
    int place =
        savepoints.stream()
            .map(Map.Entry::getKey)
            .toList()
            .lastIndexOf(name.substring(0, Math.min(name.length(), 63)));
    if (place < 0) {
      throw SqlState.UNDEFINED_SAVEPOINT.error("savepoint \"" + name + "\" does not exist");
    }
    return place;
  }

  private void rollBack() {
    closeUnfinished();
    end(committedSettings);
  }

  /** A failure must not be followed by the rest of a query, nor by a cursor that seems to end. */
  private void closeUnfinished() {
    closePortals(PgPortal::isUnfinished);
  }

  private void end(Map<String, String> lastingSettings) {
    settings.restore(lastingSettings);
    committedSettings = lastingSettings;
    isInBlock = false;
    hasFailed = false;
    savepoints.clear();
    closePortals(portal -> !portal.isHeld());
    PgTransaction ended = transaction;
    transaction = null;
    if (ended != null) {
      ended.close();
    }
  }

  /** Ends the transaction that a statement outside any BEGIN has. */
  public void sync() {
    if (!isInBlock) {
      end(settings.save());
    }
  }

  public void fail() {
    if (isInBlock) {
      hasFailed = true;
      closeUnfinished();
      transaction().release();
    } else {
      rollBack();
    }
  }

  /**
   * Gives back the snapshot of a transaction that has lain idle for so long, if that is too long.
   */
  public void idle(Duration time) {
    Duration allowed = backend.isSnapshotWanted() ? IDLE_WHILE_OTHERS_WAIT : backend.timeout();
    if (transaction != null && transaction.holdsSnapshot() && time.compareTo(allowed) > 0) {
      timer.start(backend.timeout());
      try {
        transaction.release();
      } catch (PgError | Failure e) {
        // The cursor that was being put aside fails when it is next read.
      }
    }
  }

  @Override
  public void close() {
    closePortals(portal -> true);
    end(committedSettings);
  }
}
