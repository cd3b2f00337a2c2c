package dev.starloom.source.typing;

/** A choice that a column's values may leave open. */
enum Spelling {
  POINT("decimal: \".\""),
  COMMA("decimal: \",\""),
  DAY_FIRST("date_format: dd/MM/yyyy"),
  MONTH_FIRST("date_format: MM/dd/yyyy");

  /** The setting that states it. */
  final String setting;

  Spelling(String setting) {
    this.setting = setting;
  }
}
