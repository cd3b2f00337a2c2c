package dev.starloom.load.stage;

import dev.starloom.engine.sql.Dialect;
import dev.starloom.engine.sql.Markers;
import dev.starloom.engine.sql.RowPrecedence;
import dev.starloom.engine.sql.Table;
import dev.starloom.load.LoadContext;
import dev.starloom.load.Relations;
import dev.starloom.load.Target;
import dev.starloom.load.schema.Field;
import dev.starloom.load.schema.Fingerprint;
import dev.starloom.load.schema.Layout;
import dev.starloom.load.schema.ModelInput;
import dev.starloom.load.transform.HasHistory;
import dev.starloom.load.transform.TemporalTable;
import dev.starloom.project.spec.Source;
import dev.starloom.type.Column;
import dev.starloom.type.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A source and what is stored of it.
 *
 * @param isStaged whether its current state is kept, in {@code stage}
 * @param hasTimeline whether each of its changes is kept with its time, as late changes need
 * @param feedsFact whether its rows become a fact's
 * @param stageIndexes columns by which others find its staged rows
 */
public record SourceTarget(
    Source source,
    List<Column> columns,
    boolean isStaged,
    boolean hasTimeline,
    boolean feedsFact,
    List<List<String>> stageIndexes)
    implements Target, HasHistory {
  public static final String TIMELINE = "timeline";
  public static final String ORIGIN = "origin";

  @Override
  public String name() {
    return source.name();
  }

  public Table stageTable() {
    return new Table("stage", name());
  }

  public Table timelineTable() {
    return Table.internal("timeline_" + name());
  }

  /**
   * The file and the {@code keep_latest} values of each key's row, so that a late, older one loses.
   */
  Table originTable() {
    return Table.internal("origin_" + name());
  }

  public boolean tracksOriginFiles() {
    return source.isFeed() && source.isPattern() && !source.key().isEmpty();
  }

  /** Whether rows must be ranked against those of earlier reads, which it cannot give again. */
  boolean tracksRanks() {
    return source.isUntrackedDelta() && !source.keepLatest().isEmpty();
  }

  public boolean tracksOrigins() {
    return tracksOriginFiles() || tracksRanks();
  }

  public RowPrecedence precedenceIn(Dialect dialect) {
    return new RowPrecedence(
        Column.pick(columns, source.keepLatest()), source.hasDeleteEvents(), dialect);
  }

  /** What the {@link #originTable} has beside the {@link #rowKey}. */
  List<Field> originFields() {
    List<Field> origin = new ArrayList<>();
    if (tracksOriginFiles()) {
      origin.add(Field.computed(Markers.FILE, ColumnType.TEXT));
    }
    if (tracksRanks()) {
      Column.pick(columns, Relations.minus(source.keepLatest(), rowKey()))
          .forEach(column -> origin.add(Field.computed(column.name(), column.type())));
      origin.add(Field.computed(RowPrecedence.IS_RANKED, ColumnType.BOOLEAN));
    }
    return origin;
  }

  /** Whether staged rows carry their file, so that a changed file can replace them. */
  boolean stagesFile() {
    return source.changedFile() == Source.ChangedFile.REPLACE;
  }

  public List<String> columnNames() {
    return Column.namesOf(columns);
  }

  /** What identifies one of the rows that it sends. */
  public List<String> rowKey() {
    return source.isDated() ? Relations.plus(source.key(), Markers.AT) : source.key();
  }

  private List<Field> fields() {
    return columns.stream().map(column -> Field.plain(column.name(), column.type())).toList();
  }

  @Override
  public Layout layout() {
    Field file = Field.computed(Markers.FILE, ColumnType.TEXT);
    List<Field> events =
        Stream.concat(
                fields().stream(),
                Stream.of(
                    Field.computed(Markers.AT, ColumnType.TIMESTAMP),
                    Field.computed(Markers.DELETED, ColumnType.BOOLEAN)))
            .toList();
    List<Layout.Part> parts = new ArrayList<>();
    if (isStaged) {
      List<Field> staged =
          stagesFile() ? Stream.concat(fields().stream(), Stream.of(file)).toList() : fields();
      parts.add(
          new Layout.Part(
              Layout.Part.MAIN,
              stageTable(),
              staged,
              Stream.concat(Stream.of(source.key()), stageIndexes.stream()).toList()));
    }
    if (hasTimeline) {
      parts.add(new Layout.Part(TIMELINE, timelineTable(), events, List.of(source.key())));
    }
    if (tracksOrigins()) {
      parts.add(
          new Layout.Part(
              ORIGIN,
              originTable(),
              Stream.concat(Field.pick(events, rowKey()).stream(), originFields().stream())
                  .toList(),
              List.of(source.key())));
    }
    return new Layout(Layout.Kind.SOURCE, source.key(), logic(), parts);
  }

  @Override
  public ModelInput asInput() {
    return new ModelInput(
        name(),
        fields(),
        source.key(),
        isStaged ? stageTable() : null,
        ModelInput.ALL_ROWS,
        logic());
  }

  @Override
  public Optional<TemporalTable> history() {
    TemporalTable.Kind kind =
        source.isDated() ? TemporalTable.Kind.DATED_EVENTS : TemporalTable.Kind.RUN_EVENTS;
    return hasTimeline
        ? Optional.of(new TemporalTable(asInput(), timelineTable(), kind))
        : Optional.empty();
  }

  private String logic() {
    return Fingerprint.ofSql(source.deletedWhen());
  }

  @Override
  public void load(LoadContext context) {
    new SourceLoad(context, this).load();
  }
}
