package dev.starloom.project.validate;

import dev.starloom.error.Findings;
import dev.starloom.project.spec.Bridge;
import dev.starloom.project.spec.Definition;
import dev.starloom.project.spec.Dimension;
import dev.starloom.project.spec.Dimension.Tracking;
import dev.starloom.project.spec.Fact;
import dev.starloom.project.spec.Source;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules that the settings of a dimension, fact or bridge must keep. */
final class ModelRules {
  private ModelRules() {}

  static void check(Dimension dimension, Findings findings, Definition definition) {
    long origins =
        Stream.of(dimension.calendar() != null, !dimension.junk().isEmpty(), dimension.hasInput())
            .filter(stated -> stated)
            .count();
    findings.require(origins == 1, "from", "needs exactly one of from, calendar and junk.");
    Map<String, Tracking> tracked = new HashMap<>();
    for (Tracking tracking : Tracking.values()) {
      for (String column : dimension.tracked(tracking)) {
        Tracking earlier = tracked.putIfAbsent(column, tracking);
        findings.require(
            earlier == null,
            tracking.toString(),
            "has \"" + column + "\" in both " + earlier + " and " + tracking + ".");
        findings.require(
            !dimension.key().contains(column),
            tracking.toString(),
            "has \"" + column + "\" in its key, which never changes.");
      }
    }
    checkCombinedInputs(dimension, findings, definition);
    if (dimension.hasInput()) {
      findings.require(
          !dimension.key().isEmpty(), "key", "needs a key: the columns that identify a member.");
    } else if (origins == 1) {
      boolean isBare =
          tracked.isEmpty()
              && dimension.key().isEmpty()
              && dimension.lookups().isEmpty()
              && dimension.derive().isEmpty()
              && dimension.where() == null
              && dimension.changedAt() == null
              && dimension.references().isEmpty()
              && dimension.checks().isEmpty()
              && dimension.adopt() == null;
      findings.require(
          isBare, "key", "is generated, so it takes none of the settings that go with from.");
    }
    Dimension.Calendar calendar = dimension.calendar();
    if (calendar != null) {
      findings.require(
          isWithin(calendar.firstYear(), 1900, 2199) && isWithin(calendar.lastYear(), 1900, 2199),
          "calendar",
          "takes years from 1900 to 2199.");
      findings.require(
          isWithin(calendar.fiscalStartMonth(), 1, 12),
          "calendar",
          "takes a fiscal_start_month from 1 to 12.");
    }
    Dimension.AdoptSpec adopt = dimension.adopt();
    if (adopt != null) {
      findings.requireKnown("source", adopt.from(), definition.sources().keySet(), "adopt", "from");
    }
  }

  private static void checkCombinedInputs(
      Dimension dimension, Findings findings, Definition definition) {
    if (dimension.combinedInputs().isEmpty()) {
      findings.require(
          dimension.prefer().isEmpty(), "prefer", "needs several sources in from to prefer one.");
      return;
    }
    for (Dimension.CombinedInput input : dimension.combinedInputs()) {
      Source source = definition.sources().get(input.from());
      boolean isOther =
          definition.namesBySection().values().stream()
              .anyMatch(names -> names.contains(input.from()));
      findings
          .within("from")
          .require(
              source == null ? !isOther : !source.key().isEmpty(),
              input.from(),
              "follows the changes of each of its inputs, so "
                  + input.from()
                  + " must be a source with a key. Shape its rows here, with lookups, derive and where.");
    }
    findings.require(
        dimension.changedAt() == null,
        "changed_at",
        "has several sources, and goes by the dates of each. Leave out changed_at.");
    findings.require(
        Collections.disjoint(dimension.key(), dimension.derive().keySet()),
        "derive",
        "matches its sources' rows by its key, so derive the key under each source in from.");
    findings.require(
        Collections.disjoint(dimension.key(), dimension.prefer().keySet()),
        "prefer",
        "prefers a source for its key, in which all agree.");
  }

  static void check(Fact fact, Findings findings, Definition definition) {
    if (fact.isSnapshot()) {
      findings.require(
          !fact.key().isEmpty(), "kind", "is a snapshot, so it needs a key: its grain.");
      findings.require(
          fact.measureColumns().isEmpty() || fact.kind() == Fact.Kind.ACCUMULATING,
          "measures",
          "is a snapshot, so each measure needs a function: {amount: sum(amount)}.");
      findings.require(
          fact.style() == null || fact.style() == Fact.Style.UPDATE,
          "style",
          "is a snapshot, which always follows its input; it takes no style.");
    } else {
      findings.require(
          fact.aggregates().isEmpty(),
          "measures",
          "lists its measures as columns, [a, b]; functions are for kind: periodic or"
              + " accumulating.");
    }
    if (fact.kind() == Fact.Kind.ACCUMULATING) {
      findings.require(
          !fact.milestones().isEmpty(), "kind", "accumulates, so it needs milestones.");
      for (Fact.Milestone milestone : fact.milestones().values()) {
        findings
            .within("milestones")
            .require(
                milestone.at() != null || (milestone.when() != null && fact.time() != null),
                milestone.name(),
                "needs to know when "
                    + milestone.name()
                    + " is reached: give it at: COLUMN, or a condition as when and the fact a time.");
      }
    } else {
      findings.require(
          fact.milestones().isEmpty() && fact.lags().isEmpty(),
          "milestones",
          "needs kind: accumulating to have milestones or lags.");
    }
    fact.lags()
        .forEach(
            (name, lag) -> {
              findings.requireKnown(
                  "milestone", lag.from(), fact.milestones().keySet(), "lags", name, "from");
              findings.requireKnown(
                  "milestone", lag.to(), fact.milestones().keySet(), "lags", name, "to");
            });
    Fact.Carry carry = fact.carry();
    if (carry != null) {
      findings.require(
          fact.kind() == Fact.Kind.PERIODIC && fact.time() != null,
          "carry",
          "needs kind: periodic and a time to carry balances.");
      findings.requireKnown("key column", carry.period(), fact.key(), "carry", "period");
    }
    checkStyle(fact, findings, definition.sources().get(fact.from()));
  }

  private static void checkStyle(Fact fact, Findings findings, @Nullable Source source) {
    Fact.Window window = fact.window();
    findings.require(
        (fact.style() == Fact.Style.ROLLING) == (window != null),
        "style",
        "needs style: rolling and a window together.");
    if (window != null) {
      findings.require(fact.time() != null, "window", "needs a time to have a window.");
      findings.require(
          isWithin(window.keep(), 1, 36_500), "window", "must keep from 1 to 36500 periods.");
    }
    findings.require(
        fact.style() != Fact.Style.REPLACE || source == null || !source.isDelta(),
        "style",
        "is replaced by each read, so its source cannot be a delta.");
  }

  static void check(Bridge bridge, Findings findings) {
    findings.require(
        bridge.references().size() == 2,
        "references",
        "needs two references: the group and its members.");
    findings.requireKnown("role", bridge.group(), bridge.references().keySet(), "group");
  }

  private static boolean isWithin(@Nullable Integer value, int least, int most) {
    return value == null || (value >= least && value <= most);
  }
}
