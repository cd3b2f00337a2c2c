package dev.starloom.source.file;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** One XML part of an xlsx file, walked element by element, whatever its namespace prefixes. */
final class XmlPart implements AutoCloseable {
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  private final InputStream in;
  private final XMLStreamReader xml;

  XmlPart(InputStream in) throws XMLStreamException {
    this.in = in;
    XMLInputFactory factory = new InputFactoryImpl();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    this.xml = factory.createXMLStreamReader(in);
  }

  /** Moves to the next element before the end of {@code parent}, at any depth. */
  boolean nextWithin(String parent) throws XMLStreamException {
    while (xml.hasNext()) {
      int event = xml.next();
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
    return xml.getElementText();
  }

  /** The runs of a string joined, without its phonetic guide. */
  String richText() throws XMLStreamException {
    String parent = xml.getLocalName();
    StringBuilder text = new StringBuilder();
    while (nextWithin(parent)) {
      if (is("t")) {
        text.append(text());
      } else if (is("rPh")) {
        while (nextWithin("rPh")) {
          // Skips it.
        }
      }
    }
    return unescaped(text.toString());
  }

  static String unescaped(String text) {
    return text.contains("_x")
        ? ESCAPE
            .matcher(text)
            .replaceAll(
                code ->
                    Matcher.quoteReplacement(
                        Character.toString(Integer.parseInt(code.group(1), 16))))
        : text;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
