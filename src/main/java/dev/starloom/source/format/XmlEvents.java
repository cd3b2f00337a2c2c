package dev.starloom.source.format;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.HashSet;
import java.util.Set;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.codehaus.stax2.XMLInputFactory2;
import org.jspecify.annotations.Nullable;

/** Walks XML in bounded memory, and never loads a DTD or anything else that it refers to. */
public final class XmlEvents {
  private static final int LONGEST_TEXT = 16 << 20;
  private static final int DEEPEST = 100;
  private static final int MOST_NAMES = 100_000;

  private final XMLStreamReader xml;

  /** The parser keeps each name that it has met. */
  private final Set<String> names = new HashSet<>();

  private long bytesInStep;
  private int depth;

  /** The XML is too large in some way; the message says which. */
  public static final class PastLimit extends IllegalArgumentException {
    private PastLimit(String message) {
      super(message);
    }
  }

  /** Reads text in the encoding that it declares, unless one is given. */
  public XmlEvents(InputStream in, @Nullable Charset encoding) throws XMLStreamException {
    XMLInputFactory factory = new InputFactoryImpl();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    factory.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
    InputStream counted =
        new FilterInputStream(in) {
          @Override
          public int read(byte[] into, int start, int length) throws IOException {
            requireShort(bytesInStep);
            int count = super.read(into, start, length);
            bytesInStep += count;
            return count;
          }
        };
    xml =
        encoding == null
            ? factory.createXMLStreamReader(counted)
            : factory.createXMLStreamReader(new InputStreamReader(counted, encoding));
  }

  /** The parser holds a text or an attribute whole. */
  public static void requireShort(long length) {
    if (length > LONGEST_TEXT) {
      throw new PastLimit("it has a text of more than 16 MB.");
    }
  }

  /** The event at hand. */
  public XMLStreamReader current() {
    return xml;
  }

  public int next() throws XMLStreamException {
    bytesInStep = 0;
    int event = xml.next();
    if (event == XMLStreamConstants.START_ELEMENT) {
      if (++depth > DEEPEST) {
        throw new PastLimit("its elements nest over " + DEEPEST + " deep.");
      }
      count(xml.getLocalName());
      for (int i = xml.getAttributeCount() - 1; i >= 0; i--) {
        count(xml.getAttributeLocalName(i));
      }
    } else if (event == XMLStreamConstants.END_ELEMENT) {
      depth--;
    }
    return event;
  }

  private void count(String name) {
    if (!names.contains(name) && names.add(name) && names.size() > MOST_NAMES) {
      throw new PastLimit("it has more than " + MOST_NAMES + " different names.");
    }
  }

  /** Moves to the end of an element that has only text, and gives that. */
  public String elementText() throws XMLStreamException {
    depth--;
    return xml.getElementText();
  }

  /** Moves to the end of the element at hand. */
  public void skipElement() throws XMLStreamException {
    for (int own = depth; depth >= own; ) {
      next();
    }
  }
}
