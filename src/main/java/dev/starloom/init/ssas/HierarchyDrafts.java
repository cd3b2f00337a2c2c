package dev.starloom.init.ssas;

import dev.starloom.cube.bind.LevelBinder;
import dev.starloom.init.YamlWriter;
import dev.starloom.init.ssas.DataSourceView.DsvColumn;
import dev.starloom.init.ssas.Omissions.OmissionImpact;
import dev.starloom.init.ssas.SsasDimension.SsasAttribute;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The hierarchies of one of a cube's dimensions: the user's, and one for each attribute. */
final class HierarchyDrafts {
  private static final Pattern PERIOD_TYPE =
      Pattern.compile("(?:Fiscal|Reporting|Manufacturing|Iso8601)?(\\w+)");
  private static final Map<String, String> PERIODS =
      Map.of(
          "Years", "year",
          "Year", "year",
          "HalfYears", "half",
          "Quarters", "quarter",
          "Months", "month",
          "Weeks", "week",
          "Week", "week",
          "Days", "day",
          "Date", "day");

  private final CubeDimensionDraft owner;
  private final SsasDimension dimension;
  private final Snowflake snowflake;
  private final Omissions omissions;
  private final CubeNames names;
  private final Map<String, Object> levelled = new LinkedHashMap<>();
  private final Map<String, Object> trees = new LinkedHashMap<>();
  private final Set<SsasAttribute> inHierarchies = new LinkedHashSet<>();
  private boolean hasPeriods;

  HierarchyDrafts(CubeDimensionDraft owner, CubeNames names, Omissions omissions) {
    this.owner = owner;
    this.dimension = owner.dimension();
    this.snowflake = owner.snowflake;
    this.names = names;
    this.omissions = omissions;
    for (AsslElement hierarchy : dimension.element.all("Hierarchies", "Hierarchy")) {
      if (!isSwitchedOff(hierarchy.id(), "Hierarchies", "Hierarchy", "Enabled")) {
        attempt(hierarchy, () -> addUserHierarchy(hierarchy));
      }
    }
    for (SsasAttribute attribute : dimension.attributes()) {
      AsslElement element = attribute.element();
      boolean isOff =
          isSwitchedOff(element.id(), "Attributes", "Attribute", "AttributeHierarchyEnabled");
      if (!element.isFalse("AttributeHierarchyEnabled") && !isOff) {
        attempt(element, () -> addAttributeHierarchy(attribute));
      } else {
        // It is only a property, which has no order.
        element.all("OrderBy");
      }
    }
    NotImportable.unless(!levelled.isEmpty() || !trees.isEmpty(), "It has no hierarchy");
  }

  Map<String, Object> levelled() {
    return levelled;
  }

  Map<String, Object> trees() {
    return trees;
  }

  /** By key column, without those that follow from others. One hierarchy alone needs none. */
  Map<String, Object> relationships() {
    Map<String, Set<String>> determined = new LinkedHashMap<>();
    if (levelled.size() + trees.size() > 1) {
      for (SsasAttribute attribute :
          Stream.concat(Stream.of(owner.grain()), inHierarchies.stream()).toList()) {
        dimension.determinedBy(attribute).stream()
            .filter(inHierarchies::contains)
            .map(this::keyColumn)
            .filter(column -> !column.equals(keyColumn(attribute)))
            .forEach(
                column ->
                    determined
                        .computeIfAbsent(keyColumn(attribute), unused -> new LinkedHashSet<>())
                        .add(column));
      }
    }
    Map<String, Object> direct = new LinkedHashMap<>();
    determined.forEach(
        (column, all) -> {
          Set<String> left = new LinkedHashSet<>(all);
          for (String each : all) {
            if (left.contains(each) && !determined.getOrDefault(each, Set.of()).contains(column)) {
              left.removeAll(determined.getOrDefault(each, Set.of()));
            }
          }
          direct.put(column, List.copyOf(left));
        });
    return direct;
  }

  private String keyColumn(SsasAttribute attribute) {
    return stored(attribute, attribute.key());
  }

  boolean hasPeriods() {
    return hasPeriods;
  }

  private boolean isSwitchedOff(String id, String collection, String kind, String setting) {
    return owner.element.all(collection, kind).stream()
        .filter(each -> each.text(kind + "ID").equals(id))
        .anyMatch(each -> each.isFalse(setting));
  }

  /** The hierarchy may still be in the draft under another of the dimension's roles. */
  private void attempt(AsslElement hierarchy, Runnable drafting) {
    try {
      drafting.run();
    } catch (NotImportable e) {
      omissions.add(
          OmissionImpact.RESULTS,
          "Hierarchy left out. " + e.reason(),
          owner.element.subject() + " > " + hierarchy.name(),
          hierarchy.location());
      names.leaveOutOf(owner.name(), hierarchy.name());
    }
  }

  private void addUserHierarchy(AsslElement hierarchy) {
    Map<String, Object> levels = new LinkedHashMap<>();
    for (AsslElement level : hierarchy.all("Levels", "Level")) {
      levels.put(
          level.name(),
          level(dimension.attribute(level.text("SourceAttributeID")), level.name(), hideIf(level)));
    }
    NotImportable.unless(!levels.isEmpty(), "It has no levels");
    levelled.put(hierarchy.name(), levels);
    register(hierarchy.name(), new HierarchyNames(hierarchy.text("AllMemberName"), null));
  }

