package dev.starloom.pgwire;

import dev.starloom.access.User;
import dev.starloom.engine.Row;
import dev.starloom.pgwire.parse.PgCommand;
import dev.starloom.pgwire.parse.PgCommandParser;
import dev.starloom.pgwire.protocol.BackendWriter;
import dev.starloom.pgwire.protocol.BackendWriter.Receipt;
import dev.starloom.pgwire.protocol.FrontendMessage;
import dev.starloom.pgwire.protocol.FrontendMessage.Signal;
import dev.starloom.pgwire.protocol.ValueFormats;
import dev.starloom.pgwire.session.PgBackend;
import dev.starloom.pgwire.session.PgPortal;
import dev.starloom.pgwire.session.PgSession;
import dev.starloom.pgwire.session.StatementTimer;
import dev.starloom.pgwire.value.PgBinary;
import dev.starloom.pgwire.value.PgColumn;
import dev.starloom.pgwire.value.PgError;
import dev.starloom.pgwire.value.PgText;
import dev.starloom.pgwire.value.PgType;
import dev.starloom.pgwire.value.SqlState;
import io.netty.channel.Channel;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers one client's messages, in order, on a thread of its own. */
final class PgConnection {
  /** Reading stops while so many messages wait. */
  private static final int MOST_WAITING = 8;

  private static final long IDLE_CHECK_MILLIS = 250;

  private final Channel channel;
  private final PgBackend backend;
  private final SessionRegistry sessions;
  private final BackendWriter out;
  private final StatementTimer timer = new StatementTimer();
  private final BlockingQueue<FrontendMessage> inbox = new LinkedBlockingQueue<>();
  private volatile @Nullable PgError lastWord;

  PgConnection(Channel channel, PgBackend backend, SessionRegistry sessions) {
    this.channel = channel;
    this.backend = backend;
    this.sessions = sessions;
    this.out = new BackendWriter(channel, backend.timeout());
  }

  /** On the network's thread, as are the next two. */
  void receive(FrontendMessage message) {
    inbox.add(message);
    throttle();
  }

  /** Ends the session with this error, once the messages before it are answered. */
  void receiveLast(PgError error) {
    lastWord = error;
    inbox.add(Signal.TERMINATE);
  }

  void abandon() {
    timer.abandon();
    inbox.clear();
    inbox.add(Signal.TERMINATE);
  }

  private synchronized void throttle() {
    channel.config().setAutoRead(inbox.size() < MOST_WAITING);
  }

