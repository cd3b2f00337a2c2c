package dev.starloom.init;

import dev.starloom.error.DidYouMean;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.error.Words;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Chooses the tables, files and sheets to draft, by names in which {@code *} is any text. */
public final class TableFilter {
  private final List<String> wanted;
  private final List<String> unwanted;
  private final Set<String> matched = new HashSet<>();
  private final Set<String> seen = new LinkedHashSet<>();
  private int refused;

  /** If none is wanted by name, all are. */
  public TableFilter(List<String> wanted, List<String> unwanted) {
    this.wanted = wanted;
    this.unwanted = unwanted;
  }

  public boolean isEmpty() {
    return wanted.isEmpty() && unwanted.isEmpty();
  }

  /** Whether a table that goes by all these names is drafted. */
  boolean accepts(List<String> names) {
    seen.add(names.get(0));
    boolean isUnwanted = anyMatches(unwanted, names);
    boolean isAccepted = (anyMatches(wanted, names) || wanted.isEmpty()) && !isUnwanted;
    refused += isAccepted ? 0 : 1;
    return isAccepted;
  }

  private boolean anyMatches(List<String> globs, List<String> names) {
    List<String> found =
        globs.stream()
            .filter(glob -> names.stream().anyMatch(patternOf(glob).asMatchPredicate()))
            .toList();
    matched.addAll(found);
    return !found.isEmpty();
  }

  private static Pattern patternOf(String glob) {
    return Pattern.compile(
        Arrays.stream(glob.strip().split("\\*+", -1))
            .map(Pattern::quote)
            .collect(Collectors.joining(".*")),
        Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
  }

  /** Once every table has been offered: a name that matched none is a slip. */
  void finish(DraftLog log) {
    for (List<String> globs : List.of(wanted, unwanted)) {
      for (String glob : globs) {
        if (!matched.contains(glob)) {
          throw Failure.of(
              ErrorCode.BAD_CALL,
              "No table, file or sheet is named \""
                  + glob
                  + "\". "
                  + DidYouMean.hint(glob, seen)
                  + " Nothing was changed.");
        }
      }
    }
    if (refused > 0) {
      log.leaveOut(Words.count(refused, "table"), "by --tables or --exclude.");
    }
  }
}
