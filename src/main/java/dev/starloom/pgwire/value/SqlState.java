package dev.starloom.pgwire.value;

/** PostgreSQL's codes for errors, by which drivers tell them apart. */
public enum SqlState {
  CONNECTION_FAILURE("08006"),
  PROTOCOL_VIOLATION("08P01"),
  FEATURE_NOT_SUPPORTED("0A000"),
  DATA_EXCEPTION("22000"),
  OUT_OF_RANGE("22003"),
  DIVISION_BY_ZERO("22012"),
  BAD_CHARACTER("22021"),
  INVALID_PARAMETER_VALUE("22023"),
  INVALID_TEXT("22P02"),
  INVALID_BINARY("22P03"),
  READ_ONLY("25006"),
  NO_TRANSACTION("25P01"),
  FAILED_TRANSACTION("25P02"),
  UNDEFINED_STATEMENT("26000"),
  INVALID_AUTHORIZATION("28000"),
  INVALID_PASSWORD("28P01"),
  UNDEFINED_CURSOR("34000"),
  UNDEFINED_SAVEPOINT("3B001"),
  SERIALIZATION_FAILURE("40001"),
  INVALID_STATEMENT("42000"),
  INSUFFICIENT_PRIVILEGE("42501"),
  SYNTAX_ERROR("42601"),
  AMBIGUOUS_COLUMN("42702"),
  UNDEFINED_COLUMN("42703"),
  UNDEFINED_OBJECT("42704"),
  DATATYPE_MISMATCH("42804"),
  UNDEFINED_FUNCTION("42883"),
  UNDEFINED_TABLE("42P01"),
  UNDEFINED_PARAMETER("42P02"),
  DUPLICATE_CURSOR("42P03"),
  DUPLICATE_STATEMENT("42P05"),
  OUT_OF_MEMORY("53200"),
  TOO_MANY_CONNECTIONS("53300"),
  LIMIT_EXCEEDED("54000"),
  NOT_READY("55000"),
  QUERY_CANCELED("57014"),
  INTERNAL_ERROR("XX000");

  private final String code;

  SqlState(String code) {
    this.code = code;
  }

  public String code() {
    return code;
  }

  public PgError error(String message) {
    return new PgError(this, message, PgError.NOWHERE);
  }

  /** An error at a place in the statement, in characters from 0. */
  public PgError errorAt(int offset, String message) {
    return new PgError(this, message, offset);
  }
}
