package dev.starloom.source;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.OnEveryEngine;
import dev.starloom.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.stream.IntStream;

/** How a feed knows its files, and which of them corrects which. */
class FeedTest {
  private static final String TOTAL = "select sum(kg) from f";

  private static String keyless(String pattern, String more) {
    return """
        sources:
          s: {file: "%s", load: delta, columns: {lot: int, kg: int}, %s}
        facts:
          f: {from: s, attributes: [lot], measures: [kg]}
        """
        .formatted(pattern, more);
  }

  private static String keyed(String pattern, String more) {
    return keyless(pattern, "key: [lot], " + more).replace("attributes: [lot]", "key: [lot]");
  }

  @OnEveryEngine
  void aFileIsKnownAgainWhereverItGoes(TestWarehouse warehouse) {
    warehouse.project(keyless("in/w_*", "")).file("in/w_1.csv", "lot,kg", "1,5").load("2024-01-01");

    warehouse.project(keyless("./in/../in/w_*", "")).load("2024-01-02");
    warehouse
        .project(keyless("gate/**/w_*", ""))
        .move("in/w_1.csv", "gate/w_1.csv")
        .load("2024-01-03");
    warehouse.move("gate/w_1.csv", "gate/old/w_1.csv.gz");
    warehouse.file("gate/w_1.csv", "lot,kg", "2,7").load("2024-01-04");
    warehouse.file("gate/w_1.csv", "lot,kg", "2,7").load("2024-01-05");

    assertThat(warehouse.value(TOTAL)).isEqualTo("12");
    warehouse.command("rebuild", "f").exits(0);
    assertThat(warehouse.value(TOTAL)).isEqualTo("12");
  }

  @OnEveryEngine
  void aMovedFileStillReplacesItsOwnRows(TestWarehouse warehouse) {
    warehouse.project(keyless("in/**/*.csv", "changed_file: replace"));
    warehouse
        .file("in/a.csv", "lot,kg", "1,5")
        .file("in/b.csv", "lot,kg", "2,1")
        .load("2024-01-01");
    warehouse.move("in/a.csv", "in/old/a.csv").load("2024-01-02");
    warehouse
        .file("in/old/a.csv", "lot,kg", "1,6")
        .file("in/a.csv", "lot,kg", "3,10")
        .load("2024-01-03");

    assertThat(warehouse.value(TOTAL)).isEqualTo("17");
  }

  @OnEveryEngine
  void knownContentUnderAnotherNameNeedsARuleWithoutAKey(TestWarehouse warehouse) {
    warehouse.project(keyless("in/*.csv", ""));
    warehouse.file("in/mon.csv", "lot,kg", "1,5").file("in/sat.csv", "lot,kg").load("2024-01-01");
    warehouse.file("in/sun.csv", "lot,kg").load("2024-01-02");

    warehouse
        .file("in/tue.csv", "lot,kg", "1,5")
        .run("2024-01-03")
        .exits(1, "in/tue.csv", "in/mon.csv", "copied_file");
    warehouse.project(keyless("in/*.csv", "copied_file: skip")).load("2024-01-03");
    warehouse.remove("in/mon.csv");
    warehouse.load("2024-01-03");
    warehouse.project(keyless("in/*.csv", "")).load("2024-01-03", "--full");
    assertThat(warehouse.value(TOTAL)).isEqualTo("5");

    warehouse
        .project(keyless("in/*.csv", "copied_file: add"))
        .file("in/wed.csv", "lot,kg", "1,5")
        .load("2024-01-04");
    assertThat(warehouse.value(TOTAL)).isEqualTo("10");
  }

  @OnEveryEngine
  void anEarlierContentOfAFileThatOnlyAddsIsACopyToo(TestWarehouse warehouse) {
    warehouse.project(keyless("w.csv", "changed_file: add"));
    warehouse.file("w.csv", "lot,kg", "1,5").load("2024-01-01");
    warehouse.file("w.csv", "lot,kg", "2,7").load("2024-01-02");

    warehouse.file("w.csv", "lot,kg", "1,5").run("2024-01-03").exits(1, "COPIED_FILE");
  }

