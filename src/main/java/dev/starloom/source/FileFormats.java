package dev.starloom.source;

import static java.util.stream.Collectors.joining;

import dev.starloom.engine.ScratchDatabase;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Findings;
import dev.starloom.project.scalar.RemoteUrl;
import dev.starloom.project.spec.Source;
import dev.starloom.source.feed.FileColumns;
import dev.starloom.source.feed.FileMatch;
import dev.starloom.source.format.FileFormat;
import dev.starloom.source.format.FileSurvey;
import dev.starloom.source.format.csv.CsvFormat;
import dev.starloom.source.format.fixed.FixedWidthFormat;
import dev.starloom.source.format.json.JsonFormat;
import dev.starloom.source.format.parquet.ParquetFormat;
import dev.starloom.source.format.workbook.WorkbookFormat;
import dev.starloom.source.format.xml.XmlFormat;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.typing.RawRows;
import dev.starloom.source.typing.ReadContext;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The file formats that a source can read, told apart by its {@code format} or by files' endings.
 */
public final class FileFormats {
  /** The first also takes any ending that none claims. */
  private static final List<FileFormat> ALL =
      List.of(
          new CsvFormat(),
          new WorkbookFormat(),
          new ParquetFormat(),
          new JsonFormat(),
          new XmlFormat(),
          new FixedWidthFormat());

  private FileFormats() {}

  private static FileFormat of(Source.@Nullable Format stated, SourceFile file) {
    return find(stated, file.extension()).orElse(ALL.get(0));
  }

  private static Optional<FileFormat> find(Source.@Nullable Format stated, String ending) {
    return ALL.stream()
        .filter(
            format ->
                stated != null
                    ? format.name() == stated
                    : format.usualEndings().contains(ending)
                        || format.otherEndings().contains(ending))
        .findFirst();
  }

  /** Checks a source's settings, if they show its format without a look at its files. */
  static void checkSettings(Source source, Findings findings) {
    String pattern = RemoteUrl.withoutQuery(Objects.requireNonNullElse(source.file(), ""));
    find(source.statedFormat(), SourceFile.extensionOf(pattern))
        .ifPresent(format -> new TreeMap<>(faultsIn(source, format)).forEach(findings::report));
  }

  private static Map<String, String> faultsIn(Source source, FileFormat format) {
    return Stream.of(
            Map.entry("range", source.range() != null),
            Map.entry("records", source.records() != null),
            Map.entry("not_records", !source.notRecords().isEmpty()),
            Map.entry("trust_positions", source.trustPositions()),
            Map.entry("paths", !source.paths().isEmpty()),
            Map.entry("positions", !source.positions().isEmpty()))
        .filter(setting -> setting.getValue() && !format.ownSettings().contains(setting.getKey()))
        .findFirst()
        .map(setting -> Map.of(setting.getKey(), misplaced(setting.getKey(), format)))
        .orElseGet(() -> format.faultsIn(source));
  }

  private static String misplaced(String setting, FileFormat format) {
    return "has %s, which is for format: %s, but its file is read as %s."
        .formatted(
            setting,
            ALL.stream()
                .filter(other -> other.ownSettings().contains(setting))
                .map(FileFormats::nameOf)
                .collect(joining(" or ")),
            nameOf(format));
  }

  private static String nameOf(FileFormat format) {
    return format.name().name().toLowerCase(Locale.ROOT);
  }

  /** Whether a file's name says that it holds a table. */
  public static boolean hasUsualEnding(SourceFile file) {
    return of(null, file).usualEndings().contains(file.extension());
  }

  /** Whether its reader takes no stream, and so needs the file unpacked on this machine. */
  static boolean needsLocalFile(Source source, SourceFile file) {
    FileFormat format = of(source.statedFormat(), file);
    return format instanceof WorkbookFormat || format instanceof ParquetFormat;
  }

  /** Whether a file is read as delimited text, to which quoting applies. */
  public static boolean isDelimited(SourceFile file) {
    return of(null, file) instanceof CsvFormat;
  }

  /**
   * The tables in a file whose columns nobody has stated: one, or one for each sheet or list of
   * records. They end with the columns that the file's folders name.
   */
  public static List<FileSurvey> survey(SourceFile file, ScratchDatabase scratch) {
    return survey(file, null, scratch);
  }

  /** The same for a file that is read in a format, whatever its name. */
  public static List<FileSurvey> survey(
      SourceFile file, Source.@Nullable Format format, ScratchDatabase scratch) {
    try {
      return of(format, file).survey(file, scratch).stream()
          .map(FileSurvey::withFolderColumns)
          .toList();
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }

  static void requireComplete(ReadContext context, List<FileMatch> files) {
    files.stream()
        .collect(
            Collectors.groupingBy(
                match -> of(context.source().statedFormat(), match.file()),
                LinkedHashMap::new,
                Collectors.toList()))
        .forEach((format, own) -> format.requireComplete(context, own));
  }

  /** The cells of files, which must all be of one format. */
  static RawRows read(ReadContext context, List<SourceFile> files, FileColumns columns) {
    Source source = context.source();
    FileFormat format = of(source.statedFormat(), files.get(0));
    for (SourceFile file : files) {
      if (!of(source.statedFormat(), file).equals(format)) {
        throw Failure.of(
            ErrorCode.MIXED_FORMATS,
            files.get(0).name()
                + " and "
                + file.name()
                + " are different kinds of file. Narrow the pattern of "
                + context.source().name()
                + ".");
      }
    }
    Optional<String> fault = faultsIn(source, format).values().stream().findFirst();
    if (fault.isPresent()) {
      throw Failure.of(ErrorCode.BAD_SETTING, source.name() + " " + fault.get());
    }
    return format.read(context, files, columns);
  }
}
