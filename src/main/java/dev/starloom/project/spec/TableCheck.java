package dev.starloom.project.spec;

import dev.starloom.project.scalar.Tolerance;
import dev.starloom.project.yaml.Doc;
import dev.starloom.project.yaml.EntryName;
import dev.starloom.project.yaml.WrittenAs;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A test of whole tables, which each run that loads one of them makes before it commits. */
public record TableCheck(
    @EntryName String name,
    @Doc(SharedDocs.DESCRIPTION) @Nullable String description,
    @Doc("A query that must give no rows.") @Nullable String noRows,
    @Doc("A query that gives one number, to be compared with `equals`.") @Nullable String total,
    @Doc("A query that gives the number which `total` must be.") @WrittenAs("equals")
        @Nullable String expected,
    @Doc("How far the two may differ: an amount such as `0.01`, or a share such as `0.5%`.")
        @Nullable Tolerance tolerance,
    @Doc("`error` (default) stops the run; `warn` lets it commit, and tells of it.")
        @Nullable Severity severity) {
  /** The kind of its step in a run's log. */
  public static final String KIND = "check";

  /** What follows if it does not hold. */
  public enum Severity {
    ERROR,
    WARN
  }

  public boolean onlyWarns() {
    return severity == Severity.WARN;
  }

  public String stepName() {
    return KIND + " " + name;
  }

  /** Its queries, by their settings. */
  public Map<String, String> queries() {
    Map<String, String> queries = new LinkedHashMap<>();
    Optional.ofNullable(noRows).ifPresent(sql -> queries.put("no_rows", sql));
    Optional.ofNullable(total).ifPresent(sql -> queries.put("total", sql));
    Optional.ofNullable(expected).ifPresent(sql -> queries.put("equals", sql));
    return queries;
  }
}
