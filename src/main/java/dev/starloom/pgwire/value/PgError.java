package dev.starloom.pgwire.value;

/** What is wrong with a client's own request. Any role may be told it, since it quotes no rows. */
public final class PgError extends RuntimeException {
  public static final int NOWHERE = -1;

  private static final long serialVersionUID = 1L;
  private static final int LONGEST_MESSAGE = 2_000;

  private final SqlState state;
  private final int offset;

  PgError(SqlState state, String message, int offset) {
    super(
        message.length() > LONGEST_MESSAGE ? message.substring(0, LONGEST_MESSAGE) + "…" : message);
    this.state = state;
    this.offset = offset;
  }

  public SqlState state() {
    return state;
  }

  public int offset() {
    return offset;
  }

  /** The same error, at this place unless it has one. */
  public PgError orAt(int place) {
    return offset == NOWHERE ? new PgError(state, String.valueOf(getMessage()), place) : this;
  }
}
