package dev.starloom.mdx.parse;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Splits MDX into tokens, and hands them to the parsers. */
public final class MdxLexer {
  static final int LONGEST_TEXT = 8_000_000;
  private static final int MOST_TOKENS = 2_000_000;

  private static final Pattern NUMBER = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");
  private static final Pattern WORD = Pattern.compile("[\\p{L}_$][\\p{L}\\p{M}\\p{N}_]*");
  private static final Pattern BARE_KEY = Pattern.compile("[\\p{L}\\p{N}_]+");
  private static final Pattern SIGN = Pattern.compile("<>|<=|>=|\\|\\||[-+*/^=<>(){},.:;!]");

  private final String mdx;
  private final MdxPosition origin;
  private final List<MdxToken> tokens = new ArrayList<>();
  private int offset;
  private int next;

  /**
   * @param origin where this text starts in the one that errors are shown in
   */
  public MdxLexer(String mdx, MdxPosition origin) {
    this.mdx = mdx;
    this.origin = origin;
    if (mdx.length() > LONGEST_TEXT) {
      throw origin.error(ErrorCode.TOO_LARGE, "The statement is over 8,000,000 characters long.");
    }
    while (skipBlanks()) {
      if (tokens.size() == MOST_TOKENS) {
        throw here()
            .error(
                ErrorCode.TOO_LARGE, "The statement has over 2,000,000 names, values and signs.");
      }
      tokens.add(read());
    }
    tokens.add(new MdxToken(MdxToken.Kind.END, "", here()));
  }

  public static MdxLexer of(String mdx, @Nullable Location location) {
    return new MdxLexer(mdx, new MdxPosition(new MdxPosition.Text(mdx, location), 0));
  }

  /** The words and names, also those of a formula in quotes. */
  public Stream<String> names() {
    return tokens.stream()
        .flatMap(
            token ->
                switch (token.kind()) {
                  case WORD, NAME, STRING -> Stream.of(token.text());
                  case QUOTED -> namesInQuoted(token.text());
                  default -> Stream.empty();
                });
  }

  private static Stream<String> namesInQuoted(String text) {
    try {
      return of(text, null).names();
    } catch (Failure onlyAString) {
      return Stream.of(text);
    }
  }

  private MdxPosition here() {
    return new MdxPosition(origin.text(), origin.offset() + offset);
  }

  private boolean skipBlanks() {
    while (offset < mdx.length()) {
      char c = mdx.charAt(offset);
      if (Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF') {
        offset++;
      } else if (mdx.startsWith("--", offset) || mdx.startsWith("//", offset)) {
        int end = mdx.indexOf('\n', offset);
        offset = end < 0 ? mdx.length() : end;
      } else if (mdx.startsWith("/*", offset)) {
        int end = mdx.indexOf("*/", offset + 2);
        if (end < 0) {
          throw here().error(ErrorCode.MDX_SYNTAX, "This comment never ends.");
        }
        offset = end + 2;
      } else {
        return true;
      }
    }
    return false;
  }

  private MdxToken read() {
    MdxPosition start = here();
    char c = mdx.charAt(offset);
    if (c == '&') {
      offset++;
      return mdx.startsWith("[", offset)
          ? enclosed(MdxToken.Kind.KEY, ']', start)
          : matched(MdxToken.Kind.KEY, BARE_KEY, start)
              .orElseThrow(
                  () ->
                      start.error(ErrorCode.MDX_SYNTAX, "A key must follow &. Join text with +."));
    }
    return switch (c) {
      case '@' -> {
        offset++;
        yield matched(MdxToken.Kind.PARAMETER, WORD, start)
            .orElseThrow(
                () -> start.error(ErrorCode.MDX_SYNTAX, "A parameter's name must follow @."));
      }
      case '[' -> enclosed(MdxToken.Kind.NAME, ']', start);
      case '"' -> enclosed(MdxToken.Kind.STRING, c, start);
      case '\'' -> enclosed(MdxToken.Kind.QUOTED, c, start);
      default ->
          matched(MdxToken.Kind.WORD, WORD, start)
              .or(() -> matched(MdxToken.Kind.NUMBER, NUMBER, start))
              .or(() -> matched(MdxToken.Kind.SIGN, SIGN, start))
              .orElseThrow(
                  () -> start.error(ErrorCode.MDX_SYNTAX, "MDX has no use for " + c + " here."));
    };
  }

  private Optional<MdxToken> matched(MdxToken.Kind kind, Pattern pattern, MdxPosition start) {
    Matcher matcher = pattern.matcher(mdx).region(offset, mdx.length());
    if (!matcher.lookingAt()) {
      return Optional.empty();
    }
    offset = matcher.end();
    return Optional.of(new MdxToken(kind, matcher.group(), start));
  }

  /** A doubled closing character stands for itself. */
  private MdxToken enclosed(MdxToken.Kind kind, char close, MdxPosition start) {
    StringBuilder text = new StringBuilder();
    while (true) {
      int end = mdx.indexOf(close, offset + 1);
      if (end < 0) {
        throw start.error(ErrorCode.MDX_SYNTAX, "The closing " + close + " is missing.");
      }
      text.append(mdx, offset + 1, end);
      offset = end + 1;
      if (offset == mdx.length() || mdx.charAt(offset) != close) {
        return new MdxToken(kind, text.toString(), start);
      }
      text.append(close);
    }
  }

  MdxToken peek() {
    return peek(0);
  }

  MdxToken peek(int ahead) {
    return tokens.get(Math.min(next + ahead, tokens.size() - 1));
  }

  /** The text from one token up to the next that is to be taken. */
  String textSince(MdxToken first) {
    return mdx.substring(
            first.position().offset() - origin.offset(),
            peek().position().offset() - origin.offset())
        .strip();
  }

  <T> List<T> separated(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (skip(","));
    return items;
  }

  int wholeNumber() {
    if (!peek().text().matches("\\d{1,9}")) {
      throw expected("a whole number");
    }
    return Integer.parseInt(take().text());
  }

  MdxToken take() {
    MdxToken token = peek();
    next++;
    return token;
  }

  /** Takes the next token if it is this word or sign. */
  boolean skip(String wordOrSign) {
    boolean isThere = peek().is(wordOrSign);
    next += isThere ? 1 : 0;
    return isThere;
  }

  void expect(String wordOrSign) {
    if (!skip(wordOrSign)) {
      throw expected(wordOrSign);
    }
  }

  void expectEnd() {
    skip(";");
    if (peek().kind() != MdxToken.Kind.END) {
      throw expected("the end of the statement");
    }
  }

  Failure expected(String what) {
    MdxToken found = peek();
    return found
        .position()
        .error(
            ErrorCode.MDX_SYNTAX,
            "Expected "
                + what
                + (found.kind() == MdxToken.Kind.END ? ", but the text ends." : "."));
  }
}
