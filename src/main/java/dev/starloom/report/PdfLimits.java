package dev.starloom.report;

import dev.starloom.project.Failure;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Refuses a document that is too large for a PDF, before any of it is set. */
final class PdfLimits {
  private static final int MOST_CELLS = 2_000_000;
  private static final int MOST_CHARACTERS = 30_000_000;

  /** Text that is drawn as outlines takes far more time and room than the rest. */
  private static final int MOST_SHAPED = 1_000_000;

  private PdfLimits() {}

  static void check(Document document, PdfFace face) {
    List<Block.Table> tables =
        document.blocks().stream()
            .filter(block -> !(block instanceof Block.Chart))
            .map(Block::asTable)
            .toList();
    requireAtMost(
        MOST_CELLS,
        tables.stream()
            .mapToLong(table -> (long) table.lines().size() * table.columns().size())
            .sum(),
        "cells");
    requireAtMost(
        MOST_CHARACTERS, textsOf(tables).mapToLong(String::length).sum(), "characters of text");
    requireAtMost(
        MOST_SHAPED,
        textsOf(tables).filter(face::needsShaping).mapToLong(String::length).sum(),
        "characters of text in scripts other than Latin, Greek and Cyrillic");
  }

  private static Stream<String> textsOf(List<Block.Table> tables) {
    return tables.stream()
        .flatMap(table -> table.lines().stream())
        .flatMap(line -> line.cells().stream())
        .map(cell -> cell.value() instanceof String text ? text : "");
  }

  private static void requireAtMost(int most, long count, String what) {
    if (count > most) {
      throw Failure.ofProject(
          "TOO_LARGE",
          String.format(
              Locale.ROOT,
              "A PDF can have %,d %s, and this has %,d. Export it as a workbook or CSV.",
              most,
              what,
              count));
    }
  }
}
