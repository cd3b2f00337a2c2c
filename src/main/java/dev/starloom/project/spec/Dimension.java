package dev.starloom.project.spec;

import dev.starloom.project.yaml.Affects;
import dev.starloom.project.yaml.Doc;
import dev.starloom.project.yaml.Effect;
import dev.starloom.project.yaml.EntryName;
import dev.starloom.project.yaml.Identifiers;
import dev.starloom.project.yaml.MayBeBare;
import dev.starloom.project.yaml.OneOf;
import dev.starloom.project.yaml.WrittenAs;
import dev.starloom.type.ColumnType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table of members that facts refer to. */
public record Dimension(
    @EntryName String name,
    @Doc(SharedDocs.DESCRIPTION) @Affects(Effect.NOTHING) @Nullable String description,
    @Doc("Makes it a generated date dimension, which needs no source.") @Affects(Effect.LAYOUT)
        @Nullable Calendar calendar,
    @Doc("Makes it a junk dimension with these columns: one row per combination that facts use.")
        @Affects(Effect.LAYOUT)
        @Identifiers
        Map<String, ColumnType> junk,
    @Doc(SharedDocs.FROM + " Or several sources: a column has the value of the first that has one.")
        @Affects(Effect.LAYOUT)
        @WrittenAs("from")
        @Nullable Origins origins,
    @Doc("With several sources: for some columns, the sources to ask first.")
        @Affects(Effect.LAYOUT)
        @Identifiers
        Map<String, List<String>> prefer,
    @Doc(SharedDocs.LOOKUPS) @Affects(Effect.LAYOUT) @Identifiers Map<String, Lookup> lookups,
    @Doc(SharedDocs.DERIVE) @Affects(Effect.LAYOUT) @Identifiers Map<String, String> derive,
    @Doc(SharedDocs.WHERE) @Affects(Effect.LAYOUT) @Nullable String where,
    @Doc(SharedDocs.RETEST) @Affects(Effect.EACH_RUN) @Nullable Boolean retest,
    @Doc("The business key.") @Affects(Effect.LAYOUT) @Identifiers List<String> key,
    @Doc("SCD type 0: columns that keep their first value.") @Affects(Effect.LAYOUT) @Identifiers
        List<String> type0,
    @Doc("SCD type 1: columns that are overwritten in every version.")
        @Affects(Effect.LAYOUT)
        @Identifiers
        List<String> type1,
    @Doc(
            "SCD type 2: columns whose change opens a new version. In any of these lists,"
                + " `\"*\"` means all other columns.")
        @Affects(Effect.LAYOUT)
        @Identifiers
        List<String> type2,
    @Doc("SCD type 3: columns that are overwritten, with the old value in" + " `previous_<name>`.")
        @Affects(Effect.LAYOUT)
        @Identifiers
        List<String> type3,
    @Doc("SCD type 6: type 2 columns that also have their latest value in" + " `current_<name>`.")
        @Affects(Effect.LAYOUT)
        @Identifiers
        List<String> type6,
    @Doc(SharedDocs.REFERENCES) @Affects(Effect.LAYOUT) @Identifiers
        Map<String, Reference> references,
    @Doc(SharedDocs.CHANGED_AT) @Affects(Effect.LAYOUT) @Nullable ChangeTime changedAt,
    @Doc(SharedDocs.CHECKS) @Affects(Effect.NOTHING) Map<String, String> checks,
    @Doc("Starts it from another warehouse's history and surrogate keys.") @Affects(Effect.NOTHING)
        @Nullable AdoptSpec adopt,
    @Doc(SharedDocs.RENAMED) @Affects(Effect.LAYOUT) @Identifiers Map<String, String> renamed,
    @Doc(SharedDocs.RENAMED_FROM) @Affects(Effect.LAYOUT) @Identifiers @Nullable String renamedFrom)
    implements Model {

  /** Stands for every column that is not named elsewhere. */
  public static final String OTHERS = "*";

  /** How a column's changes are kept. */
  public enum Tracking {
    TYPE0,
    TYPE1,
    TYPE2,
    TYPE3,
    TYPE6;

    public boolean opensVersions() {
      return this == TYPE2 || this == TYPE6;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Inputs as they are, or each with a shape of its own. */
  @OneOf
  public record Origins(
      @Identifiers List<String> names, @Identifiers Map<String, CombinedInput> shaped) {}

  /** One of several sources, and how its rows are shaped before they are combined. */
  public record CombinedInput(
      @EntryName String from,
      @Doc(SharedDocs.LOOKUPS) @Affects(Effect.LAYOUT) @Identifiers Map<String, Lookup> lookups,
      @Doc(SharedDocs.DERIVE) @Affects(Effect.LAYOUT) @Identifiers Map<String, String> derive,
      @Doc(SharedDocs.WHERE) @Affects(Effect.LAYOUT) @Nullable String where,
      @Doc(SharedDocs.RETEST) @Affects(Effect.EACH_RUN) @Nullable Boolean retest)
      implements Model {
    @Override
    public String name() {
      return from;
    }

    @Override
    public Map<String, String> checks() {
      return Map.of();
    }

    @Override
    public Map<String, String> renamed() {
      return Map.of();
    }
  }

  /** A generated table of days. */
  @MayBeBare
  public record Calendar(
      @Doc("The first year to cover even if no fact refers to it.") @Affects(Effect.EACH_RUN)
          @Nullable Integer firstYear,
      @Doc(
              "The last year to cover even if no fact refers to it. The years between are"
                  + " covered too.")
          @Affects(Effect.EACH_RUN)
          @Nullable Integer lastYear,
      @Doc("The month, 1 to 12, that starts the fiscal year; default 1.") @Affects(Effect.LAYOUT)
          @Nullable Integer fiscalStartMonth) {}

  /** Versions kept by another system, with their surrogate keys. */
  public record AdoptSpec(
      @Doc("The source that holds the versions. It is read once, when the dimension is created.")
          @Identifiers
          String from,
      @Doc("Its surrogate key column.") @Identifiers String surrogateKey,
      @Doc("Its column for a version's start.") @Identifiers String validFrom,
      @Doc("Its column for a version's end; NULL or the year 9999 means open.") @Identifiers
          String validTo,
      @Doc("`true` if the end is the last day that a version held.") boolean inclusiveEnd,
      @Doc("`true` to accept overlaps and gaps: each version then lasts until the next starts.")
          boolean mend) {}

  @Override
  public @Nullable String from() {
    return origins != null && origins.names().size() == 1 ? origins.names().get(0) : null;
  }

  @Override
  public List<CombinedInput> combinedInputs() {
    if (origins == null || from() != null) {
      return List.of();
    }
    return Stream.concat(
            origins.names().stream()
                .map(name -> new CombinedInput(name, Map.of(), Map.of(), null, null)),
            origins.shaped().values().stream())
        .toList();
  }

  /** Whether its members come from inputs, unlike a calendar's or a junk dimension's. */
  public boolean hasInput() {
    return from() != null || !combinedInputs().isEmpty();
  }

  public List<String> tracked(Tracking tracking) {
    return switch (tracking) {
      case TYPE0 -> type0;
      case TYPE1 -> type1;
      case TYPE2 -> type2;
      case TYPE3 -> type3;
      case TYPE6 -> type6;
    };
  }

  public String surrogateKey() {
    return surrogateKeyOf(name);
  }

  public static String surrogateKeyOf(String dimension) {
    return dimension.replaceFirst("^dim_", "") + "_sk";
  }
}
