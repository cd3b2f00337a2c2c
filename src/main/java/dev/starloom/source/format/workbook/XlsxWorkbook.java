package dev.starloom.source.format.workbook;

import dev.starloom.source.store.SourceFile;
import dev.starloom.source.text.XmlEscapes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/** An Office Open XML workbook. Nothing that grows with its rows or strings is held on the heap. */
final class XlsxWorkbook implements Workbook {
  private static final int LONGEST_ROW = 16 << 20;

  private final SourceFile file;
  private final ZipFile zip;
  private final Path scratch;
  private final Map<String, ZipEntry> entries = new HashMap<>();
  private final Map<String, String> sheetParts = new LinkedHashMap<>();
  private final Map<String, String> parts;
  private final List<CellFormat> styles = new ArrayList<>();
  private final SharedStrings strings = new SharedStrings();
  private boolean countsFrom1904;
  private boolean hasStrings;
  private boolean isMasked;

  private interface PartReader {
    void read(XmlPart part) throws IOException, XMLStreamException;
  }

  XlsxWorkbook(SourceFile file, Path path, Path scratch) throws IOException {
    this.file = file;
    this.scratch = scratch;
    try {
      zip = new ZipFile(path.toFile());
    } catch (ZipException e) {
      throw file.cutOff("it starts as a workbook but does not end as one").causedBy(e);
    }
    try {
      zip.stream()
          .forEach(
              entry ->
                  entries.put(entry.getName().replace('\\', '/').toLowerCase(Locale.ROOT), entry));
      String book = relationsOf("").getOrDefault("officeDocument", "");
      if (!book.endsWith(".xml")) {
        throw new IOException("it is not an xlsx workbook. Save it as one.");
      }
      parts = relationsOf(book);
      readPart(book, this::readBook);
    } catch (IOException | RuntimeException e) {
      zip.close();
      throw e;
    }
  }

  /** The parts that one refers to, by id and by the last word of their type. */
  private Map<String, String> relationsOf(String name) throws IOException {
    String folder = name.substring(0, name.lastIndexOf('/') + 1);
    Map<String, String> targets = new HashMap<>();
    readPart(
        folder + "_rels/" + name.substring(folder.length()) + ".rels",
        part -> {
          while (part.nextWithin("Relationships")) {
            String target = part.attribute("Target");
            String whole = target.startsWith("/") ? target.substring(1) : folder + target;
            targets.put(part.attribute("Id"), whole);
            targets.put(part.attribute("Type").replaceFirst(".*/", ""), whole);
          }
        });
    return targets;
  }

  private void readBook(XmlPart part) throws XMLStreamException {
    Map<String, String> hidden = new LinkedHashMap<>();
    while (part.nextWithin("workbook")) {
      if (part.is("workbookPr")) {
        countsFrom1904 |= part.attribute("date1904").matches("1|true");
      } else if (part.is("sheet")) {
        (part.attribute("state").endsWith("idden") ? hidden : sheetParts)
            .put(part.attribute("name"), parts.getOrDefault(part.attribute("id"), ""));
      }
    }
    sheetParts.putAll(hidden);
  }

  private void readStyles(XmlPart part) throws XMLStreamException {
    Map<String, String> codes = new HashMap<>();
    while (part.nextWithin("cellXfs")) {
      if (part.is("numFmt")) {
        codes.put(part.attribute("numFmtId"), part.attribute("formatCode"));
      } else if (part.is("cellXfs")) {
        styles.clear();
      } else if (part.is("xf")) {
        String id = part.attribute("numFmtId");
        styles.add(
            id.isEmpty() ? CellFormat.GENERAL : CellFormat.of(Integer.parseInt(id), codes.get(id)));
      }
    }
  }

  @Override
  public void keepTextOffDisk() {
    isMasked = true;
  }

  @Override
  public List<String> sheets() {
    return List.copyOf(sheetParts.keySet());
  }

