package dev.starloom.engine.sql;

import static dev.starloom.engine.sql.Query.query;
import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.names;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A feed's files in one read, by the labels that rows have in {@link Markers#FILE}.
 *
 * @param order the first file that was read and all that come after it, read now or earlier
 * @param added those that no earlier run loaded
 * @param repeated those that an earlier run loaded as they are now
 * @param changed those that an earlier run loaded with other content
 */
public record FeedFiles(
    List<String> order, List<String> added, List<String> repeated, List<String> changed) {
  public static final FeedFiles NONE = new FeedFiles(List.of(), List.of(), List.of(), List.of());

  /** A file's place in the order. */
  public static final String RANK = "__rank";

  /** Boolean: no other file has a row with this one's key that wins against it. */
  public static final String IS_LATEST = "__is_latest";

  /** A label for a path that another file's label already is. */
  public static String numbered(String path, long number) {
    return path + " #" + number;
  }

  /** The name, without folders, that a file had when it got its label. */
  public static String ownNameIn(String label) {
    return label.substring(label.lastIndexOf('/') + 1).replaceFirst(" #\\d+$", "");
  }

  /** Whether an earlier run loaded a file that comes after one of these. */
  public boolean mayBeCorrected() {
    return order.size() > 1 && !Set.copyOf(added).containsAll(order.subList(1, order.size()));
  }

  /** The rows with {@link #IS_LATEST}. */
  public Relation withLatestMarked(Relation rows, List<String> key, RowPrecedence precedence) {
    if (precedence.columns().isEmpty()) {
      return query(
          "select *, %s = max(%1$s) over (partition by %s) as %s from %s as r",
          RANK, names(key), IS_LATEST, ranked(rows));
    }
    // A row that only its file can place ends all that came before it.
    Relation withEnds =
        query(
            "select *, max(case when %s then -1 else %s end) over (partition by %s) as __end from %s as r",
            precedence.isRanked(), RANK, names(key), ranked(rows));
    return query(
        "select *, rank() over (partition by %s order by %s < __end, %s, %2$s desc) = 1 as %s from %s as r",
        names(key), RANK, String.join(", ", precedence.highestFirst()), IS_LATEST, withEnds);
  }

  /** The rows of the files in the order, each with its {@link #RANK}. */
  public Relation ranked(Relation rows) {
    return query(
        "select r.*, f.%s from %s as r join %s as f on f.%s = r.%4$s",
        RANK, rows, tableOf(order), Markers.FILE);
  }

  /**
   * The rows of all files but those that this read has again. One from before the order has the
   * {@link #RANK} -1.
   */
  public Relation rankedUnlessRead(Relation rows) {
    List<String> read = Stream.concat(repeated.stream(), changed.stream()).toList();
    return query(
        "select r.*, coalesce(f.%s, -1) as %1$s from %s as r left join %s as f on f.%s = r.%4$s%s",
        RANK,
        rows,
        tableOf(order),
        Markers.FILE,
        read.isEmpty()
            ? ""
            : read.stream()
                .map(Sql::literal)
                .collect(joining(", ", " where r." + Markers.FILE + " not in (", ")")));
  }

  /** Labels as rows, each with its {@link #RANK} among them. */
  public static Relation tableOf(List<String> labels) {
    return query(
        "select * from (values %s) as f(%s, %s)",
        IntStream.range(0, labels.size())
            .mapToObj(i -> "(" + literal(labels.get(i)) + ", " + i + ")")
            .collect(joining(", ")),
        Markers.FILE,
        RANK);
  }
}
