package dev.starloom.pgwire.parse;

import dev.starloom.pgwire.value.PgError;
import dev.starloom.pgwire.value.SqlState;
import dev.starloom.sql.SqlToken;
import dev.starloom.sql.SqlToken.Kind;
import dev.starloom.sql.UserSql;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The tokens of one statement, and a parser's place among them. */
final class PgTokens {
  static final int DEEPEST = 200;

  private static final Set<String> RESERVED =
      Set.of(
          ("all and any array as asc between both case cast collate cross desc distinct else end except"
                  + " false fetch for from full group having ilike in inner intersect into is join lateral"
                  + " leading left like limit natural not null offset on only or order outer right select"
                  + " similar some table tablesample then trailing true union using when where window with")
              .split(" "));
  private static final Set<String> QUERY_STARTS = Set.of("select", "with", "values", "table");
  private static final Set<String> AFTER_QUERIES =
      Set.of(")", "union", "intersect", "except", "order", "limit", "offset", "fetch");
  private static final Pattern ESCAPE =
      Pattern.compile("(?s)''|\\\\(?:([0-7]{1,3})|x(\\p{XDigit}{1,2})|u(\\p{XDigit}{4})|(.))");

  private final List<Token> tokens;
  private final int[] closers;
  private final int end;
  private int at;
  private int depth;

  /**
   * @param value a word in lower case; a string or quoted name without its quotes
   */
  record Token(Kind kind, String value, int offset, String written) {}

  private PgTokens(List<Token> tokens) {
    this.tokens = tokens;
    Token last = tokens.get(tokens.size() - 1);
    this.end = last.offset() + last.written().length();
    this.closers = new int[tokens.size()];
    Deque<Integer> open = new ArrayDeque<>();
    for (int i = 0; i < tokens.size(); i++) {
      if (word(i).equals("(")) {
        open.push(i);
        checkDepth(open.size());
      } else if (word(i).equals(")") && !open.isEmpty()) {
        closers[open.pop()] = i;
      }
    }
  }

  /** The statements of a text, but for empty ones. */
  static List<PgTokens> split(String text) {
    List<PgTokens> statements = new ArrayList<>();
    List<Token> current = new ArrayList<>();
    int offset = 0;
    for (SqlToken token : UserSql.of(text).tokens()) {
      if (token.kind() == Kind.UNCLOSED || token.text().startsWith("`")) {
        throw SqlState.SYNTAX_ERROR.errorAt(
            offset, "unterminated or misquoted text, name or comment");
      }
      if (token.text().equals(";")) {
        if (!current.isEmpty()) {
          statements.add(new PgTokens(current));
          current = new ArrayList<>();
        }
      } else if (token.isCode()) {
        current.add(new Token(token.kind(), valueOf(token, offset), offset, token.text()));
      }
      offset += token.text().length();
    }
    if (!current.isEmpty()) {
      statements.add(new PgTokens(current));
    }
    return statements;
  }

  private static String valueOf(SqlToken token, int offset) {
    return switch (token.prefix().toLowerCase(Locale.ROOT)) {
      case "e" ->
          ESCAPE
              .matcher(token.text().substring(2, token.text().length() - 1))
              .replaceAll(escape -> Matcher.quoteReplacement(unescaped(escape)));
      case "b", "x" ->
          throw SqlState.FEATURE_NOT_SUPPORTED.errorAt(offset, "Bit strings are not supported.");
      default -> token.kind() == Kind.WORD ? token.canonical() : token.content();
    };
  }

  private static String unescaped(java.util.regex.MatchResult escape) {
    for (int group = 1; group <= 3; group++) {
      if (escape.group(group) != null) {
        int code = Integer.parseInt(escape.group(group), group == 1 ? 8 : 16);
        if (code == 0 || (code > 127 && group < 3)) {
          throw SqlState.BAD_CHARACTER.error(
              "Write characters beyond ASCII as they are, or as \\uXXXX.");
        }
        return Character.toString(code);
      }
    }
    String plain = Objects.toString(escape.group(4), "'");
    int control = "bfnrt".indexOf(plain);
    return control < 0 ? plain : "\b\f\n\r\t".substring(control, control + 1);
  }

  private String word(int index) {
    Kind kind = index < tokens.size() ? tokens.get(index).kind() : Kind.SPACE;
    return kind == Kind.WORD || kind == Kind.SIGN ? tokens.get(index).value() : "";
  }

  /** The keyword or sign so far ahead; empty for any other token, and at the end. */
  String peek(int ahead) {
    return word(at + ahead);
  }

  Kind kind(int ahead) {
    return at + ahead < tokens.size() ? tokens.get(at + ahead).kind() : Kind.SPACE;
  }

  boolean isAtEnd() {
    return at == tokens.size();
  }

  int offset() {
    return isAtEnd() ? end : tokens.get(at).offset();
  }

  int end() {
    return end;
  }

  Token next() {
    if (isAtEnd()) {
      throw unexpected();
    }
    return tokens.get(at++);
  }

  /** Moves past these keywords or signs, if all of them come next. */
  boolean take(String... words) {
    for (int i = 0; i < words.length; i++) {
      if (!peek(i).equals(words[i])) {
        return false;
      }
    }
    at += words.length;
    return true;
  }

  boolean takeAny(String... words) {
    return Arrays.stream(words).anyMatch(this::take);
  }

  void expect(String... words) {
    for (String word : words) {
      if (!take(word)) {
        throw unexpected();
      }
    }
  }

  String expect(Kind kind) {
    if (kind(0) != kind) {
      throw unexpected();
    }
    return next().value();
  }

  /** Whether a name comes next that is no reserved word. */
  boolean isAtName() {
    return kind(0) == Kind.QUOTED_NAME || (kind(0) == Kind.WORD && !RESERVED.contains(peek(0)));
  }

  String name() {
    if (!isAtName()) {
      throw unexpected();
    }
    return next().value();
  }

  /** A name where a reserved word is one too, as after a dot. */
  String label() {
    return kind(0) == Kind.WORD ? next().value() : name();
  }

  /** Whether a query starts so far ahead, and not an expression or a join that starts with one. */
  boolean isQueryAt(int ahead) {
    int index = at + ahead;
    for (; word(index).equals("("); index++) {
      int after = closers[index] + 1;
      if (after < tokens.size() && !AFTER_QUERIES.contains(word(after))) {
        return false;
      }
    }
    return QUERY_STARTS.contains(word(index));
  }

  <T> List<T> list(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (take(","));
    return items;
  }

  <T> T inBrackets(Supplier<T> content) {
    expect("(");
    T result = content.get();
    expect(")");
    return result;
  }

  /** Parses something that may contain its own kind. */
  <T> T nested(Supplier<T> part) {
    checkDepth(++depth);
    T result = part.get();
    depth--;
    return result;
  }

  private void checkDepth(int reached) {
    if (reached > DEEPEST) {
      throw SqlState.LIMIT_EXCEEDED.error("The statement is nested over " + DEEPEST + " deep.");
    }
  }

  PgError unexpected() {
    return SqlState.SYNTAX_ERROR.errorAt(
        offset(),
        isAtEnd()
            ? "syntax error at end of input"
            : "syntax error at or near \"" + tokens.get(at).written() + "\"");
  }

  PgError unsupported(String what) {
    return SqlState.FEATURE_NOT_SUPPORTED.errorAt(offset(), what + " is not supported.");
  }
}
