package dev.starloom.load.transform;

import dev.starloom.load.Target;
import java.util.Optional;

/** A table whose rows a {@link RowTransform} makes from its input. */
public interface HasTransform extends Target {
  RowTransform transform();

  Target withTransform(RowTransform other);

  static Optional<RowTransform> of(Target target) {
    return target instanceof HasTransform model ? Optional.of(model.transform()) : Optional.empty();
  }
}
