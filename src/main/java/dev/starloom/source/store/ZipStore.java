package dev.starloom.source.store;

import static java.util.Objects.requireNonNull;

import dev.starloom.engine.ScratchDatabase;
import dev.starloom.error.DidYouMean;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.project.scalar.RemoteUrl;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.jspecify.annotations.Nullable;

/**
 * Another store, in which zip archives are folders: {@code export.zip/orders.csv}.
 *
 * @param known the files of an earlier listing, so that an unchanged archive need not be fetched
 */
public record ZipStore(FileStore outer, ScratchDatabase scratch, Supplier<List<KnownFile>> known)
    implements FileStore {
  private static final Pattern ARCHIVE = Pattern.compile("(?is)(.*?\\.zip)(?:/(.+))?");

  /** A file as it was once listed. */
  public record KnownFile(String name, long size, long modified, String version) {}

  /**
   * A pattern in its two parts.
   *
   * @param members null if each archive should have just one
   */
  private record ZipPattern(String archives, @Nullable String members) {
    static Optional<ZipPattern> of(String pattern) {
      String path = RemoteUrl.withoutQuery(pattern);
      return Optional.of(ARCHIVE.matcher(path))
          .filter(Matcher::matches)
          .map(
              parts ->
                  new ZipPattern(
                      parts.group(1) + pattern.substring(path.length()), parts.group(2)));
    }
  }

  @Override
  public List<SourceFile> list(String pattern) {
    ZipPattern parts = ZipPattern.of(pattern).orElse(null);
    List<SourceFile> archives = parts == null ? List.of() : outer.list(parts.archives);
    if (parts == null || archives.isEmpty()) {
      // A real folder may have such a name.
      return parts != null && parts.members == null ? List.of() : outer.list(pattern);
    }
    Map<String, List<KnownFile>> byVersion =
        known.get().stream().collect(Collectors.groupingBy(KnownFile::version));
    List<SourceFile> members = new ArrayList<>();
    for (SourceFile archive : archives) {
      ZipDirectory directory = new ZipDirectory(archive);
      String own = archive.version();
      String version = own.isEmpty() ? "" : own + " " + archive.name() + "/" + parts.members;
      List<KnownFile> files = own.isEmpty() ? null : byVersion.get(version);
      for (KnownFile file : files != null ? files : listed(directory, parts.members, version)) {
        String name = file.name.substring(archive.name().length() + 1);
        members.add(
            new SourceFile(
                file.name,
                file.size,
                file.modified,
                new ZipMember(directory, name, version, scratch)));
      }
    }
    members.sort(Comparator.comparing(SourceFile::name));
    return members;
  }

  private static List<KnownFile> listed(
      ZipDirectory directory, @Nullable String members, String version) {
    SourceFile archive = directory.archive();
    Map<String, ZipArchiveEntry> entries = directory.entries();
    List<String> names = matching(directory, Objects.requireNonNullElse(members, "**"));
    if (members == null && names.size() > 1) {
      throw Failure.of(
          ErrorCode.BAD_SETTING,
          "%s holds %d files, so the source's file must say which to read, such as %1$s/%s."
              .formatted(archive.name(), names.size(), names.get(0)));
    }
    if (names.isEmpty() && members != null) {
      requireEmpty(directory, members);
    }
    archive.requireWithinUnpackLimit(
        names.stream().map(entries::get).mapToDouble(ZipArchiveEntry::getSize).sum());
    return names.stream()
        .map(
            name -> {
              ZipArchiveEntry entry = requireNonNull(entries.get(name));
              return new KnownFile(
                  archive.name() + "/" + name,
                  entry.getSize(),
                  TimeUnit.MILLISECONDS.toNanos(entry.getTime()),
                  version);
            })
        .toList();
  }

  private static List<String> matching(ZipDirectory directory, String members) {
    if (directory.entries().containsKey(members)) {
      return List.of(members);
    }
    FilePattern pattern = new FilePattern(members);
    String folder = pattern.folderName();
    NavigableSet<String> all = new TreeSet<>(directory.entries().keySet());
    List<String> names =
        all.stream()
            .filter(name -> name.startsWith(folder))
            .filter(name -> pattern.takes(name.substring(folder.length())))
            .toList();
    TableFolders.requireNoneHolds(
        names, path -> List.copyOf(all.subSet(path, path + Character.MAX_VALUE)));
    return names;
  }

  /** Otherwise a feed would take a mistyped or changed name for a quiet night. */
  private static void requireEmpty(ZipDirectory directory, String members) {
    if (!directory.entries().isEmpty()) {
      throw Failure.of(
          ErrorCode.NO_FILE,
          "%s has no member %s. %s"
              .formatted(
                  directory.archive().name(),
                  members,
                  DidYouMean.hint(members, directory.entries().keySet())));
    }
  }

  @Override
  public Optional<String> missingFolderOf(String pattern) {
    return outer.missingFolderOf(ZipPattern.of(pattern).map(ZipPattern::archives).orElse(pattern));
  }

  @Override
  public String location() {
    return outer.location();
  }
}
