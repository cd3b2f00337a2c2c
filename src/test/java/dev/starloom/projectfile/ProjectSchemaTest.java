package dev.starloom.projectfile;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.starloom.testing.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

class ProjectSchemaTest {
  private final Schema schema =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
          .getSchema(TestWarehouse.execute(Map.of(), "schema").exits(0).out());

  @Test
  void everyExampleFileIsValid() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("examples"))) {
      assertThat(files.filter(file -> file.toString().endsWith(".yml")))
          .isNotEmpty()
          .allSatisfy(
              file -> assertThat(schema.validate(asJson(file), InputFormat.JSON)).isEmpty());
    }
  }

  /** The validator's own YAML reader does not follow anchors, as editors do. */
  private static String asJson(Path file) throws IOException {
    return new ObjectMapper().writeValueAsString(new Yaml().load(Files.readString(file)));
  }

  @Test
  void anUnknownKeyAWrongWordAndAMissingSettingAreNot() {
    for (String yaml :
        List.of(
            "sources: {s: {fiel: a.csv}}",
            "sources: {s: {load: detla}}",
            "facts: {f: {key: [id]}}")) {
      assertThat(schema.validate(yaml, InputFormat.YAML)).as(yaml).hasSize(1);
    }
  }
}
