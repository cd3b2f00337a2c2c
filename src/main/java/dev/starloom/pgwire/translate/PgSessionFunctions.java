package dev.starloom.pgwire.translate;

import static java.util.Objects.requireNonNull;

import dev.starloom.pgwire.value.PgScalar;
import dev.starloom.pgwire.value.PgType;
import dev.starloom.pgwire.value.SqlState;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The functions whose values the server knows itself, and those that take any type as text. */
record PgSessionFunctions(
    SqlTemplates templates, PgConversions conversions, PgFunctions functions) {
  private static final Pattern FORMAT_PART = Pattern.compile("(?s)%(.?)|[^%]+");

  Optional<Typed> call(String name, List<Typed> arguments) {
    return Optional.ofNullable(
        arguments.isEmpty() ? constant(name) : withArguments(name, arguments));
  }

  private @Nullable Typed constant(String name) {
    PgEnvironment session = templates.environment();
    Instant now = session.now().truncatedTo(ChronoUnit.MICROS);
    PgType nameType = PgScalar.NAME.type();
    return switch (name) {
      case "now", "current_timestamp", "transaction_timestamp", "statement_timestamp" ->
          conversions.literal(
              PgScalar.TIMESTAMPTZ.type(), LocalDateTime.ofInstant(now, ZoneOffset.UTC));
      case "localtimestamp" ->
          conversions.literal(
              PgScalar.TIMESTAMP.type(), LocalDateTime.ofInstant(now, session.zone()));
      case "localtime" ->
          conversions.literal(PgScalar.TIME.type(), LocalTime.ofInstant(now, session.zone()));
      case "current_date" ->
          conversions.literal(PgScalar.DATE.type(), LocalDate.ofInstant(now, session.zone()));
      case "current_user", "current_role", "session_user", "user" ->
          conversions.literal(nameType, session.user());
      case "current_database", "current_catalog" ->
          conversions.literal(nameType, session.database());
      case "current_schema" ->
          conversions.literal(nameType, session.schemas().stream().findFirst().orElse(null));
      case "pg_backend_pid" ->
          conversions.literal(PgScalar.INT4.type(), (long) session.processId());
      case "version" ->
          conversions.text(
              "PostgreSQL "
                  + session.setting("server_version").orElseThrow()
                  + " on Starloom, 64-bit");
      default -> null;
    };
  }

  private @Nullable Typed withArguments(String name, List<Typed> arguments) {
    PgEnvironment session = templates.environment();
    Typed first = arguments.get(0);
    return switch (name) {
      case "current_setting" -> {
        String setting = String.valueOf(conversions.widen(first, PgScalar.TEXT).constant());
        Optional<String> value = session.setting(setting);
        if (value.isEmpty() && arguments.size() == 1 && first.parameter() == 0) {
          throw SqlState.UNDEFINED_OBJECT.error(
              "unrecognized configuration parameter \"" + setting + "\"");
        }
        yield conversions.text(value.orElse(null));
      }
      case "current_schemas" -> {
        List<String> schemas = new ArrayList<>(session.schemas());
        if (Boolean.TRUE.equals(first.constant()) && !schemas.contains("pg_catalog")) {
          schemas.add(0, "pg_catalog");
        }
        yield conversions.literal(PgScalar.NAME.type().array(), schemas);
      }
      case "pg_table_is_visible" ->
          templates.apply(
              "(select n.nspname = any({1}) from {pg_class} c join {pg_namespace} n on n.oid = c.relnamespace where c.oid = {0})",
              PgScalar.BOOL.type(),
              conversions.widen(first, PgScalar.OID),
              requireNonNull(
                  withArguments(
                      "current_schemas",
                      List.of(conversions.literal(PgScalar.BOOL.type(), true)))));
      case "pg_typeof" -> conversions.literal(PgScalar.REGTYPE.type(), (long) first.type().oid());
      case "to_regclass", "to_regtype" -> {
        PgScalar kind = name.equals("to_regclass") ? PgScalar.REGCLASS : PgScalar.REGTYPE;
        Typed text = conversions.widen(first, PgScalar.TEXT);
        yield text.constant() instanceof String known
            ? conversions.literal(kind.type(), session.oidOf(kind, known).orElse(null))
            : conversions.widen(text, kind);
      }
      case "concat", "concat_ws" ->
          functions.call(name, arguments.stream().map(this::shown).toList(), Map.of());
      case "||" ->
          arguments.stream().anyMatch(each -> each.type().hasElements())
              ? null
              : functions.call(
                  name,
                  arguments.stream().map(each -> conversions.widen(each, PgScalar.TEXT)).toList(),
                  Map.of());
      case "format" -> format(arguments);
      case "collate" -> {
        Object collation = arguments.get(arguments.size() - 1).constant();
        if (!"default".equals(collation) && !"C".equals(collation)) {
          throw SqlState.FEATURE_NOT_SUPPORTED.error(
              "The collation " + collation + " is not supported.");
        }
        Typed text = conversions.widen(first, PgScalar.TEXT);
        yield "C".equals(collation)
            ? templates.apply(templates.choose("({0} collate \"C\")", "collate"), text.type(), text)
            : text;
      }
      default -> null;
    };
  }

  /** As a result would show it, which for a boolean is not what a cast gives. */
  private Typed shown(Typed value) {
    return value.is(PgScalar.BOOL)
        ? templates.apply("left(cast({0} as text), 1)", PgScalar.TEXT.type(), value)
        : conversions.widen(value, PgScalar.TEXT);
  }

  private Typed format(List<Typed> arguments) {
    List<Typed> pieces = new ArrayList<>(List.of(conversions.text("")));
    Iterator<Typed> values = arguments.stream().map(this::shown).iterator();
    Object format = arguments.get(0).parameter() == 0 ? values.next().constant() : "";
    for (Matcher part = FORMAT_PART.matcher(Objects.toString(format, "%")); part.find(); ) {
      String code = part.group(1);
      if (code == null || code.equals("%")) {
        pieces.add(conversions.text(code == null ? part.group() : code));
      } else if (code.matches("[sI]") && values.hasNext()) {
        pieces.add(code.equals("s") ? values.next() : functions.call("quote_ident", values.next()));
      } else {
        throw SqlState.FEATURE_NOT_SUPPORTED.error(
            "format() takes a constant, and a value for each %s or %I in it.");
      }
    }
    return functions.call("concat", pieces, Map.of());
  }
}
