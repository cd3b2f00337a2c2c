package dev.starloom.cubesql;

import dev.starloom.cube.model.CubeMeasure;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.Member;
import dev.starloom.type.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column of a cube's table. */
public sealed interface CubeColumn {
  String name();

  ColumnType type();

  String comment();

  /**
   * A column of members' names.
   *
   * @param levels all that show the same values, as Year does in a calendar and on its own
   */
  record OfLevel(String name, ColumnType type, String comment, List<Level> levels)
      implements CubeColumn {
    static ColumnType typeOf(Level level) {
      return showsKey(level) ? level.keyType() : ColumnType.TEXT;
    }

    static @Nullable Object valueOf(Member member) {
      if (showsKey(member.level())) {
        return member.key();
      }
      return member.key() == null || member.isPlaceholder() ? null : member.caption();
    }

    static boolean showsKey(Level level) {
      return level.columns().caption().equals(level.columns().key());
    }
  }

  /** A measure, which has a value for each group of a query. */
  record OfMeasure(String name, ColumnType type, String comment, CubeMeasure measure)
      implements CubeColumn {}
}
