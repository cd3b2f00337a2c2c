package dev.starloom.plan;

import dev.starloom.load.Field;
import dev.starloom.load.SourceTarget;
import dev.starloom.project.Column;
import dev.starloom.project.Source;
import dev.starloom.source.Gap;
import dev.starloom.source.SourceMemory;
import dev.starloom.source.Sources;
import dev.starloom.source.file.FileLedger;
import dev.starloom.source.file.Format1Ledger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What each source has given so far, and how much of that it could give again. */
final class SourceHistories {
  private final Sources sources;
  private final Catalog catalog;
  private final Renames renames;
  private final Map<String, SourceMemory> memories = new HashMap<>();
  private final Map<String, Optional<Gap>> gaps = new HashMap<>();

  SourceHistories(Sources sources, Catalog catalog, Renames renames) {
    this.sources = sources;
    this.catalog = catalog;
    this.renames = renames;
  }

  SourceMemory memoryOf(Source source) {
    return memories.computeIfAbsent(
        source.name(),
        name ->
            Format1Ledger.upgraded(
                source, catalog.memory(renames.storedName(name)), storedColumnsOf(source)));
  }

  private List<String> storedColumnsOf(Source source) {
    return catalog
        .entry(renames.storedName(source.name()))
        .map(entry -> Field.namesOf(entry.described()))
        .orElse(List.of());
  }

  /**
   * Whether a feed passed over a heading in a loaded file that is now one of a column's two names.
   */
  boolean hasPassedOver(Source source, String column, String formerName) {
    List<String> stored = storedColumnsOf(source);
    return source.isFeed()
        && new FileLedger(source, memoryOf(source).entries())
            .hasSeenHeading(stored.contains(column) ? formerName : column);
  }

  /** It looks at a feed's files, so an ordinary night does not ask. */
  Optional<Gap> gapOf(Source source) {
    return gaps.computeIfAbsent(
        source.name(),
        name ->
            memoryOf(source).entries().isEmpty()
                ? Optional.empty()
                : sources.gapOf(source, memoryOf(source)));
  }

  /** Whether NULL is the right value of a column in the rows that a source no longer has. */
  boolean isNullInLostRows(SourceTarget target, String column) {
    Source source = target.source();
    if (Column.find(target.columns(), column).isEmpty()) {
      return false;
    }
    return source.isFeed()
        ? gapOf(source).filter(gap -> gap.columns().contains(column)).isEmpty()
        : !storedColumnsOf(source).contains(source.renamed().getOrDefault(column, column));
  }
}
