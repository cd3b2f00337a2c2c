package dev.starloom.mdx;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement as it is written. */
sealed interface MdxStatement {
  /**
   * A query, or a subselect in one.
   *
   * @param cube empty where FROM names none
   * @param subselects from the innermost outwards
   */
  record Select(
      List<Formula> formulas,
      List<Axis> axes,
      Token cube,
      List<Select> subselects,
      @Nullable Syntax where,
      List<Syntax.Name> cellProperties)
      implements MdxStatement {}

  /** Asks for the fact rows behind one cell. */
  record Drillthrough(Select cell, int mostRows, List<Syntax> outputs, Position position)
      implements MdxStatement {}

  /** Excel's Refresh. Every query sees the last run anyway. */
  record Refresh(Token cube) implements MdxStatement {}

  /** A member or a set that WITH defines. */
  record Formula(
      boolean isSet,
      Syntax.Name name,
      Syntax expression,
      @Nullable Syntax format,
      int solveOrder) {}

  /** What stands before ON. */
  record Axis(
      int number,
      boolean isNonEmpty,
      Syntax set,
      @Nullable Syntax having,
      List<Syntax.Name> properties) {}
}
