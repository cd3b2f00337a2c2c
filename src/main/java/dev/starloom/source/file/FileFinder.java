package dev.starloom.source.file;

import dev.starloom.project.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lists the files that a source names. */
public final class FileFinder {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

  private FileFinder() {}

  /** In name order. A pattern skips hidden files and the lock files that spreadsheets leave. */
  public static List<SourceFile> find(Path folder, String pattern) {
    try {
      if (isFile(folder, pattern)) {
        return List.of(SourceFile.of(pattern, folder.resolve(pattern)));
      }
      Matcher wildcard = WILDCARD.matcher(pattern);
      if (!wildcard.find()) {
        return List.of();
      }
      String fixed = pattern.substring(0, pattern.lastIndexOf('/', wildcard.start()) + 1);
      return Files.isDirectory(folder.resolve(fixed))
          ? matching(folder.resolve(fixed), fixed, pattern.substring(fixed.length()))
          : List.of();
    } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
      throw Failure.ofWork("UNREADABLE_FILE", "Cannot list " + pattern + ": " + e.getMessage())
          .causedBy(e);
    }
  }

  private static boolean isFile(Path folder, String name) {
    // Windows refuses even to form a path with a star in it.
    return !name.contains("*") && !name.contains("?") && Files.isRegularFile(folder.resolve(name));
  }

  private static List<SourceFile> matching(Path base, String prefix, String glob)
      throws IOException {
    // As in a shell, **/ also stands for no folder at all.
    PathMatcher matcher =
        FileSystems.getDefault().getPathMatcher("glob:" + glob.replace("**/", "{**/,}"));
    int depth = glob.contains("**") ? Integer.MAX_VALUE : glob.split("/", -1).length;
    List<SourceFile> files = new ArrayList<>();
    try (Stream<Path> all =
        Files.find(
            base, depth, (path, facts) -> facts.isRegularFile(), FileVisitOption.FOLLOW_LINKS)) {
      for (Path path : all.toList()) {
        Path relative = base.relativize(path);
        String name = relative.toString().replace(java.io.File.separatorChar, '/');
        if (matcher.matches(relative) && !isHidden("/" + name)) {
          files.add(SourceFile.of(prefix + name, path));
        }
      }
    }
    files.sort(Comparator.comparing(SourceFile::name));
    return files;
  }

  private static boolean isHidden(String name) {
    return name.contains("/.") || name.contains("/~$");
  }
}
