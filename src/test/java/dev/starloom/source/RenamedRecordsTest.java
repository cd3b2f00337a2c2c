package dev.starloom.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RenamedRecordsTest {
  private static final String FIRST = "{'id': 1, 'lines': [{'sku': 'a', 'n': 1}]}";
  private static final String OTHER = "[{'sku': 'b', 'n': 2}]";

  @TempDir Path folder;

  private TestSource json(String records, String... orders) {
    return new TestSource(folder)
        .source("file: t.json, columns: {sku: text, n: int}, records: " + records)
        .file("t.json", documentOf(orders));
  }

  private static String documentOf(String... orders) {
    return ("{'orders': [" + String.join(",\n", orders) + "]}").replace('\'', '"');
  }

  @Test
  void aListUnderAnotherNameFailsTheReadUntilTheSourceSaysWhatItIs() {
    for (String second :
        List.of("{'items': %s}", "{'lines': null, 'items': %s}", "{'items': %s, 'lines': []}")) {
      String[] orders = {FIRST, second.formatted(OTHER)};

      assertThatThrownBy(json("orders.lines", orders)::read)
          .hasMessageContainingAll("line 2", "records: orders.lines|items", "not_records: [items]");
      assertThat(json("orders.lines|items", orders).read().rows()).containsExactly("a|1", "b|2");
      assertThat(json("orders.lines, not_records: [items]", orders).read().rows())
          .containsExactly("a|1");
    }
  }

  @Test
  void anyStepMayBeRenamedAndTheListMayHaveMovedDown() {
    assertThatThrownBy(json("orders.lines", "{'cart': {'lines': " + OTHER + "}}", FIRST)::read)
        .hasMessageContainingAll("has cart in the place of lines", "a source of their own");
    assertThatThrownBy(
            json("orders.box.lines", "{'box': " + FIRST + "}", "{'lines': " + OTHER + "}")::read)
        .hasMessageContainingAll("a source of their own", "not_records: [lines]");
    assertThatThrownBy(
            json("orders.box.lines", "{'box': " + FIRST + "}", "{'bag': " + FIRST + "}")::read)
        .hasMessageContaining("records: orders.box|bag.lines");
    assertThatThrownBy(
            json("", "{'tags': ['a']}", "{'labels': ['b']}")
                    .source("file: t.json, records: orders.tags, paths: {t: .}, columns: {t: text}")
                ::read)
        .hasMessageContaining("orders.tags|labels");
  }

  @Test
  void xmlIsReadAlike() {
    String settings = "file: t.xml, columns: {sku: text, n: int}, records: ";
    TestSource source =
        new TestSource(folder)
            .file(
                "t.xml",
                """
                <os><o><day>1</day><lines><line sku='a'><n>1</n></line></lines></o>
                <o><note>none</note></o>
                <o><day>1</day><items><item sku='b'><n>2</n></item></items></o></os>""");

    assertThatThrownBy(source.source(settings + "os/o/lines/line")::read)
        .hasMessageContainingAll("line 3", "os/o/lines|items/line");
    assertThatThrownBy(source.source(settings + "os/o/lines|items/line")::read)
        .hasMessageContaining("os/o/lines|items/line|item");
    assertThat(source.source(settings + "os/o/lines|items/line|item").read().rows())
        .containsExactly("a|1", "b|2");
  }

  @Test
  void whatHasOtherFieldsOrOnceStoodBesideTheRecordsIsSomethingElse() {
    String returns = "{'returns': " + OTHER + "}";
    String both = "{'lines': " + OTHER + ", 'returns': " + OTHER + "}";
    TestSource source =
        json("orders.lines", returns, "{'notes': [{'n': 1, 'text': 'x'}], 'tags': [1]}", both);

    assertThat(source.read().rows()).containsExactly("b|2");
    assertThat(source.file("t.json", documentOf(FIRST, returns)).read().rows())
        .containsExactly("a|1");
    assertThat(json("orders.lines", "{'lines': [], 'returns': " + OTHER + "}").read().rows())
        .isEmpty();
  }
}
