package dev.starloom.report;

import dev.starloom.cube.Member;
import java.util.List;

/** The headings of a pivot's axis that a window needs. */
sealed interface Headings permits Headings.All, Outline {
  /** MDX for them, each before those under it. */
  String set();

  /** Whether the heading with this path is among them. */
  boolean has(List<Member> path);

  /** How many more there are, at least. */
  long countBeyond();

  boolean isCountExact();

  /** Those of an axis so short that the warehouse need not be asked. They are not sorted. */
  record All(PivotAxis axis) implements Headings {
    @Override
    public String set() {
      return axis.set();
    }

    @Override
    public boolean has(List<Member> path) {
      return true;
    }

    @Override
    public long countBeyond() {
      return 0;
    }

    @Override
    public boolean isCountExact() {
      return true;
    }
  }
}