  @OnEveryEngine
  void newContentIsNoticedAtTheSameSizeAndTime(TestWarehouse warehouse) throws Exception {
    Path file =
        warehouse
            .project(keyed("w.csv", ""))
            .file("w.csv", "lot,kg", "1,5")
            .folder()
            .resolve("w.csv");
    FileTime time = Files.getLastModifiedTime(file);
    // Long enough for the ledger to trust the file system's own record of changes.
    Thread.sleep(100);
    warehouse.load("2024-01-01");

    warehouse.file("w.csv", "lot,kg", "2,7");
    Files.setLastModifiedTime(file, time);
    Thread.sleep(100);
    warehouse.load("2024-01-02");

    assertThat(warehouse.value(TOTAL)).isEqualTo("12");
  }

  @OnEveryEngine
  void theOrderOutlivesFoldersAndPrefixes(TestWarehouse warehouse) {
    warehouse.project(keyed("z/w_*.csv", ""));
    warehouse
        .file("z/w_9.csv", "lot,kg", "1,9", "2,9")
        .file("z/w_10.csv", "lot,kg", "1,10")
        .load("2024-01-01");
    assertThat(warehouse.value(TOTAL)).isEqualTo("19");

    warehouse.project(keyed("a/load_*.csv", ""));
    warehouse
        .file("a/load_11.csv", "lot,kg", "2,11")
        .file("a/load_8.csv", "lot,kg", "1,8", "3,8")
        .load("2024-01-02");

    assertThat(warehouse.rows("select kg from f order by lot")).containsExactly("10", "11", "8");
  }

  @OnEveryEngine
  void aLiveFileComesAfterWhatItWasRotatedInto(TestWarehouse warehouse) {
    warehouse.project(keyed("w*.csv", "")).file("w.csv", "lot,kg", "1,1", "2,1").load("2024-01-01");
    warehouse.move("w.csv", "w_20240101.csv").file("w_20240102.csv", "lot,kg", "1,2", "2,2");
    warehouse.file("w.csv", "lot,kg", "1,3").load("2024-01-03");

    assertThat(warehouse.rows("select kg from f order by lot")).containsExactly("3", "2");
    warehouse.assertSound();
  }

  @OnEveryEngine
  void anUndatedFirstFileStaysFirstWhenItIsTouched(TestWarehouse warehouse) {
    warehouse.project(keyed("w*.csv", "")).file("w.csv", "lot,kg", "1,1");
    warehouse.file("w_20240102.csv", "lot,kg", "1,2").load("2024-01-02");
    warehouse.file("w.csv", "lot,kg", "1,1").load("2024-01-03", "--full");

    assertThat(warehouse.value(TOTAL)).isEqualTo("2");
  }

  @OnEveryEngine
  void aMisnamedFileLosesItsPlaceWhenItIsRenamed(TestWarehouse warehouse) {
    warehouse.project(keyed("w_*.csv", "")).file("w_2042.csv", "lot,kg", "1,1");
    warehouse.file("w_2025.csv", "lot,kg", "1,2").load("2025-01-01");
    warehouse.move("w_2042.csv", "w_2024.csv").load("2025-01-02");

    assertThat(warehouse.value(TOTAL)).isEqualTo("2");
  }

  @OnEveryEngine
  void aKeylessFileThatIsMovedAndChangedIsNotLoadedTwice(TestWarehouse warehouse) {
    warehouse
        .project(keyless("in/**/*.csv", ""))
        .file("in/0301.csv", "lot,kg", "1,5")
        .load("2024-03-01");
    warehouse.remove("in/0301.csv");
    warehouse
        .file("in/old/0301.csv", "lot,kg", "1,5", "2,7")
        .run("2024-03-02")
        .exits(1, "CHANGED_FILE");
    warehouse.project(keyless("in/**/*.csv", "changed_file: replace")).load("2024-03-02");
    assertThat(warehouse.value(TOTAL)).isEqualTo("12");

    warehouse
        .file("in/0301.csv", "lot,kg", "1,6")
        .run("2024-03-03")
        .exits(1, "same name as in/old/0301.csv");
    warehouse.remove("in/old/0301.csv");
    warehouse.load("2024-03-03");
    assertThat(warehouse.value(TOTAL)).isEqualTo("6");
  }

