package dev.starloom.init;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.starloom.project.yaml.Variables;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes a project file, comments and all. */
public final class YamlWriter {
  private static final int WIDTH = 100;
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\uFEFF]");

  private final StringBuilder text = new StringBuilder();

  /** A value that is read from the environment. */
  public record Variable(String name) {}

  /** A text in which each {@code ${NAME}} is filled in when the project is read. */
  record Template(String text) {}

  /** Settings from their names and values in turn, less those that are empty, false or 0. */
  public static Map<String, Object> settings(Object... namesAndValues) {
    Map<String, Object> settings = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      Object value = namesAndValues[i + 1];
      boolean isEmpty =
          value instanceof Collection<?> list
              ? list.isEmpty()
              : List.of("", false, 0, Map.of()).contains(value);
      if (!isEmpty) {
        settings.put(namesAndValues[i].toString(), value);
      }
    }
    return settings;
  }

  /** A scalar that reads back as this very text. */
  static String text(String value) {
    if (value.matches("[\\p{L}_]([\\p{L}\\p{N}_./ -]*[\\p{L}\\p{N}_./-])?")
        && !value.equalsIgnoreCase("null")) {
      return value;
    }
    String escaped = Variables.escape(value);
    if (escaped.contains("\"") && !escaped.contains("'") && !UNPRINTABLE.matcher(escaped).find()) {
      return "'" + escaped + "'";
    }
    return UNPRINTABLE
        .matcher(new TextNode(escaped).toString())
        .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
  }

  static String list(Collection<String> values) {
    return values.stream().map(YamlWriter::text).collect(joining(", ", "[", "]"));
  }

  /** The name, with a number after it if it is taken. */
  public static String unused(String name, Collection<String> taken) {
    String free = name;
    for (int number = 2; taken.contains(free); number++) {
      free = name + "_" + number;
    }
    return free;
  }

  /** Its start, of up to that many bytes. */
  public static String shortened(String name, int bytes) {
    CharBuffer characters = CharBuffer.wrap(name);
    StandardCharsets.UTF_8.newEncoder().encode(characters, ByteBuffer.allocate(bytes), true);
    return name.substring(0, characters.position());
  }

  /** Writes a map with a line for each entry. Those entries take one line each if they fit. */
  public void block(int depth, String name, Map<?, ?> entries) {
    line(depth, text(name) + ":");
    entries.forEach((key, value) -> entry(depth + 1, key.toString(), value));
  }

  private void entry(int depth, String name, Object value) {
    String oneLine = text(name) + ": " + inline(value);
    if (value instanceof Map<?, ?> map && 2 * depth + oneLine.length() > WIDTH) {
      block(depth, name, map);
    } else if (value instanceof String lines && isLiteralBlock(lines)) {
      line(depth, text(name) + ": |-");
      Variables.escape(lines).lines().forEach(each -> line(depth + 1, each));
    } else if (value instanceof Collection<?> list
        && 2 * depth + oneLine.length() > WIDTH
        && list.stream().allMatch(item -> item.toString().matches("[\\w.]+"))) {
      line(depth, text(name) + ":");
      wrapped(depth + 1, "", inline(value));
    } else if (value instanceof Collection<?> list && 2 * depth + oneLine.length() > WIDTH) {
      line(depth, text(name) + ":");
      list.forEach(item -> item(depth + 1, item));
    } else {
      line(depth, oneLine);
    }
  }

  private void item(int depth, Object value) {
    if (value instanceof Map<?, ?> map) {
      int start = text.length();
      map.forEach((key, each) -> entry(depth + 1, key.toString(), each));
      text.setCharAt(start + 2 * depth, '-');
    } else {
      line(depth, "- " + inline(value));
    }
  }

  private static boolean isLiteralBlock(String value) {
    return (value.contains("\n") || (value.contains("\"") && value.contains("'")))
        && value.equals(value.strip())
        && !UNPRINTABLE.matcher(value.replaceAll("[\r\n\t]", "")).find();
  }

  private static String inline(Object value) {
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(each -> text(each.getKey().toString()) + ": " + inline(each.getValue()))
          .collect(joining(", ", "{", "}"));
    }
    if (value instanceof Collection<?> list) {
      return list.stream()
          .map(item -> inline(item instanceof Map ? item : item.toString()))
          .collect(joining(", ", "[", "]"));
    }
    if (value instanceof Variable variable) {
      return "\"${" + variable.name() + "}\"";
    }
    if (value instanceof Template template) {
      return Variables.isUsedIn(template.text())
          ? new TextNode(template.text()).toString()
          : text(template.text());
    }
    return value instanceof String string ? text(string) : value.toString();
  }

  public YamlWriter line(int depth, String line) {
    text.append(("  ".repeat(depth) + line).stripTrailing()).append('\n');
    return this;
  }

  YamlWriter comment(int depth, String comment) {
    wrapped(depth, "# ", comment.replaceAll("[\\s\\p{C}\\p{Zl}\\p{Zp}]+", " "));
    return this;
  }

  private void wrapped(int depth, String start, String words) {
    Matcher lines =
        Pattern.compile("\\S.{0," + Math.max(1, WIDTH - 2 * depth - 3) + "}(?= |$)|\\S+")
            .matcher(words);
    while (lines.find()) {
      line(depth, start + lines.group());
    }
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
