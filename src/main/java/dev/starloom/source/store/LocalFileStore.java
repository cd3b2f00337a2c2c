package dev.starloom.source.store;

import static java.util.Objects.requireNonNull;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The files in and around a folder of this machine. */
public record LocalFileStore(Path folder) implements FileStore {

  @Override
  public List<SourceFile> list(String pattern) {
    try {
      if (isFile(pattern)) {
        return List.of(fileAt(FilePattern.normalized(pattern), folder.resolve(pattern)));
      }
      Path base = folderOf(pattern);
      List<SourceFile> files =
          Files.isDirectory(base) ? matching(base, new FilePattern(pattern)) : List.of();
      TableFolders.requireNoneHolds(files.stream().map(SourceFile::name).toList(), this::namesIn);
      return files;
    } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
      throw Failure.of(ErrorCode.UNREADABLE_FILE, "Cannot list " + pattern + ": " + e.getMessage())
          .causedBy(e);
    }
  }

  @Override
  public Optional<String> missingFolderOf(String pattern) {
    return Optional.of(folderOf(pattern))
        .filter(base -> !Files.isDirectory(base))
        .map(Path::toString);
  }

  @Override
  public String location() {
    return folder.toString();
  }

  /** A file that no pattern has found, such as one named on the command line. */
  public static SourceFile fileAt(String name, Path path) throws IOException {
    return fileOf(name, path, Files.readAttributes(path, BasicFileAttributes.class));
  }

  private static SourceFile fileOf(String name, Path path, BasicFileAttributes facts) {
    long modified = facts.lastModifiedTime().to(TimeUnit.NANOSECONDS);
    return new SourceFile(
        name, facts.size(), modified, new LocalFile(path, facts.size(), modified));
  }

  /** The folder that all of a pattern's files are in or under. */
  private Path folderOf(String pattern) {
    return folder.resolve(FilePattern.folderOf(pattern));
  }

  private List<String> namesIn(String path) {
    String[] names = folder.resolve(path).toFile().list();
    return names == null ? List.of() : List.of(names);
  }

  private boolean isFile(String name) {
    // Windows refuses even to form a path with a star in it.
    return !name.contains("*") && !name.contains("?") && Files.isRegularFile(folder.resolve(name));
  }

  private static List<SourceFile> matching(Path base, FilePattern pattern) throws IOException {

    String prefix = pattern.folderName();

    List<SourceFile> files = new ArrayList<>();

    Files.walkFileTree(
        base,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        pattern.depth(),
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path path, BasicFileAttributes facts) {
            return isHidden(base, path) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path path, BasicFileAttributes facts) {
            Path relative = base.relativize(path);
            String name = relative.toString().replace(java.io.File.separatorChar, '/');
            if (facts.isRegularFile() && pattern.takes(name)) {
              files.add(fileOf(prefix + name, path, facts));
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path path, IOException fault) throws IOException {
            // An upload's temporary file may be renamed just as it is listed.
            return fault instanceof NoSuchFileException || isHidden(base, path)
                ? FileVisitResult.CONTINUE
                : super.visitFileFailed(path, fault);
          }
        });
    files.sort(Comparator.comparing(SourceFile::name));
    return files;
  }

  private static boolean isHidden(Path base, Path path) {
    return !path.equals(base) && FilePattern.isHidden(String.valueOf(path.getFileName()));
  }

  /** A file's bytes from an offset on. */
  public static InputStream open(Path file, long offset) throws IOException {
    InputStream in = Files.newInputStream(file);
    try {
      in.skipNBytes(offset);
      return in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }

  private record LocalFile(Path localPath, long size, long modified) implements Handle {
    @Override
    public InputStream open(long offset) throws IOException {
      return LocalFileStore.open(localPath, offset);
    }

    /**
     * It is empty too while the file is so new that the file system's clock may not have moved on.
     */
    @Override
    public String version() throws IOException {
      if (!localPath.getFileSystem().supportedFileAttributeViews().contains("unix")) {
        return "";
      }
      Map<String, Object> facts = Files.readAttributes(localPath, "unix:ctime,ino");
      Instant changed = ((FileTime) requireNonNull(facts.get("ctime"))).toInstant();
      Instant settled = changed.plusMillis(changed.toEpochMilli() % 1_000 == 0 ? 2_000 : 50);
      return settled.isBefore(Instant.now())
          ? size + "_" + modified + "_" + changed.toEpochMilli() + "_" + facts.get("ino")
          : "";
    }

    @Override
    public boolean isAsListed() throws IOException {
      return fileAt("", localPath).handle().equals(this);
    }
  }
}
