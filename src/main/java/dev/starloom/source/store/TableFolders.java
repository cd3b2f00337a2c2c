package dev.starloom.source.store;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.project.scalar.RemoteUrl;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Refuses a pattern that finds the data files of a Delta, Iceberg or Hudi table. Only the table's
 * log says which of those are still part of it.
 */
public final class TableFolders {
  /**
   * What Delta puts between a table and a file: partitions, a random prefix, or its change feed.
   */
  private static final Pattern DELTAS_OWN = Pattern.compile("[^/]+=[^/]*/|\\w\\w/|_change_data/");

  private final Function<String, List<String>> namesIn;
  private final Set<String> searched = new HashSet<>();

  private TableFolders(Function<String, List<String>> namesIn) {
    this.namesIn = namesIn;
  }

  /**
   * Fails if one of the files that a pattern has found belongs to such a table.
   *
   * @param namesIn the names in a folder, whose path ends in a slash; none if it is not there
   */
  public static void requireNoneHolds(
      Collection<String> files, Function<String, List<String>> namesIn) {
    TableFolders tables = new TableFolders(namesIn);
    files.stream().filter(file -> file.endsWith(".parquet")).forEach(tables::requireNoneAbove);
  }

  private void requireNoneAbove(String file) {
    int top = RemoteUrl.isUrl(file) ? file.indexOf('/', file.indexOf("//") + 2) + 1 : 0;
    boolean mayBeDelta = true;
    for (int end = file.lastIndexOf('/') + 1; ; ) {
      String folder = file.substring(0, end);
      if (mayBeDelta && has(folder + "_delta_log/", ".json")) {
        throw refusal(file, "a Delta");
      }
      // Hudi's partitions may have any name.
      if (has(folder + ".hoodie/", "")) {
        throw refusal(file, "a Hudi");
      }
      if (end <= top) {
        return;
      }
      end = file.lastIndexOf('/', end - 2) + 1;
      String name = folder.substring(end);
      if (name.equals("data/") && has(file.substring(0, end) + "metadata/", ".metadata.json")) {
        throw refusal(file, "an Iceberg");
      }
      mayBeDelta &= DELTAS_OWN.matcher(name).matches();
    }
  }

  private boolean has(String folder, String namePart) {
    return searched.add(folder)
        && namesIn.apply(folder).stream().anyMatch(name -> name.contains(namePart));
  }

  private static Failure refusal(String file, String kind) {
    return Failure.of(
        ErrorCode.BAD_SETTING,
        ("%s belongs to %s table, whose folder also keeps rows that were changed or deleted."
                + " Starloom does not read the log that tells them apart. Export the table to"
                + " plain Parquet files in another folder, and read those.")
            .formatted(file, kind));
  }
}
