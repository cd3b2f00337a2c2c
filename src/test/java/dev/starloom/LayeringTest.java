package dev.starloom;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.starloom.cli.Main;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LayeringTest {
  private static final String ROOT = "dev.starloom.";
  private static final int MOST_FILES = 35;

  /** Layers from the top, with {@code >} between them. A package uses only lower ones. */
  private static final String LAYERS =
      "cli > demo init > web xmla pgwire > schedule release > report browse access projecttest cubesql > run mdx"
          + " > delivery > plan display > cube > load source > projectfile > warehouse > engine > project"
          + " > type sql > error";

  /** The same within each package that has sub-packages. A dot is the package itself. */
  private static final Map<String, String> SUB_LAYERS =
      Map.ofEntries(
          Map.entry("release", "clone > ."),
          Map.entry("pgwire", ". > session > catalog protocol > translate > parse > value"),
          Map.entry("init", "ssas > . > profile"),
          Map.entry("browse", ". > lineage"),
          Map.entry("delivery", ". > log vendor"),
          Map.entry(
              "cli",
              ". > command.setup > command.load command.query command.release command.server"
                  + " > command > output remote > console"),
          Map.entry("report", ". > export > edit pdf pivot > document"),
          Map.entry("run", "inspect > execute > erase > diff log > ."),
          Map.entry("mdx", ". > function > pushdown > eval > bind > value > parse"),
          Map.entry("plan", "personal > . > migrate > catalog resolve"),
          Map.entry(
              "cube", ". > query > period > member > snapshot > aggregate > bind sql > model"),
          Map.entry(
              "load",
              "erase > audit collation lineage > totals > fact view > dimension vault > scd > stage > merge transform > ."
                  + " > schema"),
          Map.entry(
              "source",
              ". > api mend > format.csv format.fixed format.json format.parquet format.workbook"
                  + " format.xml > format.nested > format"
                  + " > cluster feed log remote > database > typing > text > scratch > value state store"),
          Map.entry("engine", "postgres spark > duckdb > . > sql"),
          Map.entry("project", "validate > . > spec > scalar yaml"));

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .importUrl(Main.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void everyPackageHasALayer() {
    assertThat(PRODUCT.stream().map(JavaClass::getPackageName).distinct())
        .allSatisfy(name -> assertThat(depthOf(name)).as(name).doesNotContain(-1));
  }

  @Test
  void aPackageUsesOnlyLowerLayers() {
    assertThat(
            PRODUCT.stream()
                .flatMap(each -> each.getDirectDependenciesFromSelf().stream())
                .filter(LayeringTest::breaksLayers)
                .map(Dependency::getDescription))
        .isEmpty();
  }

  private static boolean breaksLayers(Dependency use) {
    String from = use.getOriginClass().getPackageName();
    String to = use.getTargetClass().getPackageName();
    if (!to.startsWith(ROOT) || from.equals(to)) {
      return false;
    }
    int level = topOf(from).equals(topOf(to)) ? 1 : 0;
    return depthOf(to)[level] <= depthOf(from)[level];
  }

  private static String topOf(String name) {
    return name.substring(ROOT.length()).replaceFirst("[.].*", "");
  }

  /** A package's layer, and its layer within its top package. */
  private static int[] depthOf(String name) {
    String top = topOf(name);
    String inner = name.equals(ROOT + top) ? "." : name.substring((ROOT + top).length() + 1);
    return new int[] {layerOf(top, LAYERS), layerOf(inner, SUB_LAYERS.getOrDefault(top, "."))};
  }

  private static int layerOf(String name, String layers) {
    String[] rows = layers.split(" > ", -1);
    return IntStream.range(0, rows.length)
        .filter(row -> Arrays.asList(rows[row].split(" ", -1)).contains(name))
        .findFirst()
        .orElse(-1);
  }

  @Test
  void noPackageIsAHeap() {
    assertThat(topLevelClasses().collect(groupingBy(JavaClass::getPackageName, counting())))
        .allSatisfy((name, files) -> assertThat(files).as(name).isLessThanOrEqualTo(MOST_FILES));
  }

  @Test
  void noTwoClassesShareAName() {
    List<String> names =
        topLevelClasses()
            .map(JavaClass::getSimpleName)
            .filter(name -> !name.equals("package-info"))
            .toList();
    assertThat(names).doesNotHaveDuplicates();
    assertThat(PRODUCT.stream().filter(JavaClass::isMemberClass).map(JavaClass::getSimpleName))
        .doesNotContainAnyElementsOf(names);
  }

  private static Stream<JavaClass> topLevelClasses() {
    return PRODUCT.stream().filter(JavaClass::isTopLevelClass);
  }

  @Test
  void onlyEnginesSourcesAndDestinationsKnowAJdbcDriver() {
    noClasses()
        .that()
        .resideOutsideOfPackages(ROOT + "engine..", ROOT + "source..", ROOT + "delivery.vendor")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.duckdb..",
            "org.postgresql..",
            "org.sqlite..",
            "org.mariadb..",
            "com.mysql..",
            "com.microsoft.sqlserver..",
            "oracle..",
            "org.apache.hive..")
        .check(PRODUCT);
  }

  @Test
  void nothingAboveSourcesKnowsOneEngine() {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            ROOT + "engine..", ROOT + "warehouse", ROOT + "source..", ROOT + "delivery.vendor")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(ROOT + "engine.duckdb", ROOT + "engine.postgres", ROOT + "engine.spark")
        .check(PRODUCT);
  }

  @Test
  void noStaticFieldHoldsAProcessesState() {
    fields()
        .that()
        .areStatic()
        .should()
        .beFinal()
        .andShould()
        .notHaveRawType(
            JavaClass.Predicates.resideInAPackage("java.util.concurrent..")
                .or(JavaClass.Predicates.assignableTo(ThreadLocal.class)))
        .check(PRODUCT);
  }
}
