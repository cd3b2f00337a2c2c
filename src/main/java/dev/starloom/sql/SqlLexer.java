package dev.starloom.sql;

import dev.starloom.sql.SqlSyntax.Rule;
import dev.starloom.sql.SqlToken.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;

/** Cuts any text into tokens, in one pass. Joined, they are the text again. */
final class SqlLexer {
  private static final String OPERATOR_SIGNS = "+-*/<>=~!%^&|";

  private final String sql;
  private final SqlSyntax syntax;
  private int at;

  private SqlLexer(String sql, SqlSyntax syntax) {
    this.sql = sql;
    this.syntax = syntax;
  }

  static List<SqlToken> tokensOf(String sql, SqlSyntax syntax) {
    SqlLexer lexer = new SqlLexer(sql, syntax);
    List<SqlToken> tokens = new ArrayList<>();
    while (lexer.at < sql.length()) {
      int start = lexer.at;
      tokens.add(new SqlToken(lexer.next(), sql.substring(start, lexer.at)));
    }
    return List.copyOf(tokens);
  }

  /** Moves past one token. */
  private Kind next() {
    int first = peek(0);
    if (isSpace(first)) {
      skipWhile(SqlLexer::isSpace);
      return Kind.SPACE;
    }
    if (startsLineComment()) {
      skipWhile(each -> each != '\n' && (each != '\r' || !syntax.has(Rule.RETURN_ENDS_COMMENT)));
      return Kind.LINE_COMMENT;
    }
    if (startsBlockComment()) {
      return blockComment();
    }
    if (first == '\'' || (first == '"' && syntax.has(Rule.DOUBLE_QUOTED_STRINGS))) {
      return quoted(Kind.STRING, first, syntax.has(Rule.BACKSLASH_ESCAPES) ? "\\" : "");
    }
    if (first == '"' || first == '`' || (first == '[' && syntax.has(Rule.BRACKETED_NAMES))) {
      return quoted(Kind.QUOTED_NAME, first == '[' ? ']' : first, "");
    }
    if (first == '$' && syntax.has(Rule.DOLLAR_QUOTES)) {
      return dollar();
    }
    if (first == ':') {
      return colon();
    }
    if (isDigit(first)) {
      return number();
    }
    return isNamePart(first) ? wordOrPrefixedString() : sign();
  }

  private boolean startsLineComment() {
    if (syntax.has(Rule.MYSQL_COMMENTS)) {
      return isAt("#") || (isAt("--") && peek(2) <= ' ');
    }
    return isAt("--") || (isAt("//") && syntax.has(Rule.SLASH_COMMENTS));
  }

  private boolean startsBlockComment() {
    return isAt("/*") && !(syntax.has(Rule.MYSQL_COMMENTS) && (isAt("/*!") || isAt("/*M!")));
  }

  private Kind blockComment() {
    int depth = 0;
    while (at < sql.length()) {
      if (isAt("/*") && (depth == 0 || syntax.has(Rule.NESTED_COMMENTS))) {
        depth++;
        at += 2;
      } else if (isAt("*/")) {
        at += 2;
        if (--depth == 0) {
          return Kind.BLOCK_COMMENT;
        }
      } else {
        at++;
      }
    }
    return unclosed();
  }

  /** Up to a closing mark that is neither doubled nor after one of the escapes. */
  private Kind quoted(Kind kind, int mark, String escapes) {
    for (at++; at < sql.length(); at++) {
      if (escapes.indexOf(peek(0)) >= 0 || (peek(0) == mark && peek(1) == mark)) {
        at++;
      } else if (peek(0) == mark) {
        at++;
        return kind;
      }
    }
    return unclosed();
  }

  private Kind dollar() {
    int start = at++;
    if (!isDigit(peek(0))) {
      skipWhile(SqlLexer::isNamePart);
    }
    return isAt("$") ? stringUpTo(sql.substring(start, ++at)) : Kind.SIGN;
  }

  private Kind stringUpTo(String end) {
    int found = sql.indexOf(end, at);
    if (found < 0) {
      return unclosed();
    }
    at = found + end.length();
    return Kind.STRING;
  }

  private Kind unclosed() {
    at = sql.length();
    return Kind.UNCLOSED;
  }

  /** Straight after a value, a colon belongs to a slice, a struct or a path: {@code a[1:n]}. */
  private Kind colon() {
    boolean followsValue = at > 0 && (isNamePart(peek(-1)) || "]'\"`".indexOf(peek(-1)) >= 0);
    at++;
    if (isAt(":")) {
      at++;
    } else if (followsValue && syntax.has(Rule.JSON_PATHS)) {
      skipWhile(each -> isNamePart(each) || each == '.');
    } else if (!followsValue && isNamePart(peek(0)) && !isDigit(peek(0))) {
      skipWhile(SqlLexer::isNamePart);
      return Kind.PARAMETER;
    }
    return Kind.SIGN;
  }

  private Kind number() {
    skipWhile(SqlLexer::isNamePart);
    if (isAt(".") && isDigit(peek(1))) {
      at++;
      skipWhile(SqlLexer::isNamePart);
    }
    if (Character.toLowerCase(peek(-1)) == 'e' && (isAt("-") || isAt("+")) && isDigit(peek(1))) {
      at++;
      skipWhile(SqlLexer::isDigit);
    }
    return Kind.NUMBER;
  }

  private Kind wordOrPrefixedString() {
    int start = at;
    skipWhile(each -> isNamePart(each) || each == '$');
    String prefix = isAt("'") ? sql.substring(start, at).toLowerCase(Locale.ROOT) : "";
    if (prefix.equals("e") && syntax.has(Rule.E_STRINGS)) {
      return quoted(Kind.STRING, '\'', "\\");
    }
    if ((prefix.equals("q") || prefix.equals("nq")) && syntax.has(Rule.Q_STRINGS)) {
      int pair = "[({<".indexOf(peek(1));
      char mark = pair < 0 ? (char) peek(1) : "])}>".charAt(pair);
      at += 2;
      return stringUpTo(mark + "'");
    }
    return prefix.equals("n") || prefix.equals("x") || prefix.equals("b") ? next() : Kind.WORD;
  }

  /** An operator has as many signs as it can, but in {@code a=-1} the minus is the number's. */
  private Kind sign() {
    int first = peek(0);
    at += Character.charCount(first);
    while (OPERATOR_SIGNS.indexOf(first) >= 0
        && OPERATOR_SIGNS.indexOf(peek(0)) >= 0
        && !isAt("+")
        && !isAt("-")
        && !startsLineComment()
        && !startsBlockComment()) {
      at++;
    }
    return Kind.SIGN;
  }

  private boolean isAt(String text) {
    return sql.startsWith(text, at);
  }

  /** The character that far ahead, or -1 past the end. */
  private int peek(int ahead) {
    return at + ahead < sql.length() ? sql.codePointAt(at + ahead) : -1;
  }

  private void skipWhile(IntPredicate isPart) {
    while (at < sql.length() && isPart.test(peek(0))) {
      at += Character.charCount(peek(0));
    }
  }

  private static boolean isSpace(int character) {
    return Character.isWhitespace(character) || Character.isSpaceChar(character);
  }

  private static boolean isDigit(int character) {
    return character >= '0' && character <= '9';
  }

  private static boolean isNamePart(int character) {
    return Character.isUnicodeIdentifierPart(character)
        && !Character.isIdentifierIgnorable(character);
  }
}