  @Override
  public boolean countsFrom1904() {
    return countsFrom1904;
  }

  @Override
  public void read(String sheet, RowHandler taker) throws IOException {
    if (!hasStrings) {
      readPart(parts.getOrDefault("styles", ""), this::readStyles);
      readPart(
          parts.getOrDefault("sharedStrings", ""), part -> strings.load(part, scratch, isMasked));
      hasStrings = true;
    }
    strings.rewind();
    readPart(sheetParts.getOrDefault(sheet, ""), part -> readRows(part, taker));
  }

  private void readRows(XmlPart part, RowHandler taker) throws IOException, XMLStreamException {
    List<@Nullable SheetCell> cells = new ArrayList<>();
    int row = 0;
    while (part.nextWithin("sheetData")) {
      if (!part.is("row")) {
        continue;
      }
      String number = part.attribute("r");
      row = number.isEmpty() ? row + 1 : Integer.parseInt(number);
      cells.clear();
      int column = -1;
      long length = 0;
      while (part.nextWithin("row")) {
        if (part.is("c")) {
          String reference = part.attribute("r");
          column = reference.isEmpty() ? column + 1 : CellRange.columnOf(reference);
          SheetCell cell = readCell(part);
          length += cell == null ? 0 : cell.value().length();
          if (length > LONGEST_ROW) {
            throw file.tooLarge("has more than 16 MB in row " + row);
          }
          Workbook.put(cells, Objects.checkIndex(column, CellRange.MOST_COLUMNS), cell);
        }
      }
      if (!taker.take(row, cells)) {
        return;
      }
    }
    while (part.nextWithin("worksheet")) {
      if (part.is("mergeCell") && part.attribute("ref").contains(":")) {
        taker.takeMerged(CellRange.parse(part.attribute("ref")));
      }
    }
  }

  private @Nullable SheetCell readCell(XmlPart part) throws XMLStreamException {
    String type = part.attribute("t");
    String style = part.attribute("s");
    String value = null;
    boolean isFormula = false;
    while (part.nextWithin("c")) {
      if (part.is("v")) {
        value = part.text();
      } else if (part.is("is")) {
        value = part.richText();
      } else {
        isFormula |= part.is("f");
      }
    }
    if (value == null || value.isEmpty()) {
      boolean isEmptyText = value != null && type.equals("str");
      return isFormula && !isEmptyText ? SheetCell.error("#formula without a saved value") : null;
    }
    return switch (type) {
      case "s" -> SheetCell.text(strings.get(Integer.parseInt(value.strip())));
      case "inlineStr" -> SheetCell.text(value);
      case "str" -> SheetCell.text(XmlEscapes.unescaped(value));
      // Such a date is wall time, even where its writer adds a Z.
      case "d" -> SheetCell.text(value.replace("Z", ""));
      case "b" -> SheetCell.text(value.equals("1") || value.equals("true") ? "TRUE" : "FALSE");
      case "e" -> SheetCell.error(value);
      default -> {
        int index = style.isEmpty() ? 0 : Integer.parseInt(style);
        yield new SheetCell(
            SheetCell.Kind.NUMBER,
            value.strip(),
            index < styles.size() ? styles.get(index) : CellFormat.GENERAL);
      }
    };
  }

  /** Reads a part, if there is one. */
  private void readPart(String name, PartReader reader) throws IOException {
    ZipEntry entry = entries.get(name.toLowerCase(Locale.ROOT));
    if (entry != null) {
      try (XmlPart part = new XmlPart(file.withUnpackLimit(zip.getInputStream(entry)))) {
        reader.read(part);
      } catch (XMLStreamException
          | IllegalArgumentException
          | IndexOutOfBoundsException
          | com.fasterxml.aalto.UncheckedStreamException e) {
        throw new IOException(
            "its part " + name + " is damaged or past a limit: " + e.getMessage(), e);
      }
    }
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
