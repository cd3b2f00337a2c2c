package dev.starloom.source.format.nested;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.source.state.SourceState;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.typing.ReadContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds what may be a source's records under another name: it has their fields, and stands only in
 * parents that have no records. Whatever one parent has beside its records is something else.
 */
final class OtherLists {
  /** In the source's state: the lists that have had the records' fields, and stood beside them. */
  private static final String SIBLINGS = "sibling_lists";

  private static final int MOST_NAMES = 1_000;

  private final ReadContext context;
  private final PathSyntax syntax;
  private final List<String> steps;
  private final Set<String> siblings;

  /** By level: the names that need no further look, and what the open parent has under others. */
  private final List<Map<String, Boolean>> isSettled = new ArrayList<>();

  private final List<Map<String, Outline>> open = new ArrayList<>();
  private final Map<String, Suspect> suspects = new LinkedHashMap<>();

  /** How the records are missing from a parent. */
  enum Absence {
    UNNAMED,
    EMPTY
  }

  /** {@code isAtSameDepth} if another name for one step of {@code records} would reach it. */
  private record Suspect(
      String file, long line, int level, String name, Absence absence, boolean isAtSameDepth) {}

  OtherLists(ReadContext context, PathSyntax syntax) {
    this.context = context;
    this.syntax = syntax;
    this.steps = syntax.parseRecords(context.source().records()).orElseThrow();
    this.siblings = new TreeSet<>(SourceState.split(context.state().getOrDefault(SIBLINGS, "")));
    for (int level = 0; level < steps.size(); level++) {
      isSettled.add(new HashMap<>());
      open.add(new LinkedHashMap<>());
    }
  }

  /** Takes the fields of what the open parent has under a name; null if they do not matter. */
  @Nullable Outline outlineOf(int level, String name) {
    Map<String, Boolean> settled = isSettled.get(level);
    if (settled.size() > MOST_NAMES) {
      settled.clear();
    }
    if (settled.computeIfAbsent(name, unused -> isKnown(level, name))
        || open.get(level).size() >= MOST_NAMES) {
      return null;
    }
    return open.get(level).computeIfAbsent(name, unused -> Outline.glimpse());
  }

  private boolean isKnown(int level, String name) {
    return siblings.contains(pathOf(level, name))
        || context.source().notRecords().stream()
            .flatMap(FieldPath::alternativesIn)
            .anyMatch(each -> FieldPath.areAlike(each, name));
  }

  /** Ends a parent that had records. */
  void closeWithRecords(int level, RecordPaths paths) {
    if (open.get(level).isEmpty()) {
      return;
    }
    open.get(level)
        .forEach(
            (name, outline) -> {
              if (mayBeRecords(outline, level, paths) && siblings.size() < MOST_NAMES) {
                siblings.add(pathOf(level, name));
              }
              if (!outline.isEmpty()) {
                isSettled.get(level).put(name, true);
                suspects.remove(pathOf(level, name));
              }
            });
    open.get(level).clear();
  }

  /** Ends a parent, from a line on, that had none. */
  void closeWithout(int level, RecordPaths paths, SourceFile file, long line, Absence absence) {
    open.get(level)
        .forEach(
            (name, outline) -> {
              if (suspects.size() < MOST_NAMES && mayBeRecords(outline, level, paths)) {
                suspects.merge(
                    pathOf(level, name),
                    new Suspect(
                        file.name(),
                        line,
                        level,
                        name,
                        absence,
                        isAtSameDepth(outline, level, paths)),
                    (first, next) -> next.absence.compareTo(first.absence) < 0 ? next : first);
              }
            });
    open.get(level).clear();
  }

  /** They may also have moved one step further down. */
  private boolean mayBeRecords(Outline outline, int level, RecordPaths paths) {
    return outline.hasWithin(steps.size() - level, paths::couldBeRecord);
  }

  /** What holds the records under their own name is a parent, even if it has fields like theirs. */
  private boolean isAtSameDepth(Outline outline, int level, RecordPaths paths) {
    int below = steps.size() - level - 1;
    String last = steps.get(steps.size() - 1);
    return outline.hasAt(below, paths::couldBeRecord)
        && !outline.hasAt(
            below + 1, each -> FieldPath.areAlike(each.name(), last) && paths.couldBeRecord(each));
  }

  private String pathOf(int level, String name) {
    return syntax.write(steps.subList(0, level)) + " " + name;
  }

  /**
   * Once all files are read, fails if something is still in doubt.
   *
   * @param doubtful the parents that count: if no file has records, an empty list means just that
   */
  void requireNone(Set<Absence> doubtful) {
    for (Suspect suspect : suspects.values()) {
      if (doubtful.contains(suspect.absence)) {
        throw failure(suspect);
      }
    }
    if (!siblings.isEmpty()) {
      context.state().put(SIBLINGS, SourceState.join(List.copyOf(siblings)));
    }
  }

  private Failure failure(Suspect suspect) {
    String step = steps.get(suspect.level);
    List<String> both = new ArrayList<>(steps);
    both.set(suspect.level, step + FieldPath.OR + suspect.name);
    String advice =
        suspect.isAtSameDepth
            ? "If those are rows too, name both, as in records: %s. If not,"
                .formatted(syntax.write(both))
            : "They are at another depth, so to load them, give them a source of their own. In any case,";
    return Failure.of(
        ErrorCode.RENAMED_RECORDS,
        "%s, line %d has no rows at %s, but has %s in the place of %s, with the same fields. %s set not_records: [%s]. Nothing was loaded."
            .formatted(
                suspect.file,
                suspect.line,
                Objects.requireNonNullElse(context.source().records(), "its root"),
                suspect.name,
                step,
                advice,
                suspect.name));
  }
}
