package dev.starloom.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.starloom.testing.TestWarehouse.Engine;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClonedExampleTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"BANK, DUCKDB, POSTGRES", "VAULT, DUCKDB, POSTGRES", "BETTING, POSTGRES, DUCKDB"})
  void aCloneOnAnotherEngineLoadsItsNextNightToTheSameResult(
      Example example, Engine from, Engine to) throws IOException {
    ExampleProject original = new ExampleProject(example, from, folder);
    original.loadFirstDay();
    ExampleProject clone = original.cloneTo(to);
    assertThat(clone.contents()).isEqualTo(original.contents());
    clone.command("plan").exits(0, "No schema changes.");

    original.loadSecondDay();
    clone.loadSecondDayAgain();
    assertThat(clone.contents()).isEqualTo(original.contents());
    clone.command("check").exits(0);
  }
}
