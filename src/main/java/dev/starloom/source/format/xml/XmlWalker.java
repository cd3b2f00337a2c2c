package dev.starloom.source.format.xml;

import dev.starloom.source.format.XmlEvents;
import dev.starloom.source.format.nested.Outline;
import dev.starloom.source.format.nested.PathNode;
import dev.starloom.source.format.nested.RecordCollector;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import javax.xml.XMLConstants;
import javax.xml.stream.Location;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/**
 * Follows a source's paths through XML. Each method starts at an element's start, and ends at its
 * end.
 */
final class XmlWalker {
  private static final PathNode[] NOWHERE = {};

  private final XmlEvents events;
  private final XMLStreamReader xml;
  private final RecordCollector records;

  XmlWalker(XmlEvents events, RecordCollector records) {
    this.events = events;
    this.xml = events.current();
    this.records = records;
  }

  void readDocument() throws IOException, XMLStreamException {
    PathNode root = next(records.top());
    if (root != null) {
      records.note(RecordCollector.Emptiness.IMPLIED);
      read(new PathNode[] {root});
      while (!records.hasEnough() && xml.hasNext()) {
        // A second document would be an error here.
        events.next();
      }
    }
  }

  /** Where the element at hand leads, by its name with its prefix or without. */
  private @Nullable PathNode next(PathNode from) {
    PathNode next = next(from, "", xml.getPrefix(), xml.getLocalName());
    return next == null && from.leadsToRecords()
        ? records.nextByDefault(from, xml.getLocalName())
        : next;
  }

  private @Nullable PathNode next(
      PathNode from, String mark, @Nullable String prefix, String name) {
    PathNode prefixed =
        prefix == null || prefix.isEmpty() ? null : from.named(mark + prefix + ":" + name);
    return prefixed != null ? prefixed : records.next(from, mark.isEmpty() ? name : mark + name);
  }

  /** An element may be at several places, as phone[1] and phone[@type='home']. */
  private void read(PathNode[] places) throws IOException, XMLStreamException {
    boolean isValue = false;
    for (PathNode place : places) {
      enter(place);
      isValue |= place.isValue();
    }
    Map<PathNode, Integer> counts = null;
    boolean hasElements = false;
    String first = "";
    StringBuilder longer = null;
    for (int event;
        !records.hasEnough() && (event = events.next()) != XMLStreamConstants.END_ELEMENT; ) {
      if (event == XMLStreamConstants.START_ELEMENT) {
        hasElements = true;
        counts = counts == null ? new HashMap<>() : counts;
        readChild(places, counts);
      } else if (isValue && isText(event)) {
        if (first.isEmpty()) {
          first = xml.getText();
        } else {
          longer = (longer == null ? new StringBuilder(first) : longer).append(xml.getText());
          records.requireShort(longer.length());
        }
      }
    }
    for (PathNode place : places) {
      if (hasElements && place.isValue()) {
        records.refuse(place, place.label() + " has elements in it, where a value is expected");
      }
      // A value on a line of its own is indented.
      records.set(place, (longer == null ? first : longer.toString()).strip());
      if (place.leadsToRecords()) {
        records.close(place);
      }
    }
  }

  private static boolean isText(int event) {
    return event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA;
  }

  private void enter(PathNode place) {
    if (place.leadsToRecords()) {
      Location at = xml.getLocation();
      records.open(place, at.getLineNumber(), at.getColumnNumber());
    } else if (place.hasNames()) {
      records.pass(place);
    } else {
      return;
    }
    for (int i = 0; i < xml.getAttributeCount(); i++) {
      PathNode attribute =
          isData(xml, i)
              ? next(place, "@", xml.getAttributePrefix(i), xml.getAttributeLocalName(i))
              : null;
      if (attribute != null) {
        records.set(attribute, xml.getAttributeValue(i));
      }
    }
  }

  /** Such as xsi:type and xsi:nil speak to a validator. */
  private static boolean isData(XMLStreamReader xml, int attribute) {
    return !XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI.equals(
        xml.getAttributeNamespace(attribute));
  }

  /** {@code counts} has how many of its siblings have come before, of names that a path numbers. */
  private void readChild(PathNode[] parents, Map<PathNode, Integer> counts)
      throws IOException, XMLStreamException {
    PathNode[] places = NOWHERE;
    for (PathNode parent : parents) {
      PathNode next = next(parent);
      places = with(places, next);
      if (next != null && next.hasChoices()) {
        places = with(places, next.at(counts.merge(next, 1, Integer::sum) - 1));
        for (int i = 0; i < xml.getAttributeCount(); i++) {
          places = with(places, records.where(next, nameFor(next, i), xml.getAttributeValue(i)));
        }
      }
    }
    PathNode parent = parents[0];
    if (places.length > 0) {
      read(places);
    } else if (parent.leadsToRecords() && !records.isRecord(parent)) {
      records.noteOther(xml.getLocalName());
      Outline other = records.outlineOfOther(parent, xml.getLocalName());
      if (other != null && !other.isEmpty()) {
        other.noteRepeats();
      }
      outline(events, other);
    } else {
      events.skipElement();
    }
  }

  private static PathNode[] with(PathNode[] places, @Nullable PathNode added) {
    if (added == null) {
      return places;
    }
    PathNode[] all = new PathNode[places.length + 1];
    System.arraycopy(places, 0, all, 0, places.length);
    all[places.length] = added;
    return all;
  }

  /** An attribute's name, with its prefix if a path from the place has that. */
  private String nameFor(PathNode place, int attribute) {
    String name = xml.getAttributeLocalName(attribute);
    String prefix = xml.getAttributePrefix(attribute);
    return prefix != null && !prefix.isEmpty() && place.picksBy(prefix + ":" + name)
        ? prefix + ":" + name
        : name;
  }

  /** Adds all that an element has to its place in an outline. */
  static void outline(XmlEvents events, @Nullable Outline place)
      throws IOException, XMLStreamException {
    XMLStreamReader xml = events.current();
    if (place == null) {
      events.skipElement();
      return;
    }
    for (int i = 0; i < xml.getAttributeCount(); i++) {
      if (isData(xml, i)) {
        place.child("@" + xml.getAttributeLocalName(i));
      }
    }
    Set<String> names = new HashSet<>();
    for (int event; (event = events.next()) != XMLStreamConstants.END_ELEMENT; ) {
      if (event == XMLStreamConstants.START_ELEMENT) {
        Outline child = place.child(xml.getLocalName());
        if (child != null && !names.add(xml.getLocalName())) {
          child.noteRepeats();
        }
        outline(events, child);
      } else if (isText(event) && !xml.isWhiteSpace()) {
        place.noteValue();
      }
    }
  }
}
