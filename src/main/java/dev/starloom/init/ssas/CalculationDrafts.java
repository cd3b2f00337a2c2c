package dev.starloom.init.ssas;

import static java.util.stream.Collectors.joining;

import dev.starloom.init.YamlWriter;
import dev.starloom.init.ssas.MdxScript.Creation;
import dev.starloom.init.ssas.Omissions.OmissionImpact;
import dev.starloom.mdx.parse.StatementParser;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Drafts a cube's calculated members, named sets and KPIs. */
final class CalculationDrafts {
  final Map<String, Object> members = new LinkedHashMap<>();
  final Map<String, Object> sets = new LinkedHashMap<>();
  final Map<String, Map<String, Object>> kpis;

  final FormulaCaveats caveats;

  private final AsslElement cube;
  private final Map<String, Map<String, Object>> measures;
  private final CubeNames names;
  private final FormulaTranslator translator;
  private final Omissions omissions;
  private final List<Creation> creations = new ArrayList<>();
  private final List<AsslElement> displaySettings = new ArrayList<>();

  /**
   * @param measures the cube's, to which the calculated ones are added
   */
  CalculationDrafts(
      AsslElement cube,
      Map<String, Map<String, Object>> measures,
      CubeNames names,
      Omissions omissions) {
    this.cube = cube;
    this.measures = measures;
    this.names = names;
    this.translator = new FormulaTranslator(names, omissions);
    this.omissions = omissions;
    this.caveats = new FormulaCaveats(omissions);
    KpiDrafts kpiDrafts = new KpiDrafts(cube, translator);
    for (AsslElement script : cube.all("MdxScripts", "MdxScript")) {
      if (script.isFalse("DefaultScript")) {
        omissions.leaveOut(script, "An MDX script that is not the default one is not carried over");
      } else {
        creations.addAll(MdxScript.creationsIn(script, cube.name(), omissions));
        displaySettings.addAll(script.all("CalculationProperties", "CalculationProperty"));
      }
    }
    creations.stream().filter(Creation::isMeasure).forEach(each -> names.addMeasure(each.name()));
    // A formula goes with whatever it uses, which may come later in the script.
    boolean isShrinking = true;
    while (isShrinking) {
      isShrinking = creations.removeIf(this::isLeftOut) || kpiDrafts.leaveOutUnanswerable();
    }
    creations.forEach(this::add);
    this.kpis = kpiDrafts.settings(caveats);
  }

  private boolean isLeftOut(Creation creation) {
    try {
      translator.translate(creation.formula());
      if (!creation.isSet() && !creation.isMeasure()) {
        translator.translate(memberName(creation));
      }
      return false;
    } catch (NotImportable e) {
      if (creation.isSet() || creation.isMeasure()) {
        names.leaveOut(creation.name());
      } else {
        names.leaveOutOf(creation.path().get(0).value(), creation.name());
      }
      list(
          OmissionImpact.RESULTS,
          creation,
          (creation.isSet() ? "Named set" : "Calculated member") + " left out. " + e.reason());
      return true;
    }
  }

  private void add(Creation creation) {
    String formula = translator.translate(creation.formula());
    if (creation.isSet()) {
      caveats.noteClock(formula, subjectOf(creation), creation.place());
    } else {
      caveats.add(formula, subjectOf(creation), creation.place());
    }
    Map<String, String> properties = new HashMap<>();
    for (String name : creation.properties().keySet()) {
      Optional<String> value = literal(creation, name).filter(unused -> hasUseFor(creation, name));
      value.ifPresentOrElse(
          text -> properties.put(name, text),
          () ->
              omissions.add(
                  StatementParser.COSMETIC.contains(name)
                      ? OmissionImpact.APPEARANCE
                      : OmissionImpact.RESULTS,
                  "A calculation's " + name + " is not carried over",
                  subjectOf(creation),
                  creation.place()));
    }
    boolean isHidden =
        creation.keywords().contains("HIDDEN")
            || properties.getOrDefault("VISIBLE", "").matches("(?i)0|false");
    String format = properties.getOrDefault("FORMAT_STRING", "");
    if (creation.isMeasure()) {
      Optional<AsslElement> display = displaySettingsOf(creation);
      String folder = display.map(each -> each.text("DisplayFolder")).orElse("");
      measures.put(
          creation.name(),
          YamlWriter.settings(
              "formula", formula,
              "format", format,
              "folder", properties.getOrDefault("DISPLAY_FOLDER", folder),
              "description", display.map(each -> each.text("Description")).orElse(""),
              "hidden", isHidden));
      return;
    }
    if (isHidden) {
      list(OmissionImpact.APPEARANCE, creation, "A hidden set or member is visible");
    }
    if (creation.isSet()) {
      addSet(creation, formula);
    } else {
      members.put(
          translator.respell(memberName(creation)),
          YamlWriter.settings(
              "formula", formula, "format", format, "solve_order", solveOrder(creation)));
    }
  }

