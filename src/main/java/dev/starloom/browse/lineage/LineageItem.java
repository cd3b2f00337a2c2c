package dev.starloom.browse.lineage;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/**
 * Something that is made from columns, or is one.
 *
 * @param owner the source, table, cube, report or check that it is part of
 * @param name empty for the owner as a whole
 */
public record LineageItem(Kind kind, String owner, String name) {
  /** What it is, in the order from source to report. */
  public enum Kind {
    FIELD,
    COLUMN,
    TABLE,
    CHECK,
    LEVEL,
    MEASURE,
    /** A calculated member or a named set. */
    FORMULA,
    ROLE,
    /** A report's section or parameter, or a column of a section's query. */
    REPORT;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Override
  public String toString() {
    return name.isEmpty() ? owner : owner + "." + name;
  }
}
