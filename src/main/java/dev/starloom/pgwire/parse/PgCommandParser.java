package dev.starloom.pgwire.parse;

import dev.starloom.pgwire.parse.PgCommand.Control;
import dev.starloom.pgwire.parse.PgCommand.Verb;
import dev.starloom.pgwire.value.PgError;
import dev.starloom.pgwire.value.PgScalar;
import dev.starloom.pgwire.value.PgText;
import dev.starloom.pgwire.value.SqlState;
import dev.starloom.sql.SqlToken.Kind;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses statements. */
public final class PgCommandParser {
  private static final Set<String> WRITES =
      Set.of(
          ("insert update delete merge truncate create alter drop grant revoke comment vacuum analyze"
                  + " reindex cluster refresh lock call do import load")
              .split(" "));
  private static final Set<String> UNSUPPORTED =
      Set.of("copy", "explain", "prepare", "execute", "listen", "notify");
  private static final Set<String> TRANSACTION_MODES =
      Set.of(
          "work transaction isolation level serializable repeatable read committed uncommitted only write not deferrable ,"
              .split(" "));

  private final String text;
  private final PgTokens tokens;

  private PgCommandParser(String text, PgTokens tokens) {
    this.text = text;
    this.tokens = tokens;
  }

  /** The statements between a text's semicolons. */
  public static List<PgCommand> parse(String text) {
    return PgTokens.split(text).stream()
        .map(tokens -> new PgCommandParser(text, tokens).whole())
        .toList();
  }

  /** The parts of a name in a text, as in {@code 'public."Order"'::regclass}. */
  public static List<String> namesIn(String text, char separator) {
    List<String> names = new ArrayList<>();
    Matcher name =
        Pattern.compile("\"((?:[^\"]++|\"\")*+)\"|[^\\s\"" + separator + "]+").matcher(text);
    while (name.find()) {
      names.add(
          name.group(1) == null
              ? name.group().toLowerCase(Locale.ROOT)
              : name.group(1).replace("\"\"", "\""));
    }
    return names;
  }

  private PgCommand whole() {
    if (WRITES.contains(tokens.peek(0))) {
      return new PgCommand.Refused(readOnly(tokens.peek(0)));
    }
    if (UNSUPPORTED.contains(tokens.peek(0))) {
      return new PgCommand.Refused(tokens.unsupported(tokens.peek(0).toUpperCase(Locale.ROOT)));
    }
    PgCommand command = tokens.isQueryAt(0) || tokens.peek(0).equals("(") ? read() : other();
    if (!tokens.isAtEnd()) {
      throw tokens.unexpected();
    }
    return command;
  }

  static boolean isWrite(String verb) {
    return WRITES.contains(verb);
  }

  static PgError readOnly(String verb) {
    return SqlState.READ_ONLY.error(
        "cannot execute " + verb.toUpperCase(Locale.ROOT) + ": this connection only reads");
  }

  private PgCommand.Read read() {
    int start = tokens.offset();
    PgQueryParser parser = new PgQueryParser(tokens);
    PgQuery query = parser.query();
    return new PgCommand.Read(
        query, text.substring(start, tokens.end()), start, parser.tables(), parser.parameters());
  }

  private PgCommand other() {
    PgError unknown = tokens.unexpected();
    return switch (tokens.label()) {
      case "begin", "start" -> withModes(Verb.BEGIN);
      case "commit", "end" -> withModes(Verb.COMMIT);
      case "rollback", "abort" -> {
        tokens.takeAny("work", "transaction");
        yield tokens.take("to") ? savepoint(Verb.ROLLBACK_TO) : new Control(Verb.ROLLBACK, "");
      }
      case "savepoint" -> savepoint(Verb.SAVEPOINT);
      case "release" -> savepoint(Verb.RELEASE);
      case "set" -> set();
      case "reset" ->
          tokens.take("all")
              ? new Control(Verb.RESET_ALL, "")
              : new PgCommand.Assign(settingName(), null, /* isLocal= */ false, "RESET");
      case "show" -> new PgCommand.Show(settingName());
      case "declare" -> declare();
      case "fetch" -> fetch("FETCH");
      case "move" -> fetch("MOVE");
      case "close" -> new Control(Verb.CLOSE, nameOrAll());
      case "deallocate" -> {
        tokens.take("prepare");
        yield new Control(Verb.DEALLOCATE, nameOrAll());
      }
      case "discard" -> new Control(nameOrAll().isEmpty() ? Verb.DISCARD_ALL : Verb.DISCARD, "");
      case "unlisten" -> new Control(Verb.UNLISTEN, tokens.next().value());
      default -> throw unknown;
    };
  }

  private String nameOrAll() {
    return tokens.take("all") ? "" : tokens.name();
  }

  private Control savepoint(Verb verb) {
    tokens.take("savepoint");
    return new Control(verb, tokens.name());
  }

  /** Every transaction only reads, and sees one run, which meets any isolation level. */
  private Control withModes(Verb verb) {
    while (TRANSACTION_MODES.contains(tokens.peek(0))) {
      tokens.next();
    }
    return new Control(verb, "");
  }

  private String settingName() {
    if (tokens.take("time", "zone")) {
      return "timezone";
    }
    if (tokens.take("transaction", "isolation", "level")) {
      return "transaction_isolation";
    }
    if (tokens.take("session", "authorization")) {
      return "session_authorization";
    }
    String name = tokens.label().toLowerCase(Locale.ROOT);
    return tokens.take(".") ? name + "." + tokens.label() : name;
  }

  private PgCommand set() {
    if (tokens.take("session", "characteristics", "as") || tokens.peek(0).equals("transaction")) {
      return withModes(Verb.SET_TRANSACTION);
    }
    boolean isLocal = tokens.take("local");
    if (!tokens.peek(1).equals("authorization")) {
      tokens.take("session");
    }
    String written = settingName();
    String name =
        Map.of("names", "client_encoding", "schema", "search_path").getOrDefault(written, written);
    tokens.takeAny("to", "=");
    String value =
        tokens.takeAny("default", "local")
            ? null
            : String.join(", ", tokens.list(this::settingValue));
    return new PgCommand.Assign(name, value, isLocal, "SET");
  }

  private String settingValue() {
    if (tokens.take("-")) {
      return "-" + tokens.expect(Kind.NUMBER);
    }
    if (tokens.kind(0) == Kind.SIGN) {
      throw tokens.unexpected();
    }
    return tokens.next().value();
  }

  private PgCommand declare() {
    String name = tokens.name();
    boolean isBinary = tokens.take("binary");
    tokens.takeAny("insensitive", "asensitive");
    tokens.take("no");
    tokens.take("scroll");
    tokens.expect("cursor");
    boolean isHeld = !tokens.take("without", "hold") && tokens.take("with", "hold");
    tokens.expect("for");
    return new PgCommand.DeclareCursor(name, read(), isHeld, isBinary);
  }

  private PgCommand fetch(String verb) {
    if (tokens.takeAny("prior", "first", "last", "absolute", "relative", "backward", "-")) {
      throw tokens.unsupported("Moving a cursor other than forward");
    }
    tokens.takeAny("next", "forward");
    long count = tokens.take("all") ? Long.MAX_VALUE : 1;
    if (tokens.kind(0) == Kind.NUMBER) {
      count = (Long) PgText.parse(PgScalar.INT8.type(), tokens.next().value(), ZoneOffset.UTC);
    }
    tokens.takeAny("from", "in");
    return new PgCommand.FetchRows(tokens.name(), count, verb.equals("MOVE"));
  }
}
