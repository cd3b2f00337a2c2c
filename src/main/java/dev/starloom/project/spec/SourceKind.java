package dev.starloom.project.spec;

/** Where a {@link Source}'s rows come from, with the settings that this kind cannot do without. */
public sealed interface SourceKind {
  /**
   * One file or several.
   *
   * @param pattern a name or a glob, relative to the project
   */
  record FromFiles(String pattern) implements SourceKind {}

  /**
   * A table, query or procedure of one of the project's connections.
   *
   * @param sql the table's name, the query's text or the procedure's call
   */
  record FromDatabase(String connection, Selector selector, String sql) implements SourceKind {}

  /** The pages of an HTTP API. */
  record FromApi(Api api) implements SourceKind {}

  /** The setting that says which of a database's rows to read. */
  enum Selector {
    TABLE,
    QUERY,
    PROCEDURE
  }
}
