package dev.starloom.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class XmlTest {
  private static final String ORDERS =
      "file: t.xml, records: orders/order, columns: {id: int, city: text}";

  @TempDir Path folder;

  private TestSource source(String settings, String xml) {
    return new TestSource(folder).source(settings).file("t.xml", xml);
  }

  @Test
  void elementsAndAttributesAreFieldsWhateverTheirNamespace() {
    String xml =
        """
        <?xml version="1.0"?>
        <o:orders xmlns:o="urn:o" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
          <o:order id="1"><o:City>
            A &amp; <![CDATA[<B>]]><!-- no -->&#233;
          </o:City></o:order>
          <o:order><ID>2</ID><city xsi:nil="true"/></o:order>
        </o:orders>
        """;

    assertThat(source(ORDERS, xml).read().rows()).containsExactly("1|A & <B>é", "2|NULL");
    assertThat(source("file: t.xml, columns: {id: int}", xml).read().rows())
        .containsExactly("1", "2");
  }

  @Test
  void pathsPickAmongElementsAndReachAroundTheRecord() {
    TestSource.Result result =
        source(
                """
                file: t.xml, records: /os/o/l, paths: {o: ../@id, shop: ../shop, price: p, cur: p/@cur,
                  second: "f[2]", b: "f[@name='b']"},
                  columns: {o: int, shop: text, price: int, cur: text, second: text, b: text}""",
                "<os><o id='7'><l><p cur='EUR'>5</p><f name='b'>x</f><f name='c'>y</f></l><l/>"
                    + "<shop>S</shop></o></os>")
            .read();

    assertThat(result.rows()).containsExactly("7|S|5|EUR|y|x", "7|S|NULL|NULL|NULL|NULL");
  }

  @Test
  void anAttributeThatPicksAnElementInAnotherSpellingIsNotTakenForNull() {
    String settings = "file: t.xml, paths: {city: \"f[@name='city']\"}, columns: {city: text}";
    TestSource.Result result =
        source(
                settings,
                """
                <rs><r><f name='City'>other</f><f name='city'>Oslo</f></r>
                <r><f name='City'>Rome</f></r>
                <r><f Name='city'>Bern</f></r>
                <r><f name='city '>Graz</f></r>
                <r><f name='zip'>1</f></r></rs>""")
            .read();

    assertThat(result.rows()).containsExactly("Oslo", "NULL");
    assertThat(result.rejects())
        .hasSize(3)
        .first()
        .asString()
        .startsWith("2: the record lacks f[@name='city'], but has f[@name='City'] there");
    assertThatThrownBy(source(settings, "<rs><r><f name='City'>Rome</f></r></rs>")::read)
        .hasMessageContaining("It has f[@name='City'] there. Use the file's spelling in paths");
    assertThat(
            source(
                    settings.replace("@name", "@xml:lang"),
                    "<rs><r><f xml:lang='city'>Rome</f></r></rs>")
                .read()
                .rows())
        .containsExactly("Rome");
  }

  @Test
  void aRepeatedElementOrOneWithPartsIsAReject() {
    TestSource.Result result =
        source(
                ORDERS + ", paths: {city: to/city}",
                """
                <orders><order id='1'><to><city>a</city></to></order>
                <order id='2'><to><city>a</city><city>b</city></to></order>
                <order id='3'><to/><to><city>a</city></to></order>
                <order id='4'><to><city>a<b/></city></to></order></orders>""")
            .read();

    assertThat(result.rows()).containsExactly("1|a");
    assertThat(result.rejects())
        .map(reject -> reject.replaceFirst("[;,].*", ""))
        .containsExactly(
            "2: the record has city twice",
            "3: the record has to twice",
            "4: to/city has elements in it");
  }

  @Test
  void aFileWithoutRecordsIsEmptyOnlyIfNothingUnknownIsInTheirPlace() {
    String head = "<orders><head><day>1</day></head>";
    TestSource source = source(ORDERS, "<orders/>");

    assertThat(source.read().rows()).isEmpty();
    assertThatThrownBy(source.file("t.xml", "<orders><error>denied</error></orders>")::read)
        .hasMessageContaining("no records");
    assertThatThrownBy(source.file("t.xml", "<error/>")::read).hasMessageContaining("no records");
    assertThatThrownBy(source.file("t.xml", "<orders><Order id='1'/><Order/></orders>")::read)
        .hasMessageContaining("records: orders/Order");
    source.file("t.xml", head + "<order id='1' city=''/></orders>").read();
    assertThat(source.file("t.xml", head + "</orders>").read().rows()).isEmpty();
    assertThatThrownBy(
            source("file: t.xml, columns: {id: int}", head + "<order id='1'/></orders>")::read)
        .hasMessageContaining("more than one kind");
  }

  @Test
  void theDeclaredEncodingHoldsUnlessTheSourceStatesOne() {
    String xml =
        "<?xml version='1.0' encoding='%s'?><orders><order id='1' city='Köln €'/></orders>";
    Charset windows = Charset.forName("windows-1252");
    TestSource source = new TestSource(folder).source(ORDERS);

    for (Charset charset : List.of(windows, StandardCharsets.UTF_16)) {
      assertThat(source.file("t.xml", xml.formatted(charset).getBytes(charset)).read().rows())
          .containsExactly("1|Köln €");
    }
    source.file("t.xml", xml.formatted("UTF-8").getBytes(windows));
    assertThatThrownBy(source::read).hasMessageContaining("encoding");
    assertThat(source.source(ORDERS + ", encoding: windows-1252").read().rows())
        .containsExactly("1|Köln €");
    assertThat(
            source
                .source(ORDERS + ", encoding: UTF-8")
                .file("t.xml", "\uFEFF" + xml.formatted("UTF-16"))
                .read()
                .rows())
        .containsExactly("1|Köln €");
  }

  @Test
  void aDamagedFileOrADtdLoadsNothing() {
    Map.of(
            "<!DOCTYPE orders [<!ENTITY e 'x'>]><orders/>",
            "DOCTYPE",
            "<orders><order id='1' city='a'/>",
            "cut off",
            "<orders><order id='1' ci",
            "cut off",
            "<orders>\n<order id='1'><city>A & B</city></order></orders>",
            "not XML at line 2",
            "<orders/><orders><order id='1'/></orders>",
            "not XML",
            "<orders>" + "<a>".repeat(200),
            "nest over 100",
            "",
            "cut off")
        .forEach(
            (xml, complaint) ->
                assertThatThrownBy(source(ORDERS, xml)::read).hasMessageContaining(complaint));
  }
}