  @OnEveryEngine
  void aGrowingFileThatIsRotatedKeepsItsRows(TestWarehouse warehouse) {
    warehouse.project(keyless("w*.csv", "changed_file: replace, copied_file: skip"));
    warehouse.file("w.csv", "lot,kg", "1,5").load("2024-03-01");
    warehouse.move("w.csv", "w_1.csv").file("w.csv", "lot,kg", "2,7").load("2024-03-02");
    assertThat(warehouse.value(TOTAL)).isEqualTo("12");

    warehouse.file("w.csv", "lot,kg", "1,5").run("2024-03-03").exits(1, "COPIED_FILE");
  }

  @OnEveryEngine
  void rejectsOfAFileThatWasReplacedCannotBeMended(TestWarehouse warehouse) throws IOException {
    warehouse.project(keyless("w.csv", "changed_file: replace, max_rejects: 1"));
    Path export = warehouse.file("w.csv", "lot,kg", "1,5", "2,seven").folder().resolve("bad.txt");
    warehouse.load("2024-03-01");
    warehouse.command("rejects", "--source", "s", "--export", export.toString()).exits(0);
    Files.writeString(export, Files.readString(export).replaceFirst("seven", "7"));
    warehouse.file("w.csv", "lot,kg", "1,5", "2,7").load("2024-03-02");

    warehouse
        .command("rejects", "--source", "s", "--load", export.toString())
        .exits(1, "has been replaced");
  }

  @OnEveryEngine
  void aJsonFieldThatEndsAsAnotherBeginsMayBeRenamed(TestWarehouse warehouse) {
    warehouse
        .project(keyed("*.jsonl", ""))
        .file("1.jsonl", "{\"lot\":1,\"kg\":5}")
        .load("2024-01-01");
    warehouse
        .file("2.jsonl", "{\"lot\":2,\"mass\":7}")
        .run("2024-01-02")
        .exits(1, "renamed: {kg: mass}");

    warehouse
        .project(keyed("*.jsonl", "").replace("kg: int", "kg: int, mass: int"))
        .load("2024-01-02");
    warehouse.project(keyed("*.jsonl", "renamed: {kg: mass}")).load("2024-01-03");
    assertThat(warehouse.value(TOTAL)).isEqualTo("12");
  }

  @OnEveryEngine
  void aKeyThatBecomesTextGetsItsZerosBack(TestWarehouse warehouse) {
    warehouse
        .project(keyed("*.csv", ""))
        .file("1.csv", "lot,kg", "007,5", "8,1")
        .load("2024-01-01");
    warehouse.project(keyed("*.csv", "").replace("lot: int", "lot: text"));
    warehouse.load("2024-01-02", "--allow", "f.lot", "--allow", "s.lot", "--allow", "f");

    assertThat(warehouse.rows("select lot, kg from f order by 1")).containsExactly("007,5", "8,1");
  }

  @OnEveryEngine
  void aYearThatThePatternSpellsOutIsPartOfTheOrder(TestWarehouse warehouse) {
    warehouse
        .project(keyed("2023/*.csv", ""))
        .file("2023/12.csv", "lot,kg", "1,1")
        .load("2024-01-01");
    warehouse
        .project(keyed("2024/*.csv", ""))
        .file("2024/01.csv", "lot,kg", "1,2")
        .load("2024-02-01");

    assertThat(warehouse.value(TOTAL)).isEqualTo("2");
  }

