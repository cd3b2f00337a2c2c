package dev.starloom.source.typing;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A java.time pattern, translated so that DuckDB can apply it in bulk. */
public final class DatePattern {
  private static final Pattern TOKEN =
      Pattern.compile("'((?:[^']|'')*)'|([A-Za-z])\\2*|[^A-Za-z']|(')");
  private static final int MOST_OPTIONAL_PARTS = 4;

  /**
   * One choice of the pattern's optional parts.
   *
   * @param shape a regular expression for the text
   * @param format for {@code strptime}
   */
  public record Form(String shape, String format) {
    private Form then(Form next) {
      return new Form(shape + next.shape, format + next.format);
    }
  }

  private static final Form NOTHING = new Form("", "");

  private final List<Form> forms;
  private Form dayOnly = NOTHING;
  private Form soFar = NOTHING;
  private boolean hasSeenTime;

  /** Throws an {@link IllegalArgumentException} whose message is fit to show. */
  public DatePattern(String pattern) {
    if (pattern.chars().filter(c -> c == '[').count() > MOST_OPTIONAL_PARTS) {
      throw new IllegalArgumentException("it has more than four optional parts.");
    }
    forms = expand(TOKEN.matcher(pattern));
    String all = forms.get(0).format();
    if (!all.matches(".*%[Yy].*") || !all.matches(".*%[mbBj].*")) {
      throw new IllegalArgumentException(
          "it needs a year (yyyy) and a month (MM; mm is the minute).");
    }
    if (all.contains("%I") && !all.contains("%p")) {
      throw new IllegalArgumentException(
          "hh counts to 12 and needs a for AM or PM; HH counts to 23.");
    }
  }

  /** The longest first. */
  public List<Form> forms() {
    return forms;
  }

  /** The part before the time of day. */
  Form dayOnly() {
    return dayOnly.format().matches(".*%[Yy].*") ? dayOnly : forms.get(0);
  }

  private List<Form> expand(Matcher tokens) {
    List<Form> heads = List.of(NOTHING);
    while (tokens.find() && !tokens.group().equals("]")) {
      List<Form> tails = new ArrayList<>();
      if (tokens.group().equals("[")) {
        tails.addAll(expand(tokens));
        tails.add(NOTHING);
      } else {
        tails.add(translate(tokens));
      }
      heads = heads.stream().flatMap(head -> tails.stream().map(head::then)).toList();
    }
    return heads;
  }

  private Form translate(Matcher token) {
    if (token.group(3) != null) {
      throw new IllegalArgumentException("a quote is never closed.");
    }
    boolean isField = token.group(2) != null;
    Form form =
        isField
            ? field(token.group())
            : text(token.group(1) == null ? token.group() : token.group(1));
    soFar = soFar.then(form);
    hasSeenTime |= isField && "HhmsSaXxZ".contains(token.group(2));
    if (isField && !hasSeenTime) {
      dayOnly = soFar;
    }
    return form;
  }

  private static Form text(String quoted) {
    String text = quoted.isEmpty() ? "'" : quoted.replace("''", "'");
    return new Form(text.replaceAll("\\p{Punct}", "\\\\$0"), text.replace("%", "%%"));
  }

  private static Form field(String letters) {
    String word = "[A-Za-z]+";
    String two = "[0-9]{1,2}";
    return switch (letters) {
      case "yyyy", "uuuu", "y", "u" -> new Form("[0-9]{4}", "%Y");
      case "yy", "uu" -> new Form("[0-9]{2}", "%y");
      case "M", "MM" -> new Form(two, "%m");
      case "MMM" -> new Form(word, "%b");
      case "MMMM" -> new Form(word, "%B");
      case "d", "dd" -> new Form(two, "%d");
      case "DDD" -> new Form("[0-9]{3}", "%j");
      case "E", "EEE" -> new Form(word, "%a");
      case "EEEE" -> new Form(word, "%A");
      case "H", "HH" -> new Form(two, "%H");
      case "h", "hh" -> new Form(two, "%I");
      case "m", "mm" -> new Form(two, "%M");
      case "s", "ss" -> new Form(two, "%S");
      case "S", "SS", "SSS", "SSSS", "SSSSS", "SSSSSS" -> new Form("[0-9]{1,6}", "%f");
      case "a" -> new Form("[AaPp][Mm]", "%p");
      case "X", "XX", "XXX", "x", "xx", "xxx", "Z" -> new Form("(?:Z|[-+][0-9:]{2,5})", "%z");
      default ->
          throw new IllegalArgumentException(
              letters
                  + " is not supported. Use yyyy, yy, MM, MMM, dd, HH, hh, mm, ss, SSS, a, EEE or"
                  + " XXX.");
    };
  }
}
