package dev.starloom.init;

import java.util.ArrayList;
import java.util.List;

/**
 * What the user must be told of a draft.
 *
 * @param leftOut the files, tables, columns and rows that it does not load, and why
 * @param warnings what must be settled before it can be relied on
 * @param notes those of the warnings that are about no single source
 */
record DraftLog(List<String> leftOut, List<String> warnings, List<String> notes) {
  private static final int NAMES_PER_LINE = 20;

  DraftLog() {
    this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
  }

  void leaveOut(String what, String why) {
    leftOut.add(what + ": " + why);
  }

  /** Nothing, if there are no names. */
  void leaveOut(List<String> names, String why) {
    for (int start = 0; start < names.size(); start += NAMES_PER_LINE) {
      int end = Math.min(names.size(), start + NAMES_PER_LINE);
      leaveOut(String.join(", ", names.subList(start, end)), why);
    }
  }

  void warn(String warning) {
    notes.add(warning);
    warnings.add(warning);
  }

  void warn(DraftSource source, String warning) {
    source.notes.add(warning);
    warnings.add(source.origin() + ": " + warning);
  }
}
