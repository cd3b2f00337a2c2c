package dev.starloom.projecttest;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.projecttest.TestResult.Verdict;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Tests' results in the file format that CI servers show. */
public final class JUnitXml {
  private static final Pattern NOT_IN_XML =
      Pattern.compile("[^\\t\\n\\r\\x20-\\x{D7FF}\\x{E000}-\\x{FFFD}\\x{10000}-\\x{10FFFF}]");

  private JUnitXml() {}

  public static void write(Path file, String suite, List<TestResult> results) {
    try {
      Files.createDirectories(Objects.requireNonNullElse(file.toAbsolutePath().getParent(), file));
      try (Writer out = Files.newBufferedWriter(file)) {
        XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out);
        xml.writeStartDocument("UTF-8", "1.0");
        xml.writeStartElement("testsuites");
        xml.writeStartElement("testsuite");
        xml.writeAttribute("name", legal(suite));
        xml.writeAttribute("tests", String.valueOf(results.size()));
        xml.writeAttribute("failures", countOf(results, Verdict.FAILED));
        xml.writeAttribute("errors", countOf(results, Verdict.INVALID));
        xml.writeAttribute("time", seconds(results.stream().mapToLong(TestResult::millis).sum()));
        for (TestResult result : results) {
          write(xml, suite, result);
        }
        xml.writeEndDocument();
        xml.flush();
      }
    } catch (IOException | XMLStreamException e) {
      throw Failure.of(ErrorCode.UNWRITABLE, "Cannot write " + file + ": " + e.getMessage())
          .causedBy(e);
    }
  }

  private static void write(XMLStreamWriter xml, String suite, TestResult result)
      throws XMLStreamException {
    xml.writeCharacters("\n");
    xml.writeStartElement("testcase");
    xml.writeAttribute("classname", legal(suite));
    xml.writeAttribute("name", legal(result.name()));
    xml.writeAttribute("file", legal(result.location().file()));
    xml.writeAttribute("line", String.valueOf(result.location().line()));
    xml.writeAttribute("time", seconds(result.millis()));
    if (result.verdict() != Verdict.PASSED) {
      String findings = legal(String.join("\n", result.findings()));
      xml.writeStartElement(result.verdict() == Verdict.FAILED ? "failure" : "error");
      xml.writeAttribute("message", findings.lines().findFirst().orElse(""));
      xml.writeCharacters(findings);
      xml.writeEndElement();
    }
    xml.writeEndElement();
  }

  private static String countOf(List<TestResult> results, Verdict verdict) {
    return String.valueOf(results.stream().filter(result -> result.verdict() == verdict).count());
  }

  private static String seconds(long millis) {
    return BigDecimal.valueOf(millis, 3).toPlainString();
  }

  private static String legal(String text) {
    return NOT_IN_XML.matcher(text).replaceAll("\uFFFD");
  }
}