  @OnEveryEngine
  void anOrderThatHangsOnDayOrMonthIsAskedFor(TestWarehouse warehouse) {
    warehouse.project(keyed("w_*.csv", ""));
    warehouse.file("w_05-06-2024.csv", "lot,kg", "1,1").load("2024-07-01");
    warehouse.file("w_06-05-2024.csv", "lot,kg", "1,2").run("2024-07-02").exits(1, "date_in_name");

    warehouse.project(keyed("w_*.csv", "date_in_name: MM-dd-yyyy")).load("2024-07-02");
    assertThat(warehouse.value(TOTAL)).isEqualTo("2");
    warehouse.project(keyed("w_*.csv", "date_in_name: dd-MM-yyyy")).load("2024-07-03");
    assertThat(warehouse.value(TOTAL)).isEqualTo("1");
  }

  private static String withGrade(String project) {
    return project
        .replace("kg: int}", "kg: int, grade: text}")
        .replace("measures: [kg]", "measures: [kg], attributes: [grade]");
  }

  @OnEveryEngine
  void aColumnIsNullBeforeItAppearsAndMayNotVanish(TestWarehouse warehouse) {
    warehouse.project(withGrade(keyed("in/*.csv", "")));
    warehouse
        .file("in/1.csv", "Weights", "lot;kg", "1;5")
        .run("2024-01-01")
        .exits(1, "no column grade");
    warehouse
        .file("in/2.csv", "lot,grade,kg", "2,A,7")
        .load("2024-01-01")
        .exits(0, "grade is NULL in 1 earlier file");
    warehouse.remove("in/2.csv");
    warehouse.load("2024-01-02", "--full");

    assertThat(warehouse.rows("select kg, grade from f order by lot")).containsExactly("5,", "7,A");
    warehouse
        .file("in/3.csv", "lot,kg", "3,1")
        .run("2024-01-03")
        .exits(1, "in/3.csv has no column grade");
  }

  @OnEveryEngine
  void aHeadingThatMayHaveBeenRenamedIsNotTakenForAbsent(TestWarehouse warehouse) {
    String project = withGrade(keyed("in/*.csv", ""));
    warehouse
        .file("in/1.csv", "lot,weight,grade", "1,5,A")
        .file("in/2.csv", "lot,kg,grade", "2,7,B");
    warehouse.project(project).run("2024-01-01").exits(1, "renamed: {kg: weight}");

    warehouse.project(withGrade(keyed("in/*.csv", "renamed: {kg: weight}"))).load("2024-01-01");
    warehouse.project(project).load("2024-01-02", "--full");

    assertThat(warehouse.value(TOTAL)).isEqualTo("12");
  }

  @OnEveryEngine
  void aJsonFieldMayBeAbsentOnceAnyFileHasHadIt(TestWarehouse warehouse) {
    warehouse.project(withGrade(keyed("in/*.jsonl", "")));
    warehouse
        .file("in/1.jsonl", "{\"lot\":1,\"kg\":5}")
        .run("2024-01-01")
        .exits(1, "no column grade");
    warehouse.file("in/2.jsonl", "{\"lot\":2,\"kg\":7,\"grade\":\"A\"}").load("2024-01-01");
    warehouse.remove("in/2.jsonl");
    warehouse.file("in/3.jsonl", "{\"lot\":3,\"kg\":1}").load("2024-01-02");

    assertThat(warehouse.rows("select kg, grade from f order by lot"))
        .containsExactly("5,", "7,A", "1,");
  }

  @OnEveryEngine
  void aLargeFileMayLackAColumnToo(TestWarehouse warehouse) {
    warehouse.project(withGrade(keyed("in/*.csv", "")));
    warehouse.file(
        "in/1.csv",
        "lot,kg",
        IntStream.range(1_000_000, 1_250_000).mapToObj(lot -> lot + ",1").collect(joining("\n")));
    warehouse.file("in/2.csv", "lot,kg,grade", "1000000,7,A").load("2024-01-01");

    assertThat(warehouse.value("select sum(kg), count(grade) from f")).isEqualTo("250006,1");
  }
}
