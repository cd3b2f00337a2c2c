package dev.starloom.pgwire.protocol;

import dev.starloom.pgwire.value.PgError;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a client sends. */
public sealed interface FrontendMessage {
  /** The first message of a session. */
  record Startup(int minorVersion, Map<String, String> parameters) implements FrontendMessage {}

  /** Asks, on a connection of its own, to stop another's statement. */
  record CancelRequest(int processId, int secret) implements FrontendMessage {}

  /** The answer to a request for a password. */
  record Password(String text) implements FrontendMessage {}

  /** Statements to run at once. */
  record SimpleQuery(String text) implements FrontendMessage {}

  /** Prepares a statement. */
  record Parse(String name, String text, List<Integer> parameterOids) implements FrontendMessage {}

  /** Makes a portal of a statement and its parameters' values. */
  record Bind(
      String portal,
      String statement,
      ValueFormats parameterFormats,
      List<@Nullable ByteBuffer> parameters,
      ValueFormats resultFormats)
      implements FrontendMessage {}

  /** Asks for the columns of a portal or of a statement. */
  record Describe(boolean isPortal, String name) implements FrontendMessage {}

  /**
   * Runs a portal, or goes on with it.
   *
   * @param mostRows 0 for all
   */
  record Execute(String portal, int mostRows) implements FrontendMessage {}

  /** Drops a portal or a statement. */
  record Close(boolean isPortal, String name) implements FrontendMessage {}

  /** A whole message whose content is wrong. The session can go on after it. */
  record Malformed(PgError error, boolean isSimpleQuery) implements FrontendMessage {}

  /** The messages without content. */
  enum Signal implements FrontendMessage {
    TLS_REQUEST,
    GSS_REQUEST,
    FLUSH,
    SYNC,
    TERMINATE
  }
}
