package dev.starloom.source.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the folders in a file's path that are named as Hive and Spark do: {@code year=2024/}. */
public final class PartitionFolders {
  private static final Pattern FOLDER = Pattern.compile("(?<![^/])([^/=]+)=([^/]*)/");
  private static final Set<String> NULLS = Set.of("__HIVE_DEFAULT_PARTITION__", "NULL");

  private PartitionFolders() {}

  /** Each such folder's value by its name, the outermost first. NULL is the empty text. */
  public static Map<String, String> in(String path) {
    Map<String, String> values = new LinkedHashMap<>();
    for (Matcher folder = FOLDER.matcher(path); folder.find(); ) {
      values.put(
          unescaped(folder.group(1)),
          NULLS.contains(folder.group(2)) ? "" : unescaped(folder.group(2)));
    }
    return values;
  }

  /** The pattern that also matches the other partitions of a path's table. */
  public static String patternOf(String path) {
    return FOLDER.matcher(path).replaceAll("$1=*/");
  }

  private static String unescaped(String text) {
    return URLDecoder.decode(
        text.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
  }
}
