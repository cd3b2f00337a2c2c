package dev.starloom.type;

import java.time.LocalDate;

/** Whole days, both ends included. */
public record DateRange(LocalDate from, LocalDate to) {
  /** The first day after it. */
  public LocalDate until() {
    return to.plusDays(1);
  }

  @Override
  public String toString() {
    return "from " + from + " to " + to;
  }
}
