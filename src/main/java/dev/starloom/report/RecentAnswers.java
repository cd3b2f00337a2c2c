package dev.starloom.report;

import dev.starloom.cube.Edition;
import dev.starloom.cube.Reading;
import dev.starloom.mdx.CellSet;
import dev.starloom.mdx.Mdx;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The cells of the latest pivots, so that sorting, charting or going back needs no new query. Each
 * run, edit and limited role has an edition of its own, and so its own answers.
 */
final class RecentAnswers {
  private static final int MOST_CELLS = 1_000_000;
  private static final int MOST_ANSWERS = 200;
  private static final Map<Edition, RecentAnswers> BY_EDITION =
      Collections.synchronizedMap(new java.util.WeakHashMap<>());

  private final Map<String, CellSet> byQuery = new LinkedHashMap<>(16, 0.75f, true);

  private RecentAnswers() {}

  static CellSet of(Reading reading, String mdx) {
    RecentAnswers recent =
        BY_EDITION.computeIfAbsent(reading.edition(), unused -> new RecentAnswers());
    return recent.find(mdx).orElseGet(() -> recent.keep(mdx, (CellSet) Mdx.answer(reading, mdx)));
  }

  private synchronized Optional<CellSet> find(String mdx) {
    return Optional.ofNullable(byQuery.get(mdx));
  }

  private synchronized CellSet keep(String mdx, CellSet cells) {
    if (cells.cells().size() <= MOST_CELLS / 2) {
      byQuery.put(mdx, cells);
    }
    while (byQuery.size() > MOST_ANSWERS
        || byQuery.values().stream().mapToLong(each -> each.cells().size()).sum() > MOST_CELLS) {
      byQuery.remove(byQuery.keySet().iterator().next());
    }
    return cells;
  }
}
