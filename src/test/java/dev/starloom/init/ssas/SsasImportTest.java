package dev.starloom.init.ssas;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.project.Project;
import dev.starloom.projectfile.ProjectFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SsasImportTest {
  @TempDir Path folder;
  private ShopProject shop;

  @BeforeEach
  void copyTheProject() throws Exception {
    shop = new ShopProject(folder);
  }

  @Test
  void whatIsNotCarriedOverIsListedWithItsPlace() throws IOException {
    shop.init().exits(0, "Cubes: Shop", "SCOPE", "FREEZE", "List Price", "<Perspectives>");

    List<String> cube = Files.readAllLines(shop.folder.resolve("Shop.cube"));
    assertThat(shop.report())
        .contains(
            "Shop.cube:" + (cube.indexOf("SCOPE ([Measures].[Budget]);") + 1) + " ",
            "THIS = [Measures].CurrentMember * 1.1;",
            "Its AggregateFunction is None",
            "There is no function .Score\n",
            "It uses [Scored], which the draft lacks",
            "KPI's trend left out",
            "IgnoreUnrelatedDimensions",
            "<Role> is not carried over, so every login sees all data",
            "Shop > Finance",
            "NON_EMPTY_BEHAVIOR")
        .containsOnlyOnce("A SCOPE assignment");
    assertThat(shop.draft()).doesNotContain("Scored", "List Price").contains("folder: Ratios");
  }

  /** Puts an element of an unknown name into every element that has others, outside the schema. */
  @Test
  void anUnknownElementIsListedWhereverItIs() throws IOException {
    Files.delete(shop.folder.resolve("Managers.role"));
    shop.edit("Shop.cube", "<AggregateFunction>None</AggregateFunction>", "");
    String script =
        shop.script()
            .replaceAll(
                "(?s)<(Perspectives|ImpersonationInfo|Process)>.*?</\\1>|<Roles></Roles>", "");
    Matcher ends = Pattern.compile("(?<=>)\\s*</(?!xs:|Schema)\\w+>").matcher(script);
    List<String> planted = new ArrayList<>();
    Path file = folder.resolve("shop.xmla");
    Files.writeString(
        file,
        ends.replaceAll(
            end -> {
              planted.add("<Novel" + planted.size() + ">");
              return "<Novel" + (planted.size() - 1) + "/>$0";
            }));

    shop.init(file).exits(0);

    assertThat(planted).hasSizeGreaterThan(200);
    assertThat(shop.report()).contains(planted);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          StrToMember("[Time].[Calendar].&[" + "2024]")    | It uses [Time].[Calendar]
          StrToMember("[Date].[Month].&[2024]&[1]")        | a key of several columns
          ([Amount], [Month].[Jan 24])                     | It uses [Month].[Jan 24]
          KPITrend("Margin")                               | the trend of the KPI Margin
          [Store].[Store].CurrentMember.Properties("Size") | the member property Size
          """)
  void aFormulaThatTheDraftCannotAnswerIsListed(String formula, String reason) throws IOException {
    shop.edit("Shop.cube", "Library.Score([Amount])", formula.replace("&", "&amp;"));

    shop.init().exits(0, reason);

    assertThat(shop.draft()).doesNotContain("Scored");
  }

  @Test
  void aFormulaThatCanGiveAnotherValueIsDraftedAndListed() throws IOException {
    shop.edit("Shop.cube", "Library.Score([Amount])", "[Gap] - [Budget]");

    assertThat(
            shop.init()
                .exits(0)
                .said()
                .lines()
                .filter(line -> line.contains("A difference is empty")))
        .singleElement()
        .asString()
        .contains("Shop > Scored")
        .doesNotContain("Shop > Gap");
    assertThat(shop.draft()).contains("Scored");
  }

  @Test
  void letterCaseIsListedUnlessTheCollationTellsItApart() throws IOException {
    shop.init().exits(0, "differ only in letter case are different members: Order; Reason");

    shop.edit(
        "Order.dim", "<Attributes>", "<Collation>Latin1_General_CS_AS</Collation><Attributes>");

    shop.init().exits(0, "differ only in letter case are different members: Reason");
  }

  @Test
  void aScriptGivesTheSameDraftAsItsProject() throws IOException {
    shop.init().exits(0);
    String fromProject = shop.draft();
    Path script = Files.writeString(folder.resolve("shop.xmla"), shop.script(), UTF_16);

    shop.init(script).exits(0, "<Process>", "<Roles>");

    assertThat(shop.draft()).isEqualTo(fromProject);
  }

  @Test
  void aProjectFileSaysWhichFilesBelong() throws IOException {
    Files.copy(shop.folder.resolve("Shop.cube"), shop.folder.resolve("Copy of Shop.cube"));
    Files.writeString(
        shop.folder.resolve("Shop.dwproj"),
        Stream.of("Shop.cube", "Shop.dsv", "Date.dim", "../Store.dim")
            .map(name -> "<ProjectItem><FullPath>" + name + "</FullPath></ProjectItem>")
            .collect(joining("", "<Project>", "</Project>")));

    shop.init(folder).exits(0, "../Store.dim", "The Dimension Product is missing", "SOURCE_URL");

    assertThat(shop.report()).contains("Copy of Shop.cube");
    assertThat(shop.draft()).contains("dim_date").doesNotContain("dim_store", "Share");
  }

  @Test
  void partitionsBelongToTheCubeOfTheirFilesName() throws IOException {
    shop.init().exits(0);
    String before = shop.draft();
    Files.copy(shop.folder.resolve("Shop.partitions"), shop.folder.resolve("Copy.partitions"));
    shop.edit("Shop.partitions", "<ID>Shop</ID>", "<ID>Its Earlier Name</ID>")
        .edit("Copy.partitions", "20231231", "20230630");

    shop.init().exits(0);

    assertThat(shop.draft()).isEqualTo(before).contains("20231231");
  }

  @Test
  void discardingRowsIsListedAsChangingResults() throws IOException {
    shop.edit(
        "Shop.partitions",
        "<Name>Since</Name>",
        "<ErrorConfiguration><KeyErrorAction>DiscardRecord</KeyErrorAction></ErrorConfiguration>");

    shop.init().exits(0, "rows whose key has no member are counted: Shop > Sales > Since");
  }

  @Test
  void noSecretIsWrittenOrShown() throws IOException {
    shop.edit(
            "Shop.dsv",
            "dbo.Area",
            "openrowset('SQLNCLI', 'Server=s;UID=u;PWD=hunter5;', 'x') a,"
                + " openrowset('SQLOLEDB', 's';'u';'hunter6', 'y') b")
        .edit(
            "Shop.cube", "Library.Score([Amount])", "Library.Score(\"Server=s;Password=hunter7\")");

    String said = shop.init().exits(0, "SOURCE_PASSWORD", "A password was removed").said();

    assertThat(shop.draft())
        .contains(
            "jdbc:sqlserver://db;instanceName=dw;databaseName=Shop",
            "user: etl",
            "password: \"${SOURCE_PASSWORD}\"");
    assertThat(said + shop.draft() + shop.report()).doesNotContain("hunter", "ter2");

    shop.edit("Shop.ds", "hunter4", "a&hunter8;");
    assertThat(shop.init().exits(2, "Shop.ds:", "not well-formed").said()).doesNotContain("hunter");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Data Source=.;Integrated Security=SSPI        | jdbc:sqlserver://localhost;integratedSecurity=true
          Server=tcp:db.example,1500;Database='Old DW'  | jdbc:sqlserver://db.example:1500;databaseName=Old DW
          Provider=OraOLEDB.Oracle;Data Source=ora      | ${SOURCE_URL}
          Data Source=etl/hunter2@db                    | ${SOURCE_URL}
          """)
  void aConnectionStringBecomesAUrlIfItNamesASqlServer(String given, String url)
      throws IOException {
    Files.writeString(
        shop.folder.resolve("Shop.ds"),
        "<DataSource><ID>Shop</ID><ConnectionString>" + given + "</ConnectionString></DataSource>");

    shop.init().exits(0);

    assertThat(shop.draft()).contains("{url: \"" + url + "\"}");
  }

  @Test
  void namesAndDescriptionsStayText() throws IOException {
    String text = "a: \"b\" 'c' ${HOME} ${not a name}\n# d\u0085e";
    shop.edit(
        "Shop.cube", "<ID>Lines</ID>", "<ID>Lines</ID><Description>" + text + "</Description>");

    shop.init().exits(0);

    Project project = ProjectFiles.read(folder.resolve("draft"), Map.of("SOURCE_PASSWORD", "x"));
    assertThat(project.definition().cubes().get("Shop").measures().get("Lines").description())
        .isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          <!DOCTYPE a [<!ENTITY b SYSTEM "Shop.ds">]><a>&b;</a>              | 2 | DOCTYPE
          {"create": {"database": {}}}                                       | 2 | tabular
          <Database><StorageEngineUsed>InMemory</StorageEngineUsed></Database> | 2 | tabular
          <Create><ObjectDefinition><Cube><ID>C</ID></Cube></ObjectDefinition></Create> | 1 | whole database
          """)
  void whatCannotBeImportedIsRefusedAndNothingIsWritten(String script, int exit, String message)
      throws IOException {
    shop.init(Files.writeString(shop.folder.resolve("bad.xmla"), script)).exits(exit, message);

    assertThat(folder.resolve("draft")).doesNotExist();
  }

  @Test
  void xmlHasLimits() throws IOException {
    Path script = folder.resolve("large.xmla");
    shop.init(Files.writeString(script, "<a>".repeat(101))).exits(2, "over 100 deep");
    shop.init(Files.writeString(script, "<a>" + "<b/>".repeat(1_000_000)))
        .exits(2, "over 1,000,000 elements");
  }
}
