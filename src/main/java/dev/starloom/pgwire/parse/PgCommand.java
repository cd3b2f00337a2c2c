package dev.starloom.pgwire.parse;

import dev.starloom.pgwire.value.PgError;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One statement of a client. */
public sealed interface PgCommand {
  /**
   * A query.
   *
   * @param text as it was written, from {@code offset} on
   * @param tables the stored tables that it names, in the order of the text
   * @param parameters the highest number of a parameter in it
   */
  record Read(
      PgQuery query, String text, int offset, List<PgQuery.NamedTable> tables, int parameters)
      implements PgCommand {}

  /**
   * SET or RESET.
   *
   * @param value null for the default
   */
  record Assign(String name, @Nullable String value, boolean isLocal, String tag)
      implements PgCommand {}

  /** SHOW. */
  record Show(String name) implements PgCommand {}

  /** DECLARE. */
  record DeclareCursor(String name, Read read, boolean isHeld, boolean isBinary)
      implements PgCommand {}

  /** FETCH, or MOVE if the rows are not wanted. */
  record FetchRows(String cursor, long count, boolean isMove) implements PgCommand {}

  /**
   * A command that takes at most a name.
   *
   * @param name empty for ALL, and where it takes none
   */
  record Control(Verb verb, String name) implements PgCommand {}

  /** What a {@link Control} does. */
  enum Verb {
    BEGIN("BEGIN"),
    COMMIT("COMMIT"),
    ROLLBACK("ROLLBACK"),
    SAVEPOINT("SAVEPOINT"),
    RELEASE("RELEASE"),
    ROLLBACK_TO("ROLLBACK"),
    CLOSE("CLOSE CURSOR"),
    DEALLOCATE("DEALLOCATE"),
    RESET_ALL("RESET"),
    DISCARD_ALL("DISCARD ALL"),
    /** The rest ask for what always holds here. */
    SET_TRANSACTION("SET"),
    DISCARD("DISCARD"),
    UNLISTEN("UNLISTEN"),
    NOTHING("");

    private final String tag;

    Verb(String tag) {
      this.tag = tag;
    }

    /** What the client is told when it is done. */
    public String tag() {
      return tag;
    }
  }

  /** One that fails when its turn comes, after those before it have run. */
  record Refused(PgError error) implements PgCommand {}
}
