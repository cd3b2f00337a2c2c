package dev.starloom.source.format.nested;

import dev.starloom.error.ErrorCode;
import dev.starloom.error.Failure;
import dev.starloom.source.store.SourceFile;
import dev.starloom.source.text.CsvTokenizer;
import dev.starloom.source.value.CellKind;
import dev.starloom.type.ColumnType;
import java.io.IOException;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes rows of a document's records. A format's reader walks the document, asks for each name
 * whether it leads anywhere, and tells what it finds there.
 */
public final class RecordCollector {
  /** So many rows wait for the end of what encloses them, even if its values are known. */
  private static final int ALWAYS_WAITING = 1_000;

  private static final int MOST_OTHER_NAMES = 100;

  private final SourceFile file;
  private final RecordPaths paths;
  private final RowTaker rows;
  private final @Nullable OtherLists otherLists;
  private final boolean isLearning;
  private final PathNode record;

  /** The first level that has values of columns. */
  private final int outermost;

  private final WaitingRows waiting;
  private final @Nullable String[] cells;
  private final @Nullable String[] faults;

  /** The levels at which rows of what is open have been given away already. */
  private final BitSet released = new BitSet();

  /** The columns that the record at hand names, and those that it only has lookalikes of. */
  private final BitSet named = new BitSet();

  private final BitSet resembled = new BitSet();

  /** The places of paths that what is open has spelt in another way, and how. */
  private final Map<PathNode, String> misspelt = new LinkedHashMap<>();

  /** For each level, how what is open there has spelt the next step of {@code records}. */
  private final @Nullable String[] spellings;

  /** For each level, the line on which what is open there starts, and the records before it. */
  private final long[] startLines;

  private final long[] countsBefore;

  private final Set<String> namesToLearn = new LinkedHashSet<>();
  private final Set<String> otherNames = new TreeSet<>();
  private Emptiness emptiness = Emptiness.UNEXPLAINED;
  private long count;
  private long line;
  private int character;
  private long size;

  /** What a document says of why it has no records, from the weakest to the strongest. */
  public enum Emptiness {
    UNEXPLAINED,
    /** Their place is there or may be left out, but what is beside it may say otherwise. */
    IMPLIED,
    /** They are an empty list. */
    STATED
  }

  public RecordCollector(SourceFile file, RecordPaths paths, RowTaker rows) {
    this(file, paths, rows, null, /* isLearning= */ false);
  }

  /** One that also tells what the records' parents have besides. */
  RecordCollector(SourceFile file, RecordPaths paths, RowTaker rows, OtherLists otherLists) {
    this(file, paths, rows, otherLists, /* isLearning= */ false);
  }

  private RecordCollector(
      SourceFile file,
      RecordPaths paths,
      RowTaker rows,
      @Nullable OtherLists otherLists,
      boolean isLearning) {
    this.otherLists = otherLists;
    this.startLines = new long[paths.levels.size()];
    this.countsBefore = new long[paths.levels.size()];
    this.file = file;
    this.paths = paths;
    this.rows = rows;
    this.isLearning = isLearning;
    this.record = paths.record();
    this.outermost =
        (int) paths.columnsByLevel.stream().limit(record.level).takeWhile(BitSet::isEmpty).count();
    this.waiting = new WaitingRows(paths.levels.size());
    this.cells = new String[paths.columns.size()];
    this.faults = new String[paths.levels.size()];
    this.spellings = new String[paths.levels.size()];
  }

  /** One that only teaches the paths' {@link FieldNames} the first records. */
  public static RecordCollector learning(SourceFile file, RecordPaths paths) {
    return new RecordCollector(
        file, paths, (line, character, fault, cells) -> {}, null, /* isLearning= */ true);
  }

  /** Whether the reader should stop. */
  public boolean hasEnough() {
    return isLearning && count >= FieldNames.RECORDS_SEEN;
  }

  public PathNode top() {
    return paths.levels.get(0);
  }

  public boolean isRecord(PathNode place) {
    return place.leadsToRecords && place.level == record.level;
  }

