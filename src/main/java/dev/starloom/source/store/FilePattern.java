package dev.starloom.source.store;

import dev.starloom.project.scalar.RemoteUrl;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** A source's {@code file}: a fixed folder, and a name or a pattern below it. */
public final class FilePattern {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

  /** A year or the like that the pattern spells out is part of what orders its files. */
  private static final Pattern NUMBERS_AT_END = Pattern.compile("\\d[\\d/_. -]*$");

  /** What upload and download programs call a file until it is whole. */
  private static final Pattern UNFINISHED =
      Pattern.compile("(?i)\\.(part|partial|filepart|crdownload|tmp)$");

  /** Beside a table's files: a marker, and the output of tasks that have not been committed. */
  private static final Set<String> SPARKS_OWN = Set.of("_SUCCESS", "_temporary");

  private final String folder;
  private final String glob;
  private final PathMatcher matcher;
  private final int orderStart;

  public FilePattern(String fileOrUrl) {
    String text = RemoteUrl.withoutQuery(fileOrUrl);
    String written = folderOf(text);
    String name = normalized(written);
    folder = name.isEmpty() || name.endsWith("/") ? name : name + "/";
    glob = text.substring(written.length());
    matcher = matcherOf(glob);
    String start = folder + text.substring(written.length(), fixedLengthOf(text));
    Matcher numbers = NUMBERS_AT_END.matcher(start);
    orderStart = numbers.find() ? numbers.start() : start.length();
  }

  private static PathMatcher matcherOf(String glob) {
    try {
      // As in a shell, **/ also stands for no folder at all.
      return FileSystems.getDefault().getPathMatcher("glob:" + glob.replace("**/", "{**/,}"));
    } catch (PatternSyntaxException e) {
      // It may be the very name of a file, as in "sales [1.csv".
      return path -> path.toString().equals(glob);
    }
  }

  private static int fixedLengthOf(String text) {
    // The brackets of an IPv6 address are no wildcard.
    int path = RemoteUrl.isUrl(text) ? text.indexOf('/', text.indexOf("//") + 2) : 0;
    Matcher wildcard = WILDCARD.matcher(text);
    return path >= 0 && wildcard.find(path) ? wildcard.start() : text.length();
  }

  public static boolean hasWildcard(String text) {
    return fixedLengthOf(text) < text.length();
  }

  /**
   * Whether patterns pass over a file or folder of this name, as over a spreadsheet's lock file.
   */
  public static boolean isHidden(String name) {
    return name.startsWith(".") || name.startsWith("~$") || SPARKS_OWN.contains(name);
  }

  /** The fixed folder as it is written; empty for the project's own. */
  static String folderOf(String text) {
    return text.substring(0, text.lastIndexOf('/', fixedLengthOf(text)) + 1);
  }

  /** A path without detours such as {@code ./}. A URL stays as it is. */
  public static String normalized(String path) {
    return RemoteUrl.isUrl(path)
        ? path
        : Path.of(path).normalize().toString().replace(java.io.File.separatorChar, '/');
  }

  /** What the names of its files start with. */
  public String folderName() {
    return folder;
  }

  /** What all of its files' paths below the folder start with. */
  public String fixedStart() {
    return glob.substring(0, fixedLengthOf(glob)).split("\\\\", 2)[0];
  }

  /** How many names a path below the folder may have. */
  public int depth() {
    return hasAnyDepth() ? Integer.MAX_VALUE : glob.split("/", -1).length;
  }

  public boolean hasAnyDepth() {
    return glob.contains("**");
  }

  /**
   * Whether it matches a path below its folder, which is neither hidden nor an unfinished upload.
   */
  public boolean takes(String belowFolder) {
    return matcher.matches(Path.of(belowFolder))
        && Arrays.stream(belowFolder.split("/", -1)).noneMatch(FilePattern::isHidden)
        && (!UNFINISHED.matcher(belowFolder).find() || UNFINISHED.matcher(glob).find());
  }

  /** The part of a file's name that gives it its place in the order, if the pattern matches it. */
  public Optional<String> sortKeyOf(String name) {
    return name.startsWith(folder) && matcher.matches(Path.of(name.substring(folder.length())))
        ? Optional.of(name.substring(orderStart))
        : Optional.empty();
  }
}
