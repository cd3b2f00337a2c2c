package dev.starloom.project;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in environment variables, written {@code ${NAME}}; a doubled dollar sign escapes one. */
record Variables(Map<String, String> environment, Secrets secrets) {
  private static final Pattern USE = Pattern.compile("\\$(\\$?)\\{(\\w+)}");

  String expand(String text) {
    return USE.matcher(text)
        .replaceAll(
            use ->
                Matcher.quoteReplacement(
                    use.group(1).isEmpty() ? valueOf(use.group(2)) : use.group().substring(1)));
  }

  private String valueOf(String name) {
    String value = environment.get(name);
    if (value == null) {
      throw new IllegalArgumentException("the environment variable " + name + " is not set.");
    }
    secrets.noteVariable(name, value);
    return value;
  }
}
