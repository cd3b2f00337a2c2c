package dev.starloom.init.profile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.starloom.engine.ScratchDatabase;
import dev.starloom.project.spec.Source.Format;
import dev.starloom.source.FileFormats;
import dev.starloom.source.format.FileSurvey;
import dev.starloom.source.store.SourceFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Finds the tables in a file by what it holds, whatever its name ends in. */
public final class FormatGuesser {
  /** Endings of prose and programs, which may have as many commas in each line by chance. */
  private static final Pattern NO_DATA =
      Pattern.compile(
          "md|rst|html?|svg|ya?ml|toml|ini|sql|py|r|js|java|sh|bat|ipynb|pdf|docx?|pptx?");

  private static final int BYTES_SEEN = 4096;
  private static final String LEAD = "(?s)(\u00ef\u00bb\u00bf)?\\s*";

  private static final Map<Format, Pattern> STARTS =
      Map.of(
          Format.PARQUET, Pattern.compile("PAR1"),
          Format.XLSX,
              Pattern.compile(
                  "(?s)\u00d0\u00cf\u0011\u00e0|PK\u0003\u0004.*(xl/|Content_Types|docProps)"),
          Format.JSON, Pattern.compile(LEAD + "(\\[\\s*)?\\{\\s*\""),
          Format.XML, Pattern.compile(LEAD + "<(\\?xml|\\w[^<>,;]*>\\s*<)"));

  private FormatGuesser() {}

  public static boolean mayBeData(SourceFile file) {
    return !NO_DATA.matcher(file.extension()).matches();
  }

  public static List<FileSurvey> tablesIn(SourceFile file, ScratchDatabase scratch) {
    if (!mayBeData(file)) {
      return List.of();
    }
    if (!FileFormats.isDelimited(file)) {
      return FileFormats.survey(file, scratch);
    }
    Optional<Format> format = formatOf(file);
    if (format.isPresent()) {
      return FileFormats.survey(file, format.get(), scratch).stream()
          .map(table -> stating(format.get(), table))
          .toList();
    }
    List<FileSurvey> tables = FileFormats.survey(file, scratch);
    boolean isSeparated =
        tables.stream()
            .anyMatch(
                table ->
                    table.columns().size() > 1 && !" ".equals(table.settings().get("delimiter")));
    return isSeparated || FileFormats.hasUsualEnding(file) ? tables : List.of();
  }

  public static boolean isJson(SourceFile file) {
    return formatOf(file).equals(Optional.of(Format.JSON));
  }

  private static Optional<Format> formatOf(SourceFile file) {
    try (InputStream in = file.open()) {
      String start = new String(in.readNBytes(BYTES_SEEN), ISO_8859_1);
      return STARTS.entrySet().stream()
          .filter(each -> each.getValue().matcher(start).lookingAt())
          .map(Map.Entry::getKey)
          .findAny();
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }

  private static FileSurvey stating(Format format, FileSurvey table) {
    Map<String, String> settings = new TreeMap<>(table.settings());
    settings.put("format", format.name().toLowerCase(Locale.ROOT));
    return new FileSurvey(
        table.file(), settings, table.columns(), table.unnamed(), table.paths(), table.outside());
  }
}
