package dev.starloom.sql;

import java.util.Set;

/** How a family of databases writes its comments, strings and quoted names. */
public enum SqlSyntax {
  /** DuckDB, PostgreSQL and every warehouse; also a database that is not known by name. */
  STANDARD(Rule.NESTED_COMMENTS, Rule.RETURN_ENDS_COMMENT, Rule.DOLLAR_QUOTES, Rule.E_STRINGS),
  MYSQL(Rule.MYSQL_COMMENTS, Rule.BACKSLASH_ESCAPES, Rule.DOUBLE_QUOTED_STRINGS),
  SQL_SERVER(Rule.NESTED_COMMENTS, Rule.RETURN_ENDS_COMMENT, Rule.BRACKETED_NAMES),
  SQLITE(Rule.BRACKETED_NAMES),
  SNOWFLAKE(Rule.SLASH_COMMENTS, Rule.BACKSLASH_ESCAPES, Rule.DOLLAR_QUOTES, Rule.JSON_PATHS),
  ORACLE(Rule.Q_STRINGS);

  enum Rule {
    NESTED_COMMENTS,
    /** A carriage return ends a line comment, as a line feed does everywhere. */
    RETURN_ENDS_COMMENT,
    /** {@code #} starts one, {@code --} only before a space, and {@code /*!} holds code. */
    MYSQL_COMMENTS,
    SLASH_COMMENTS,
    BACKSLASH_ESCAPES,
    /** A backslash escapes in {@code E'...'}. */
    E_STRINGS,
    /** As in {@code q'[it's]'}. */
    Q_STRINGS,
    DOLLAR_QUOTES,
    DOUBLE_QUOTED_STRINGS,
    BRACKETED_NAMES,
    /** In {@code payload:customer.Name}, letter case counts. */
    JSON_PATHS
  }

  @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
  private final Set<Rule> rules;

  SqlSyntax(Rule... rules) {
    this.rules = Set.of(rules);
  }

  /** The syntax of the database behind a JDBC URL. */
  public static SqlSyntax ofUrl(String url) {
    String[] parts = url.split(":", 3);
    return switch (parts.length < 3 ? "" : parts[1]) {
      case "mysql", "mariadb" -> MYSQL;
      case "sqlserver", "jtds" -> SQL_SERVER;
      case "sqlite" -> SQLITE;
      case "snowflake" -> SNOWFLAKE;
      case "oracle" -> ORACLE;
      default -> STANDARD;
    };
  }

  boolean has(Rule rule) {
    return rules.contains(rule);
  }
}
