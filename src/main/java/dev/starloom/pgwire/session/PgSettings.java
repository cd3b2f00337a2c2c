package dev.starloom.pgwire.session;

import static java.util.Objects.requireNonNullElse;

import dev.starloom.pgwire.catalog.PgCatalog;
import dev.starloom.pgwire.parse.PgCommand;
import dev.starloom.pgwire.parse.PgCommandParser;
import dev.starloom.pgwire.value.PgText;
import dev.starloom.pgwire.value.SqlState;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A session's settings, by PostgreSQL's names. */
public final class PgSettings {
  /** Those whose changes a client is told of. */
  private static final List<String> REPORTED =
      List.of(
          ("server_version server_encoding client_encoding application_name DateStyle IntervalStyle TimeZone"
                  + " integer_datetimes standard_conforming_strings is_superuser session_authorization")
              .split(" "));

  /** Another value would ask for what is not done here. */
  private static final Map<String, String> FIXED =
      Map.ofEntries(
          Map.entry("server_version", "15.0"),
          Map.entry("server_version_num", "150000"),
          Map.entry("server_encoding", "UTF8"),
          Map.entry("client_encoding", "UTF8"),
          Map.entry("datestyle", "ISO, MDY"),
          Map.entry("intervalstyle", "postgres"),
          Map.entry("integer_datetimes", "on"),
          Map.entry("standard_conforming_strings", "on"),
          Map.entry("is_superuser", "off"),
          Map.entry("role", "none"),
          Map.entry("max_identifier_length", "63"),
          Map.entry("max_index_keys", "32"),
          Map.entry("lc_collate", "C"),
          Map.entry("lc_ctype", "C.UTF-8"));

  /** Drivers set these, and any value is met already or makes no difference to a result. */
  private static final Map<String, String> HARMLESS =
      Map.ofEntries(
          Map.entry("application_name", ""),
          Map.entry("extra_float_digits", "1"),
          Map.entry("client_min_messages", "notice"),
          Map.entry("bytea_output", "hex"),
          Map.entry("lc_monetary", "C"),
          Map.entry("lc_messages", "C"),
          Map.entry("lock_timeout", "0"),
          Map.entry("idle_in_transaction_session_timeout", "0"),
          Map.entry("work_mem", "4MB"),
          Map.entry("jit", "off"),
          Map.entry("geqo", "on"),
          Map.entry("ssl_renegotiation_limit", "0"),
          Map.entry("default_transaction_isolation", "repeatable read"),
          Map.entry("transaction_isolation", "repeatable read"),
          Map.entry("default_transaction_read_only", "on"),
          Map.entry("transaction_read_only", "on"));

  private static final Pattern OPTION =
      Pattern.compile("(?:-c\\s*|--)([\\w.-]+)=((?:\\\\.|[^\\s\\\\])*+)");
  private static final Pattern DURATION = Pattern.compile("(\\d{1,9})\\s*(|ms|s|min|h)");
  private static final int LONGEST_VALUE = 1_000;

  private final Map<String, String> initial;
  private final Map<String, String> reported = new HashMap<>();
  private Map<String, String> values = new TreeMap<>();

  /** As they will be when the transaction commits: without its SET LOCALs. */
  private Map<String, String> lasting;

  /**
   * @param startup the parameters of the client's first message
   */
  PgSettings(String user, ZoneId zone, Map<String, String> startup) {
    values.putAll(FIXED);
    values.putAll(HARMLESS);
    values.put("session_authorization", user);
    values.put("timezone", zone.getId());
    values.put("search_path", PgCatalog.PUBLIC);
    values.put("statement_timeout", "0");
    Map<String, String> given = new LinkedHashMap<>();
    for (Matcher option = OPTION.matcher(startup.getOrDefault("options", "")); option.find(); ) {
      given.put(option.group(1).replace('-', '_'), option.group(2).replace("\\", ""));
    }
    given.putAll(startup);
    given.keySet().removeIf(name -> name.matches("user|database|options|_pq_\\..*"));
    given.forEach(
        (name, value) ->
            values.put(
                name.toLowerCase(Locale.ROOT), checked(name.toLowerCase(Locale.ROOT), value)));
    initial = Map.copyOf(values);
    lasting = new TreeMap<>(values);
  }

  Optional<String> find(String name) {
    return Optional.ofNullable(values.get(name.toLowerCase(Locale.ROOT)));
  }

  String get(String name) {
    return find(name)
        .orElseThrow(
            () ->
                SqlState.UNDEFINED_OBJECT.error(
                    "unrecognized configuration parameter \"" + name + "\""));
  }

  /** The name in PostgreSQL's own letter case. */
  static String spellingOf(String name) {
    return REPORTED.stream().filter(name::equalsIgnoreCase).findFirst().orElse(name);
  }

  void assign(PgCommand.Assign assign) {
    String name = assign.name();
    String value =
        checked(name, requireNonNullElse(assign.value(), initial.getOrDefault(name, "")));
    values.put(name, value);
    if (!assign.isLocal()) {
      lasting.put(name, value);
    }
  }

  private String checked(String name, String value) {
    String now = get(name);
    boolean isValid =
        value.length() <= LONGEST_VALUE
            && switch (name) {
              case "client_encoding" -> value.matches("(?i)'?(utf-?8|unicode|sql_ascii)'?");
              case "datestyle" -> value.matches("(?i)iso(, *\\w+)?");
              case "timezone" -> isZone(value);
              case "statement_timeout" -> DURATION.matcher(value).matches();
              case "search_path" -> true;
              default -> HARMLESS.containsKey(name) || value.equalsIgnoreCase(now);
            };
    if (!isValid) {
      throw SqlState.INVALID_PARAMETER_VALUE.error(
          "invalid value for parameter \""
              + name
              + "\": \""
              + value
              + "\""
              + (FIXED.containsKey(name) ? ". Here it is always " + now + "." : ""));
    }
    return FIXED.getOrDefault(name, value);
  }

  /** A bare number counts hours east, unlike all other offsets, so it is left out. */
  private static boolean isZone(String name) {
    try {
      PgText.zoneNamed(name);
      return !name.matches("[+-]?[\\d.]+");
    } catch (DateTimeException e) {
      return false;
    }
  }

  void resetAll() {
    restore(initial);
  }

  /** What a rollback to this moment restores. */
  Map<String, String> save() {
    return Map.copyOf(lasting);
  }

  void restore(Map<String, String> saved) {
    values = new TreeMap<>(saved);
    lasting = new TreeMap<>(saved);
  }

  Map<String, String> all() {
    return Collections.unmodifiableMap(values);
  }

  /** Tells of each reported setting that the client does not know as it is now. */
  public void reportChanges(BiConsumer<String, String> client) {
    for (String name : REPORTED) {
      if (!get(name).equals(reported.put(name, get(name)))) {
        client.accept(name, get(name));
      }
    }
  }

  public ZoneId zone() {
    return PgText.zoneNamed(get("timezone"));
  }

  List<String> searchPath() {
    return PgCommandParser.namesIn(get("search_path"), ',').stream()
        .filter(PgCatalog::hasSchema)
        .toList();
  }

  /** A client may shorten the server's limit, and not lengthen it. */
  Duration statementTimeout(Duration limit) {
    Matcher parts = DURATION.matcher(get("statement_timeout"));
    long millis =
        parts.matches()
            ? Long.parseLong(parts.group(1))
                * Map.of("s", 1_000, "min", 60_000, "h", 3_600_000).getOrDefault(parts.group(2), 1)
            : 0;
    return millis == 0 || millis > limit.toMillis() ? limit : Duration.ofMillis(millis);
  }
}
