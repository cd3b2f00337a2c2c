package dev.starloom.mdx;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression with its names resolved. */
sealed interface Node {
  Position position();

  /** A literal, flag, member, level, hierarchy or dimension; or the members that a name fits. */
  record Constant(@Nullable Object value, Position position) implements Node {}

  /** An argument that is left out. */
  record Omitted(Position position) implements Node {}

  /** A use of a set that WITH, the cube or AS names. */
  record SetName(NamedSet set, Position position) implements Node {}

  /** Gives a name to the set's latest value. */
  record Alias(Node set, NamedSet name, Position position) implements Node {}

  /** A bare word such as {@code BDESC}. */
  record Flag(String word) {}

  /** A function applied to arguments. */
  final class Call implements Node {
    final MdxFunction function;
    final List<Node> arguments;

    /** A calculated member sees every member, even those that a subselect hides from the axes. */
    final boolean isInFormula;

    private final Position position;

    /** Its value, once that has proved not to depend on the context. */
    @Nullable Object fixed;

    /** Set if tuples without facts may be left out, because they would be dropped anyway. */
    @Nullable Occupancy occupancy;

    Call(MdxFunction function, List<Node> arguments, boolean isInFormula, Position position) {
      this.function = function;
      this.arguments = arguments;
      this.isInFormula = isInFormula;
      this.position = position;
    }

    @Override
    public Position position() {
      return position;
    }

    boolean isOneOf(String... names) {
      return Arrays.stream(names).anyMatch(function.name()::equalsIgnoreCase);
    }
  }
}
