package dev.starloom.xmla;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.cube.DebianJars;
import dev.starloom.cube.Shop;
import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.TestWarehouse;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;

/** An independent client, Debian's olap4j XMLA driver, browses and queries the server. */
class Olap4jTest {
  /** The driver is not on the build's class path, so the code that uses it is compiled here. */
  private static final String CLIENT =
      """
      import java.util.*;
      import org.olap4j.*;
      import org.olap4j.metadata.*;

      public class Client {
        public static List<String> visit(String url, String password) throws Exception {
          Properties login = new Properties();
          login.putAll(Map.of("user", "admin", "password", password));
          List<String> seen = new ArrayList<>();
          OlapConnection connection = (OlapConnection) new org.olap4j.driver.xmla.XmlaOlap4jDriver().connect("jdbc:xmla:Server=" + url, login);
          Cube cube = connection.getOlapSchema().getCubes().get("Shop");
          cube.getMeasures().forEach(measure -> seen.add(measure.getUniqueName() + " " + measure.getAggregator()));
          for (Dimension dimension : cube.getDimensions()) {
            for (Hierarchy hierarchy : dimension.getHierarchies()) {
              seen.add("default " + hierarchy.getDefaultMember().getUniqueName());
              for (Level level : hierarchy.getLevels()) {
                seen.add(level.getUniqueName() + " has " + level.getMembers().size());
              }
            }
          }
          Member all = cube.getDimensions().get("Store").getDefaultHierarchy().getRootMembers().get(0);
          for (Member region : all.getChildMembers().get("Norway").getChildMembers()) {
            seen.add(region.getName() + " in " + region.getParentMember().getName());
          }
          CellSet cells = connection.createStatement().executeOlapQuery(
              "SELECT {Amount, Buyers, [Per Buyer]} ON 0, [Store].[Place].[Store].Members ON 1 FROM Shop WHERE [Date].[Calendar].[2024]");
          for (Position row : cells.getAxes().get(1)) {
            for (Position column : cells.getAxes().get(0)) {
              Cell cell = cells.getCell(column, row);
              seen.add(row.getMembers().get(0).getCaption() + " " + column.getMembers().get(0).getName() + " " + cell.getValue() + " " + cell.getFormattedValue());
            }
          }
          connection.close();
          return seen;
        }
      }
      """;

  /** Debian's jar links to these base classes but leaves them out. */
  private static final String MISSING =
      Stream.of(
              List.of(
                  "EmptyResultSet",
                  "EmptyResultSet",
                  "XmlaOlap4jConnection a, java.util.List<String> b, java.util.List<java.util.List<Object>> c",
                  "a, b, c"),
              List.of(
                  "Connection",
                  "XmlaOlap4jConnection",
                  "Factory a, XmlaOlap4jDriver b, org.olap4j.driver.xmla.proxy.XmlaOlap4jProxy c, String d, java.util.Properties e",
                  "a, b, c, d, e"),
              List.of("CellSet", "XmlaOlap4jCellSet", "XmlaOlap4jStatement a", "a"),
              List.of(
                  "PreparedStatement",
                  "XmlaOlap4jPreparedStatement",
                  "XmlaOlap4jConnection a, String b",
                  "a, b"),
              List.of(
                  "DatabaseMetaData", "XmlaOlap4jDatabaseMetaData", "XmlaOlap4jConnection a", "a"))
          .map(
              each ->
                  "abstract static class Abstract%1$s extends %2$s { Abstract%1$s(%3$s) throws Exception { super(%4$s); } }"
                      .formatted(each.toArray()))
          .collect(joining("\n", "package org.olap4j.driver.xmla; class FactoryJdbc4Plus {", "}"));

  @OnEveryEngine
  void browsesAndQueries(TestWarehouse warehouse, @TempDir Path classes) throws Exception {
    List<Path> jars =
        Stream.of("olap4j", "olap4j-xmla", "xercesImpl").map(DebianJars::jar).toList();
    String[] arguments = {
      "-proc:none",
      "-cp",
      jars.stream().map(Path::toString).collect(joining(java.io.File.pathSeparator)),
      "-d",
      classes.toString(),
      Files.writeString(classes.resolve("Client.java"), CLIENT).toString(),
      Files.writeString(classes.resolve("FactoryJdbc4Plus.java"), MISSING).toString()
    };
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();

    try (XmlaClient server = new XmlaClient(Shop.load(warehouse).folder());
        URLClassLoader loader =
            DebianJars.loader(Stream.concat(Stream.of(classes), jars.stream()))) {
      List<?> seen =
          (List<?>)
              DebianJars.call(loader.loadClass("Client"), "visit", server.url(), server.password());
      assertThat(seen.stream().map(String.class::cast))
          .contains(
              "[Measures].[Amount] SUM",
              "[Measures].[Per Buyer] CALCULATED",
              "default [Item].[Range].[All]",
              "[Date].[Calendar].[Month] has 24",
              "[Store].[Place].[Store] has 4",
              "South in Norway",
              "Bodø Amount null ",
              "Tromsø Amount 24.0 24.00",
              "Porto & <Foz>] Buyers 2 2",
              "Porto & <Foz>] Per Buyer 96.0 96.0");
    }
  }
}
