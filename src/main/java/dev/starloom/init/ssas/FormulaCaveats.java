package dev.starloom.init.ssas;

import dev.starloom.cube.model.Labels;
import dev.starloom.error.Location;
import dev.starloom.init.ssas.Omissions.OmissionImpact;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Lists the formulas that are in the draft, but can give another value than they did. */
final class FormulaCaveats {
  private record DraftedFormula(List<ScriptToken> tokens, String subject, Location place) {}

  private final List<DraftedFormula> formulas = new ArrayList<>();
  private final Omissions omissions;

  FormulaCaveats(Omissions omissions) {
    this.omissions = omissions;
  }

  /** Takes a formula for cells. */
  void add(String formula, String subject, Location place) {
    formulas.add(new DraftedFormula(ScriptToken.allOf(formula), subject, place));
    noteClock(formula, subject, place);
  }

  void noteClock(String formula, String subject, Location place) {
    if (ScriptToken.allOf(formula).stream().anyMatch(token -> token.is("now"))) {
      omissions.add(
          OmissionImpact.RESULTS,
          "Now() is when the last run ended, not the clock's time",
          subject,
          place);
    }
  }

  /**
   * @param measures the settings of all the cube's measures
   * @param grains for each fact's name, what it is related to
   */
  void list(Map<String, Map<String, Object>> measures, Map<String, ?> grains) {
    Map<String, Map<String, Object>> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    byName.putAll(measures);
    for (DraftedFormula formula : formulas) {
      if (formula.tokens().stream().anyMatch(token -> token.is("-"))
          && factsOf(formula, byName).stream().map(grains::get).distinct().count() > 1) {
        note(
            formula,
            "A difference is empty, and not its other side, where a measure is unrelated or below"
                + " its grain");
      }
    }
  }

  /** Those of the measures that it names, itself or through other formulas. */
  private static Set<String> factsOf(
      DraftedFormula formula, Map<String, Map<String, Object>> measures) {
    Set<String> facts = new HashSet<>();
    Set<String> seen = new HashSet<>();
    Deque<ScriptToken> left = new ArrayDeque<>(formula.tokens());
    while (!left.isEmpty()) {
      String name = Labels.foldCase(left.pop().value());
      Map<String, Object> measure =
          seen.add(name) ? measures.getOrDefault(name, Map.of()) : Map.of();
      if (measure.get("fact") instanceof String fact) {
        facts.add(fact);
      } else if (measure.get("formula") instanceof String mdx) {
        left.addAll(ScriptToken.allOf(mdx));
      }
    }
    return facts;
  }

  private void note(DraftedFormula formula, String reason) {
    omissions.add(OmissionImpact.RESULTS, reason, formula.subject(), formula.place());
  }
}
