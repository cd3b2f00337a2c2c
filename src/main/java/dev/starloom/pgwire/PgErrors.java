package dev.starloom.pgwire;

import dev.starloom.access.User;
import dev.starloom.error.Blame;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.pgwire.value.PgError;
import dev.starloom.pgwire.value.SqlState;
import dev.starloom.project.Project;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Words any failure as PostgreSQL's clients expect it. */
final class PgErrors {
  /** What DuckDB says of SQL that the client did not write. */
  private static final Pattern ENGINE_WORDS =
      Pattern.compile(
          "(?s)^[A-Z][\\w ]{1,20} Error: | when casting from source column \\w+"
              + "|(?: in expression \\(.*)? Use TRY\\(.*|\\s+Candidate functions:.*");

  private PgErrors() {}

  /**
   * @param user null before the login
   */
  static PgError of(Throwable thrown, Project project, @Nullable User user) {
    if (thrown instanceof PgError error) {
      return error;
    }
    Failure whole = Failure.of(thrown).reworded(project.secrets()::hide);
    Failure shown = user == null ? whole : user.redact(whole);
    String message = shown.problems().get(0).message();
    return stateOf(shown.code(), message).error(ENGINE_WORDS.matcher(message).replaceAll(""));
  }

  private static SqlState stateOf(ErrorCode code, String message) {
    return switch (code) {
      case BAD_SQL -> SqlState.SYNTAX_ERROR;
      case UNKNOWN_NAME -> SqlState.UNDEFINED_TABLE;
      case UNKNOWN_COLUMN -> SqlState.UNDEFINED_COLUMN;
      case CUBE_SQL_UNSUPPORTED -> SqlState.FEATURE_NOT_SUPPORTED;
      case NOT_A_QUERY -> SqlState.READ_ONLY;
      case NOT_ALLOWED, FORBIDDEN -> SqlState.INSUFFICIENT_PRIVILEGE;
      case NO_LOGIN, ROLE_GONE, SLOW_DOWN -> SqlState.INVALID_AUTHORIZATION;
      case TIMEOUT, CANCELLED -> SqlState.QUERY_CANCELED;
      case TOO_LARGE, TOO_DEEP -> SqlState.LIMIT_EXCEEDED;
      case OUT_OF_MEMORY, DISK_FULL -> SqlState.OUT_OF_MEMORY;
      case NOT_LOADED, NEEDS_RUN, NO_CONNECTION, CONNECTION_LOST -> SqlState.NOT_READY;
      case SQL_FAILED -> stateOfEngine(message.toLowerCase(Locale.ROOT));
      default ->
          code.blame() == Blame.PROJECT ? SqlState.INVALID_STATEMENT : SqlState.INTERNAL_ERROR;
    };
  }

  /** Engines' drivers give no codes that agree. */
  private static SqlState stateOfEngine(String message) {
    if (message.contains("division by zero")) {
      return SqlState.DIVISION_BY_ZERO;
    }
    if (message.contains("invalid input syntax") || message.contains("could not convert string")) {
      return SqlState.INVALID_TEXT;
    }
    if (message.contains("out of range") || message.contains("overflow")) {
      return SqlState.OUT_OF_RANGE;
    }
    if (message.startsWith("out of memory")) {
      return SqlState.OUT_OF_MEMORY;
    }
    return message.matches("(?s)(binder|parser|catalog) error.*|.*group by clause.*")
        ? SqlState.INVALID_STATEMENT
        : SqlState.DATA_EXCEPTION;
  }
}