  /** Where a name leads from a place, if anything is wanted there. */
  public @Nullable PathNode next(PathNode from, String name) {
    PathNode stated = from.byName.get(name);
    PathNode next = isRecord(from) ? fieldOf(name) : stated;
    if (stated != null) {
      stated.namedIn = paths.levels.get(stated.level).metIn;
    } else {
      for (PathNode like : from.resembledBy(name)) {
        if (like.leadsToRecords) {
          next = like;
        } else if (next == null || !like.isValue()) {
          misspelt.put(like, name);
        }
      }
    }
    if (next != null && next.leadsToRecords) {
      requireOneSpelling(from, name);
    }
    return next;
  }

  /** Where an element at a place leads by one of its attributes, if a path picks it so. */
  public @Nullable PathNode where(PathNode from, String attribute, String value) {
    FieldPath.Where where = new FieldPath.Where(attribute, value);
    PathNode stated = from.where(where);
    if (stated != null) {
      stated.namedIn = paths.levels.get(stated.level).metIn;
    } else {
      from.resembledBy(where).forEach(like -> misspelt.put(like, from.label + where));
    }
    return stated;
  }

  /** Side by side, two spellings may be one list twice, or two different things. */
  private void requireOneSpelling(PathNode parent, String name) {
    String first = spellings[parent.level];
    if (first != null && !first.equals(name) && FieldPath.areAlike(first, name)) {
      throw Failure.of(
          ErrorCode.DUPLICATE_COLUMN,
          "%s has both %s and %s in one place, from line %d on, and records could mean either. Rename one of them. Nothing was loaded."
              .formatted(file.name(), first, name, line));
    }
    spellings[parent.level] = name;
  }

  private @Nullable PathNode fieldOf(String name) {
    RecordPaths.RecordField field = paths.field(name);
    if (field.resembled() >= 0) {
      resembled.set(field.resembled());
    }
    if (isLearning && field.column() >= 0) {
      namesToLearn.add(name);
    }
    return field.place();
  }

  /** Where an element leads that no name asks for, if the source has left {@code records} out. */
  public @Nullable PathNode nextByDefault(PathNode from, String name) {
    PathNode any = from.byName.get(PathNode.ANY);
    if (any != null && from.byName.values().stream().filter(any::equals).count() > 1) {
      throw Failure.of(
          ErrorCode.NO_RECORDS,
          "%s has more than one kind of element, such as %s, so its source must say in records which are the rows."
              .formatted(file.name(), name));
    }
    if (any != null) {
      from.byName.put(name, any);
    }
    return any;
  }

  /** Starts a record, or something on the way to them, at a line and a character of it. */
  public void open(PathNode place, long atLine, int atCharacter) {
    place.metIn++;
    BitSet own = paths.columnsByLevel.get(place.level);
    for (int at = own.nextSetBit(0); at >= 0; at = own.nextSetBit(at + 1)) {
      cells[at] = null;
    }
    named.andNot(own);
    resembled.clear();
    faults[place.level] = null;
    spellings[place.level] = null;
    released.clear(place.level);
    waiting.open(place.level);
    startLines[place.level] = atLine;
    countsBefore[place.level] = count;
    line = atLine;
    character = atCharacter;
    size = 0;
  }

  /** Notes that a path leads through a place, which a record may have only once. */
  public void pass(PathNode place) {
    long number = paths.levels.get(place.level).metIn;
    if (place.metIn == number) {
      refuseRepeat(place, place.label);
    }
    place.metIn = number;
  }

  private void refuseRepeat(PathNode place, String name) {
    refuse(
        place,
        "the record has " + name + " twice; pick one in paths, or read them all with records");
  }

  /** Gives the columns of a place its text, or NULL. */
  public void set(PathNode place, @Nullable String text) {
    for (int i = 0; i < place.columns.size(); i++) {
      put(place, place.columns.get(i), text);
    }
  }

  /** The same for a number in a program's spelling. */
  public void setNumber(PathNode place, String text) {
    for (int i = 0; i < place.columns.size(); i++) {
      int column = place.columns.get(i);
      if (ColumnType.isNumber(paths.columns.get(column).type())) {
        put(place, column, CellKind.STORED_NUMBER + text);
      } else {
        // Programs that hold an id in a double write it as 1001.0.
        put(place, column, text.endsWith(".0") ? text.substring(0, text.length() - 2) : text);
      }
    }
  }

  private void put(PathNode place, int column, @Nullable String text) {
    if (cells[column] != null) {
      refuseRepeat(place, paths.columns.get(column).name());
      return;
    }
    cells[column] = text;
    named.set(column);
    paths.seen.set(column);
    size += text == null ? 0 : text.length();
    requireShort(size);
  }

