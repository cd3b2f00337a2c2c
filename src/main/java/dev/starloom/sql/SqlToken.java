package dev.starloom.sql;

import java.util.Locale;

/** One piece of SQL, as it was written. */
public record SqlToken(Kind kind, String text) {
  /** What a piece is. */
  public enum Kind {
    SPACE,
    LINE_COMMENT,
    BLOCK_COMMENT,
    /** A keyword or an unquoted name. */
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    /** As in {@code :watermark}. */
    PARAMETER,
    /** An operator or punctuation. */
    SIGN,
    /** A quote or comment that never ends, with all that follows it. */
    UNCLOSED
  }

  /** Whether the database reads it: it is no space and no comment. */
  public boolean isCode() {
    return kind != Kind.SPACE && kind != Kind.LINE_COMMENT && kind != Kind.BLOCK_COMMENT;
  }

  public boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }

  /** The letters before a string's quote, as in {@code X'1f'}. */
  public String prefix() {
    return kind == Kind.STRING && Character.isLetter(text.charAt(0))
        ? text.substring(0, text.indexOf('\''))
        : "";
  }

  /** Without its quotes, or a parameter's colon. Backslashes stay as they are. */
  public String content() {
    if (kind != Kind.STRING && kind != Kind.QUOTED_NAME) {
      return kind == Kind.PARAMETER ? text.substring(1) : text;
    }
    if (text.startsWith("$")) {
      int tag = text.indexOf('$', 1) + 1;
      return text.substring(tag, text.length() - tag);
    }
    String mark = text.substring(text.length() - 1);
    return text.substring(prefix().length() + 1, text.length() - 1).replace(mark + mark, mark);
  }

  /** The column, table or parameter that it names, in lower case as a project has it. */
  public String name() {
    return content().toLowerCase(Locale.ROOT);
  }

  /** In lower case, where case makes no difference. */
  public String canonical() {
    return switch (kind) {
      case WORD, NUMBER -> text.toLowerCase(Locale.ROOT);
      default -> prefix().toLowerCase(Locale.ROOT) + text.substring(prefix().length());
    };
  }
}