  private String hideIf(AsslElement level) {
    String rule = level.text("HideMemberIf");
    if (!rule.matches("|Never|NoName|ParentName")) {
      omissions.note(
          OmissionImpact.APPEARANCE, level, "HideMemberIf hides members with siblings too");
    }
    return rule.endsWith("NoName") ? "empty" : rule.endsWith("ParentName") ? "same_as_parent" : "";
  }

  private void addAttributeHierarchy(SsasAttribute attribute) {
    if (attribute.isParent()) {
      trees.put(attribute.name(), tree(attribute));
    } else {
      levelled.put(
          attribute.name(), Map.of(attribute.name(), level(attribute, attribute.name(), "")));
    }
    register(
        attribute.name(),
        new HierarchyNames(
            dimension.element.text("AttributeAllMemberName"),
            attribute.isParent() ? attribute.element() : null));
  }

  private void register(String hierarchy, HierarchyNames own) {
    names.addHierarchy(owner.name(), hierarchy, own);
    if (!own.allMember().matches("(?i)|All")) {
      omissions.note(
          OmissionImpact.APPEARANCE,
          dimension.element,
          "An All member is named All, in formulas too");
    }
  }

  private Map<String, Object> tree(SsasAttribute parent) {
    SsasAttribute key = dimension.key;
    NotImportable.unless(
        key.key().size() == 1 && parent.key().size() == 1,
        "A parent-child hierarchy needs a key of one column");
    NotImportable.unless(owner.grain().equals(key), "No measure group is related to its key");
    DimensionTableDraft table = snowflake.tableAt(key);
    Optional<DsvColumn> sign =
        parent.element().first("UnaryOperatorColumn").map(dimension.view::columnOf);
    NotImportable.unless(
        dimension.canReach(dimension.table(), sign.stream()),
        "No foreign key leads to the table of its unary operators");
    // It sorts as the parent attribute says, but its members are those of the key.
    return YamlWriter.settings(
        "parent", table.storeParent(parent.key().get(0)),
        "caption", caption(key),
        "order_by", order(parent.element(), key),
        "sign", sign.map(column -> table.store(parent, column)).orElse(""));
  }

  /** Just the column, if that says all. */
  private Object level(SsasAttribute attribute, String name, String hideIf) {
    String column = keyColumn(attribute);
    inHierarchies.add(attribute);
    String caption = caption(attribute);
    String order = order(attribute.element(), attribute);
    String period = periodOf(attribute);
    if (attribute.key().stream().anyMatch(dimension.letterCase::folds)
        && !snowflake.tableOf(attribute).ignoresCaseOf(attribute)) {
      omissions.note(
          OmissionImpact.RESULTS,
          dimension.element,
          "Values of an attribute that differ only in letter case are different members");
    }
    boolean isPeriod = !period.isEmpty() || LevelBinder.periodIn(name).isPresent();
    Map<String, Object> level =
        YamlWriter.settings(
            "column",
            column,
            "caption",
            caption.equals(column) ? "" : caption,
            "order_by",
            order.equals(isPeriod ? column : caption) ? "" : order,
            "period",
            period,
            "hide_if",
            hideIf,
            "properties",
            properties(attribute));
    return level.size() == 1 ? column : level;
  }

  private String periodOf(SsasAttribute attribute) {
    Matcher type = PERIOD_TYPE.matcher(attribute.element().peek("Type"));
    String period = type.matches() ? PERIODS.getOrDefault(type.group(1), "") : "";
    if (!period.isEmpty()) {
      attribute.element().all("Type");
      hasPeriods = true;
    }
    return period;
  }

  private String caption(SsasAttribute attribute) {
    return stored(attribute, attribute.caption());
  }

  private String stored(SsasAttribute attribute, List<DsvColumn> columns) {
    return snowflake.pathTo(attribute, owner.grain())
        + snowflake.tableOf(attribute).storeKey(attribute, columns);
  }

  private String order(AsslElement settings, SsasAttribute members) {
    String orderBy = settings.text("OrderBy");
    SsasAttribute by =
        orderBy.startsWith("Attribute")
            ? dimension.attribute(settings.text("OrderByAttributeID"))
            : members;
    return orderBy.endsWith("Key")
        ? snowflake.pathTo(by, owner.grain()) + snowflake.tableOf(by).storeOrder(by)
        : caption(by);
  }

  /** As in Analysis Services, each related attribute is a property, unless that is switched off. */
  private Map<String, Object> properties(SsasAttribute attribute) {
    Map<String, Object> properties = new LinkedHashMap<>();
    for (AsslElement relationship : SsasDimension.relationshipsOf(attribute)) {
      Optional<SsasAttribute> related = dimension.find(relationship.text("AttributeID"));
      if (!relationship.isFalse("Visible") && related.isPresent() && !related.get().isParent()) {
        String name = relationship.text("Name");
        String property = name.isEmpty() ? related.get().name() : name;
        if (snowflake.leads(owner.grain(), related.get())) {
          properties.put(property, caption(related.get()));
        }
      }
    }
    names.addProperties(properties.keySet());
    return properties;
  }
}
