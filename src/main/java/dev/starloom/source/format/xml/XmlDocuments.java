package dev.starloom.source.format.xml;

import dev.starloom.error.Failure;
import dev.starloom.source.format.TextFile;
import dev.starloom.source.format.XmlEvents;
import dev.starloom.source.format.nested.DocumentReader;
import dev.starloom.source.format.nested.Outline;
import dev.starloom.source.format.nested.PathSyntax;
import dev.starloom.source.format.nested.RecordCollector;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.value.CellKind;
import dev.starloom.type.ColumnType;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import javax.xml.stream.Location;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads XML files as streams.
 *
 * @param recodedTo what the texts are in, if not in the encoding that they declare
 */
record XmlDocuments(@Nullable Charset recodedTo) implements DocumentReader {
  @Override
  public PathSyntax syntax() {
    return PathSyntax.XML;
  }

  @Override
  public CellKind cellKindOf(ColumnType type) {
    return CellKind.WRITTEN;
  }

  @Override
  public void read(TextFile file, RecordCollector records) throws IOException {
    parse(file, events -> new XmlWalker(events, records).readDocument());
  }

  @Override
  public Outline outline(TextFile file) throws IOException {
    Outline top = new Outline();
    parse(file, events -> XmlWalker.outline(events, top.child(events.current().getLocalName())));
    return top;
  }

  /** A reader, unlike a stream, would pass a byte order mark on to the parser. */
  private InputStream open(TextFile text) throws IOException {
    InputStream in = text.openText();
    return recodedTo == null ? in : BOMInputStream.builder().setInputStream(in).get();
  }

  /** Starts at the root element. */
  private interface Walk {
    void over(XmlEvents events) throws IOException, XMLStreamException;
  }

  private void parse(TextFile text, Walk walk) throws IOException {
    SourceFile file = text.file();
    try (InputStream in = open(text)) {
      XmlEvents events = new XmlEvents(in, recodedTo);
      try {
        while (events.next() != XMLStreamConstants.START_ELEMENT) {
          requireNoDtd(file, events.current());
        }
        walk.over(events);
      } catch (XmlEvents.PastLimit e) {
        throw file.tooLarge(
            "is past a limit at line %d: %s"
                .formatted(
                    events.current().getLocation().getLineNumber(),
                    String.valueOf(e.getMessage()).replaceFirst("\\.$", "")));
      }
    } catch (XMLStreamException e) {
      throw failure(file, e);
    }
  }

  private static void requireNoDtd(SourceFile file, XMLStreamReader xml) {
    if (xml.getEventType() == XMLStreamConstants.DTD) {
      throw file.unreadable(
          new IOException(
              "line %d has a DOCTYPE. A DTD may add values and refer to other files, so none is read. Remove it. Nothing was loaded."
                  .formatted(xml.getLocation().getLineNumber())));
    }
  }

  private static Failure failure(SourceFile file, XMLStreamException e) {
    Location at = e.getLocation();
    String why = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
    if (e.getCause() instanceof CharConversionException || why.startsWith("Invalid UTF-8")) {
      return file.wrongEncoding(at == null ? "" : ", line " + at.getLineNumber() + ",");
    }
    if (e.getCause() instanceof IOException cause) {
      return file.unreadable(cause);
    }
    String place =
        at == null
            ? "its start"
            : "line " + at.getLineNumber() + ", character " + at.getColumnNumber();
    if (why.matches("(?i)Unexpected (end.of.input|EOF).*")) {
      return file.cutOff("it ends at " + place + ", before its elements are closed");
    }
    return file.unreadable(
        new IOException("it is not XML at " + place + ": " + why + ". Nothing was loaded.", e));
  }
}