  /**
   * @param login checks the password, and gives the user as they are at each later moment
   */
  void run(Supplier<Supplier<User>> login, Map<String, String> startup) {
    try {
      Supplier<User> users = login.get();
      FrontendMessage.CancelRequest key = sessions.add(timer);
      try (PgSession session = new PgSession(backend, timer, users, startup, key.processId())) {
        out.acceptLogin();
        out.cancelKey(key.processId(), key.secret());
        serve(session);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      lastWord = PgErrors.of(e, backend.project(), null);
    } finally {
      sessions.remove(timer);
      Optional.ofNullable(lastWord).ifPresentOrElse(out::hangUp, out::close);
    }
  }

  private void serve(PgSession session) throws InterruptedException {
    ready(session);
    boolean isSkipping = false;
    for (FrontendMessage message = next(session);
        message != Signal.TERMINATE;
        message = next(session)) {
      boolean endsRequest =
          message == Signal.SYNC
              || (!isSkipping
                  && (message instanceof FrontendMessage.SimpleQuery
                      || (message instanceof FrontendMessage.Malformed malformed
                          && malformed.isSimpleQuery())));
      try {
        if (!isSkipping) {
          answer(message, session);
        }
        if (endsRequest) {
          session.sync();
        }
      } catch (RuntimeException | VirtualMachineError | LinkageError e) {
        PgError error = PgErrors.of(e, backend.project(), session.user());
        if (error.state() == SqlState.INVALID_AUTHORIZATION
            || error.state() == SqlState.CONNECTION_FAILURE) {
          throw error;
        }
        session.fail();
        out.error(error);
        out.flush();
        isSkipping = true;
      }
      if (endsRequest) {
        isSkipping = false;
        ready(session);
      }
    }
  }

  private void ready(PgSession session) {
    session.settings().reportChanges(out::parameterStatus);
    out.ready(session.status());
  }

  private FrontendMessage next(PgSession session) throws InterruptedException {
    FrontendMessage message = inbox.poll();
    if (message == null) {
      long start = System.nanoTime();
      while ((message = inbox.poll(IDLE_CHECK_MILLIS, TimeUnit.MILLISECONDS)) == null) {
        timer.forgetCancel();
        session.idle(Duration.ofNanos(System.nanoTime() - start));
      }
      timer.forgetCancel();
    }
    throttle();
    return message;
  }

  private void answer(FrontendMessage message, PgSession session) {
    if (message instanceof FrontendMessage.SimpleQuery query) {
      runAll(query.text(), session);
    } else if (message instanceof FrontendMessage.Parse parse) {
      session.prepare(
          parse.name(), parse.text(), parse.parameterOids().stream().map(PgType::withOid).toList());
      out.send(Receipt.PARSED);
    } else if (message instanceof FrontendMessage.Bind bind) {
      session.addPortal(bind.portal(), portalOf(bind, session));
      out.send(Receipt.BOUND);
    } else if (message instanceof FrontendMessage.Describe describe) {
      describe(describe, session);
    } else if (message instanceof FrontendMessage.Execute execute) {
      session.admit(session.portal(execute.portal()).command());
      execute(
          session.portal(execute.portal()),
          execute.mostRows() > 0 ? execute.mostRows() : Long.MAX_VALUE,
          session);
    } else if (message instanceof FrontendMessage.Close close) {
      if (close.isPortal()) {
        session.closePortal(close.name());
      } else {
        session.closeStatement(close.name());
      }
      out.send(Receipt.CLOSED);
    } else if (message instanceof FrontendMessage.Malformed malformed) {
      throw malformed.error();
    } else if (message == Signal.FLUSH) {
      out.flush();
    }
  }

  private void runAll(String text, PgSession session) {
    List<PgCommand> commands = PgCommandParser.parse(text);
    if (commands.isEmpty()) {
      out.send(Receipt.EMPTY_QUERY);
    }
    for (PgCommand command : commands) {
      session.admit(command);
      ValueFormats formats =
          command instanceof PgCommand.FetchRows fetch
              ? session.portal(fetch.cursor()).formats()
              : ValueFormats.TEXT;
      boolean isQuery = command instanceof PgCommand.Read;
      PgPortal portal =
          new PgPortal(
              command, List.of(), List.of(), formats, isQuery ? null : session.columnsOf(command));
      session.addPortal("", portal);
      if (isQuery) {
        session.open(portal);
      }
      if (!portal.columns().isEmpty()) {
        out.describeRows(portal.columns(), formats);
      }
      execute(portal, Long.MAX_VALUE, session);
    }
  }

  private static PgPortal portalOf(FrontendMessage.Bind bind, PgSession session) {
    PgSession.PreparedText statement = session.statement(bind.statement());
    List<PgType> types = statement.parameterTypes();
    if (bind.parameters().size() != types.size()) {
      throw SqlState.PROTOCOL_VIOLATION.error(
          "bind message supplies "
              + bind.parameters().size()
              + " parameters, but the statement requires "
              + types.size());
    }
    PgCommand command = PgSession.onlyCommandOf(statement.text());
    List<PgColumn> columns =
        command instanceof PgCommand.Read ? statement.columns() : session.columnsOf(command);
    bind.parameterFormats().requireFit(types.size());
    bind.resultFormats().requireFit(columns.size());
    ZoneId zone = session.settings().zone();
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      ByteBuffer bytes = bind.parameters().get(i);
      if (bytes == null) {
        values.add(null);
      } else {
        values.add(
            bind.parameterFormats().isBinary(i)
                ? PgBinary.read(types.get(i), bytes)
                : PgText.parse(types.get(i), PgText.decode(bytes), zone));
      }
    }
    return new PgPortal(command, types, values, bind.resultFormats(), columns);
  }

  private void describe(FrontendMessage.Describe describe, PgSession session) {
    List<PgColumn> columns;
    ValueFormats formats = ValueFormats.TEXT;
    if (describe.isPortal()) {
      columns = session.portal(describe.name()).columns();
      formats = session.portal(describe.name()).formats();
    } else {
      columns = session.statement(describe.name()).columns();
      out.describeParameters(session.statement(describe.name()).parameterTypes());
    }
    if (columns.isEmpty()) {
      out.send(Receipt.NO_DATA);
    } else {
      out.describeRows(columns, formats);
    }
  }

  private void execute(PgPortal portal, long mostRows, PgSession session) {
    PgCommand command = portal.command();
    ZoneId zone = session.settings().zone();
    Consumer<Row> sender = row -> out.row(row.values(), portal.columns(), portal.formats(), zone);
    if (command instanceof PgCommand.Read) {
      long count = session.fetch(portal, mostRows, sender);
      finish(count == mostRows ? null : "SELECT " + count);
    } else if (command instanceof PgCommand.FetchRows fetch) {
      long wanted = fetch.count() - portal.fetched();
      long count =
          session.fetch(
              session.portal(fetch.cursor()),
              Math.min(wanted, mostRows),
              fetch.isMove() ? row -> {} : sender);
      portal.addFetched(count);
      finish(
          count == mostRows && count < wanted
              ? null
              : (fetch.isMove() ? "MOVE " : "FETCH ") + count);
    } else if (command instanceof PgCommand.Show show) {
      sender.accept(new Row(Collections.singletonList(session.show(show))));
      finish("SHOW");
    } else {
      finish(session.perform(portal));
    }
  }

  /**
   * @param tag null if there may be more rows
   */
  private void finish(@Nullable String tag) {
    if (tag == null || tag.isEmpty()) {
      out.send(tag == null ? Receipt.SUSPENDED : Receipt.EMPTY_QUERY);
    } else {
      out.complete(tag);
    }
  }
}
