package dev.starloom.source.format.workbook;

import dev.starloom.source.format.XmlEvents;
import dev.starloom.source.text.XmlEscapes;
import java.io.IOException;
import java.io.InputStream;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** One XML part of an xlsx file, walked element by element, whatever its namespace prefixes. */
final class XmlPart implements AutoCloseable {

  private final InputStream in;
  private final XmlEvents events;
  private final XMLStreamReader xml;

  XmlPart(InputStream in) throws XMLStreamException {
    this.in = in;
    this.events = new XmlEvents(in, null);
    this.xml = events.current();
  }

  /** Moves to the next element before the end of {@code parent}, at any depth. */
  boolean nextWithin(String parent) throws XMLStreamException {
    while (xml.hasNext()) {
      int event = events.next();
      if (event == XMLStreamConstants.START_ELEMENT) {
        return true;
      }
      if (event == XMLStreamConstants.END_ELEMENT && xml.getLocalName().equals(parent)) {
        return false;
      }
    }
    return false;
  }

  boolean is(String name) {
    return xml.getLocalName().equals(name);
  }

  /** Empty if it is absent. */
  String attribute(String name) {
    for (int i = 0; i < xml.getAttributeCount(); i++) {
      if (xml.getAttributeLocalName(i).equals(name)) {
        return xml.getAttributeValue(i);
      }
    }
    return "";
  }

  String text() throws XMLStreamException {
    return events.elementText();
  }

  /** The runs of a string joined, without its phonetic guide. */
  String richText() throws XMLStreamException {
    String parent = xml.getLocalName();
    StringBuilder text = new StringBuilder();
    while (nextWithin(parent)) {
      if (is("t")) {
        XmlEvents.requireShort(text.append(text()).length());
      } else if (is("rPh")) {
        while (nextWithin("rPh")) {
          // Skips it.
        }
      }
    }
    return XmlEscapes.unescaped(text.toString());
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
