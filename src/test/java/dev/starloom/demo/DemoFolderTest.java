package dev.starloom.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoFolderTest {
  @TempDir Path folder;

  @Test
  void aFolderThatOnlyADemoFilledStartsAfresh() throws IOException {
    fill();
    Files.writeString(folder.resolve("warehouse.duckdb"), "loaded since");

    DemoFolder.claim(folder);

    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void someoneElsesFolderIsLeftAlone() throws IOException {
    Path warehouse = Files.writeString(folder.resolve("warehouse.duckdb"), "mine");

    assertThatThrownBy(() -> DemoFolder.claim(folder)).hasMessageContaining("no demo wrote it");
    assertThatThrownBy(() -> DemoFolder.claim(warehouse)).hasMessageContaining("not a folder");
    assertThat(warehouse).hasContent("mine");
  }

  @Test
  void anEditedFileIsKept() throws IOException {
    fill();
    Path edited = Files.writeString(folder.resolve("starloom.yml"), "name: mine");

    assertThatThrownBy(() -> DemoFolder.claim(folder)).hasMessageContaining("starloom.yml");
    assertThat(edited).hasContent("name: mine");
    assertThat(folder.resolve("models/bets.yml")).exists();
  }

  @Test
  void anAddedFileIsKept() throws IOException {
    fill();
    Path added = Files.writeString(folder.resolve("models/mine.yml"), "facts: {}");

    assertThatThrownBy(() -> DemoFolder.claim(folder)).hasMessageContaining("mine.yml");
    assertThat(added).exists();
  }

  private void fill() throws IOException {
    DemoFolder.claim(folder).write(Example.BETTING::writeProject);
  }
}
