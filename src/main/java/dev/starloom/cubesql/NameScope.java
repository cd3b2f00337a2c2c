package dev.starloom.cubesql;

import dev.starloom.error.DidYouMean;
import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The columns that the expressions of one SELECT can name. */
final class NameScope {
  /**
   * A column under a name.
   *
   * @param table its table's alias; empty for one that USING has merged
   * @param isListed whether {@code *} and a bare name find it, which they do not once it is merged
   */
  record Entry(String table, String name, Term term, boolean isListed) {}

  private final List<Entry> entries;
  private final @Nullable NameScope outer;
  private boolean isCorrelated;

  NameScope(List<Entry> entries, @Nullable NameScope outer) {
    this.entries = entries;
    this.outer = outer;
  }

  /** Whether a name has been found in a query around this one. */
  boolean isCorrelated() {
    return isCorrelated;
  }

  /** The columns of {@code table.*}, or of {@code *} for no table. */
  List<Entry> all(String table) {
    return entries.stream()
        .filter(entry -> table.isEmpty() ? entry.isListed() : entry.table().equals(table))
        .toList();
  }

  Optional<Term> findHere(String table, String name) {
    List<Entry> found = all(table).stream().filter(entry -> entry.name().equals(name)).toList();
    if (found.size() > 1) {
      throw Refusals.invalid("Column \"" + name + "\" is ambiguous. Name its table too.");
    }
    return found.stream().findFirst().map(Entry::term);
  }

  Term resolve(String table, String name) {
    return find(table, name)
        .orElseThrow(
            () ->
                !table.isEmpty() && all(table).isEmpty()
                    ? unknownTable(table)
                    : Failure.of(
                        ErrorCode.UNKNOWN_COLUMN,
                        "There is no column \"%s\". %s"
                            .formatted(
                                name,
                                DidYouMean.hint(
                                    name, all(table).stream().map(Entry::name).toList()))));
  }

  static Failure unknownTable(String table) {
    return Failure.of(ErrorCode.UNKNOWN_NAME, "FROM has no table \"" + table + "\".");
  }

  private Optional<Term> find(String table, String name) {
    Optional<Term> found = findHere(table, name);
    if (found.isEmpty() && outer != null) {
      found = outer.find(table, name);
      isCorrelated |= found.isPresent();
    }
    return found;
  }
}