  /** Fails if a record's values, or one of them, have too many characters. */
  public void requireShort(long length) {
    if (length > CsvTokenizer.LONGEST_RECORD) {
      throw file.tooLarge("has a row of more than 16 MB, from line " + line);
    }
  }

  /** Rejects the rows that would take a value at or below a place. */
  public void refuse(PathNode place, String why) {
    if (released.get(place.level)) {
      throw file.unreadable(new IOException("after line " + line + ", " + why + "."));
    }
    if (faults[place.level] == null) {
      faults[place.level] = why;
    }
  }

  /** Adds a reject for something that stands where a record or the way to them should. */
  public void reject(long atLine, int atCharacter, String why) throws IOException {
    open(record, atLine, atCharacter);
    refuse(record, why);
    close(record);
  }

  /** Ends what was opened. */
  public void close(PathNode place) throws IOException {
    if (!misspelt.isEmpty()) {
      refuseMisspelt(place);
    }
    if (isRecord(place)) {
      closeRecord();
      return;
    }
    if (otherLists != null) {
      closeParent(place.level, otherLists);
    }
    if (place.level >= outermost) {
      fillWaiting(place.level);
      if (place.level == outermost) {
        waiting.release(rows);
      }
    }
  }

  private void closeParent(int level, OtherLists others) {
    if (count > countsBefore[level]) {
      others.closeWithRecords(level, paths);
    } else {
      OtherLists.Absence absence =
          spellings[level] == null ? OtherLists.Absence.UNNAMED : OtherLists.Absence.EMPTY;
      others.closeWithout(level, paths, file, startLines[level], absence);
    }
  }

  /** NULL would lose the value, and names such as m and M may be different fields. */
  private void refuseMisspelt(PathNode ended) {
    misspelt.forEach(
        (place, name) -> {
          if (place.level == ended.level && place.namedIn != ended.metIn) {
            place
                .columnsBelow()
                .forEach(column -> paths.misspellings.put(paths.columns.get(column).name(), name));
            refuse(
                place,
                "the record lacks %s, but has %s there; give each spelling a column in paths"
                    .formatted(place.label, name));
          }
        });
    misspelt.keySet().removeIf(place -> place.level == ended.level);
  }

  private void closeRecord() throws IOException {
    count++;
    if (isLearning) {
      paths.names.learnFrom(namesToLearn);
      namesToLearn.clear();
    }
    resembled.andNot(named);
    if (!resembled.isEmpty()) {
      refuse(
          record,
          "the record lacks "
              + paths.columns.get(resembled.nextSetBit(0)).name()
              + ", but has a looser spelling that other records have beside it");
    }
    if (outermost == record.level) {
      rows.take(line, character, faults[record.level], cells);
      return;
    }
    waiting.add(line, character, faults[record.level], cells);
    if (waiting.size() > ALWAYS_WAITING && hasOuterValues()) {
      IntStream.range(outermost, record.level).forEach(this::fillWaiting);
      released.set(outermost, record.level);
      waiting.release(rows);
    }
    waiting.requireFew(file);
  }

  private boolean hasOuterValues() {
    return paths.columnsByLevel.subList(outermost, record.level).stream()
        .flatMapToInt(BitSet::stream)
        .allMatch(named::get);
  }

  private void fillWaiting(int level) {
    waiting.fill(level, paths.columnsByLevel.get(level), cells, faults[level]);
  }

  /** Notes something beside the way to the records, which may hold them under another name. */
  public void noteOther(String name) {
    if (otherNames.size() < MOST_OTHER_NAMES) {
      otherNames.add(name);
    }
  }

  /** Takes the parts of such a thing in a parent; null if the reader may skip them. */
  public @Nullable Outline outlineOfOther(PathNode parent, String name) {
    return otherLists == null ? null : otherLists.outlineOf(parent.level, name);
  }

  public void note(Emptiness shown) {
    emptiness = shown.compareTo(emptiness) > 0 ? shown : emptiness;
  }

  boolean hasRecords() {
    return count > 0;
  }

  Emptiness emptiness() {
    return emptiness;
  }

  Set<String> otherNames() {
    return otherNames;
  }
}
