package dev.starloom;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LayeringTest {
  /** From the top. A package uses only those in the rows below its own. */
  private static final List<List<String>> ROWS =
      List.of(
          List.of("cli"),
          List.of("demo", "init"),
          List.of("web", "xmla"),
          List.of("schedule", "release"),
          List.of("report", "browse", "access"),
          List.of("run", "mdx"),
          List.of("plan"),
          List.of("cube"),
          List.of("load", "source"),
          List.of("engine"),
          List.of("project"),
          List.of("sql"));

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.starloom");

  @Test
  void everyPackageHasARow() {
    classes().should().resideInAnyPackage(patterns(namesDownTo(ROWS.size() - 1))).check(PRODUCT);
  }

  @Test
  void aPackageUsesOnlyTheRowsBelowIt() {
    for (int row = 0; row < ROWS.size(); row++) {
      for (String name : ROWS.get(row)) {
        noClasses()
            .that()
            .resideInAnyPackage(patterns(Stream.of(name)))
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(patterns(namesDownTo(row).filter(other -> !other.equals(name))))
            .allowEmptyShould(true)
            .check(PRODUCT);
      }
    }
  }

  @Test
  void onlyEnginesAndSourcesKnowAJdbcDriver() {
    noClasses()
        .that()
        .resideOutsideOfPackages(patterns(Stream.of("engine", "source")))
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

  private static Stream<String> namesDownTo(int row) {
    return ROWS.subList(0, row + 1).stream().flatMap(List::stream);
  }

  private static String[] patterns(Stream<String> names) {
    return names.map(name -> "dev.starloom." + name + "..").toArray(String[]::new);
  }
}
