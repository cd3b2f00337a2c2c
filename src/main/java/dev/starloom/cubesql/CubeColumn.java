package dev.starloom.cubesql;

import static java.util.Objects.requireNonNull;

import dev.starloom.cube.model.CubeMeasure;
import dev.starloom.cube.model.Level;
import dev.starloom.cube.model.Member;
import dev.starloom.mdx.bind.ComputedMember;
import dev.starloom.mdx.bind.StatementScope;
import dev.starloom.mdx.eval.Evaluator;
import dev.starloom.type.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column of a cube's table. */
public sealed interface CubeColumn {
  String name();

  ColumnType type();

  String comment();

  /** What of a member a column has. */
  enum Shown {
    KEY,
    CAPTION;

    /** What people know a level's members by. A key that is the caption keeps its type. */
    static Shown nameOf(Level level) {
      return level.columns().caption().equals(level.columns().key()) ? KEY : CAPTION;
    }

    ColumnType typeOf(Level level) {
      return this == KEY && !(level.keyType() instanceof ColumnType.Native)
          ? level.keyType()
          : ColumnType.TEXT;
    }

    @Nullable Object valueOf(Member member) {
      if (this == KEY || member.key() == null) {
        return member.key();
      }
      return member.isPlaceholder() ? null : member.caption();
    }
  }

  /**
   * A column of members' names or keys.
   *
   * @param levels all that have the same values, as Year has in a calendar and on its own
   */
  record OfLevel(String name, ColumnType type, String comment, List<Level> levels, Shown shown)
      implements CubeColumn {}

  /** A measure, which has a value for each group of a query. */
  record OfMeasure(String name, ColumnType type, String comment, CubeMeasure measure)
      implements CubeColumn {
    ComputedMember memberIn(Evaluator evaluator) {
      return memberOf(measure, evaluator);
    }

    static ComputedMember memberOf(CubeMeasure measure, Evaluator evaluator) {
      StatementScope scope = evaluator.scope();
      return requireNonNull(scope.find(scope.cube().measuresHierarchy(), measure.name()));
    }
  }
}