  private void addSet(Creation set, String formula) {
    sets.put(set.name(), formula);
    if (!set.keywords().contains("DYNAMIC") && readsCells(formula)) {
      list(
          OmissionImpact.RESULTS,
          set,
          "A static set is drafted as a dynamic one, which follows WHERE");
    }
  }

  private static boolean hasUseFor(Creation creation, String property) {
    return switch (property) {
      case "VISIBLE" -> true;
      case "FORMAT_STRING", "SOLVE_ORDER" -> !creation.isSet();
      case "DISPLAY_FOLDER" -> creation.isMeasure();
      default -> false;
    };
  }

  private String subjectOf(Creation creation) {
    return cube.name() + " > " + creation.name();
  }

  /** A property's value, unless that is an expression. */
  private static Optional<String> literal(Creation creation, String property) {
    List<ScriptToken> tokens = creation.properties().getOrDefault(property, List.of());
    String value = tokens.stream().map(ScriptToken::value).collect(joining());
    return (tokens.size() == 1 && tokens.get(0).isString())
            || value.matches("(?i)-?\\d{1,9}|true|false")
        ? Optional.of(value)
        : Optional.empty();
  }

  private Optional<AsslElement> displaySettingsOf(Creation measure) {
    return displaySettings.stream()
        .filter(
            each ->
                ScriptToken.allOf(each.text("CalculationReference")).stream()
                    .reduce((earlier, last) -> last)
                    .filter(last -> last.value().equalsIgnoreCase(measure.name()))
                    .isPresent())
        .findFirst();
  }

  private boolean readsCells(String formula) {
    return ScriptToken.allOf(formula).stream()
        .anyMatch(
            token ->
                token.is("\\[?measures]?|existing|currentmember|nonempty\\w*|(top|bottom)\\w+")
                    || measures.containsKey(token.value()));
  }

  private static String memberName(Creation member) {
    return member.path().stream().map(ScriptToken::text).collect(joining("."));
  }

  /**
   * Where formulas meet, the later in the script is applied last, unless SOLVE_ORDER says
   * otherwise. Measures have 0 in Starloom, so a member's number says how it stands to them.
   */
  private int solveOrder(Creation member) {
    List<Creation> ranked =
        creations.stream()
            .filter(each -> !each.isSet())
            .sorted(Comparator.comparingInt(CalculationDrafts::statedSolveOrder))
            .toList();
    int rank = ranked.indexOf(member);
    boolean followsAMeasure = ranked.stream().limit(rank).anyMatch(Creation::isMeasure);
    // Analysis Services applies a measure's formula after Aggregate, wherever that stands.
    if (!followsAMeasure || ScriptToken.allOf(member.formula()).get(0).is("aggregate")) {
      return rank - ranked.size();
    }
    if (ranked.stream().skip(rank).anyMatch(Creation::isMeasure)) {
      list(
          OmissionImpact.RESULTS,
          member,
          "A calculated member is applied after all calculated measures, not between them");
    }
    return rank;
  }

  private static int statedSolveOrder(Creation creation) {
    return literal(creation, "SOLVE_ORDER")
        .filter(value -> value.matches("-?\\d{1,9}"))
        .map(Integer::valueOf)
        .orElse(0);
  }

  private void list(OmissionImpact impact, Creation creation, String reason) {
    omissions.add(
        new Omissions.Omission(
            impact, reason, subjectOf(creation), creation.place(), creation.original()));
  }
}
