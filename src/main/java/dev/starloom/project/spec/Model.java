package dev.starloom.project.spec;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table whose rows are shaped from another source, view or table. */
public sealed interface Model
    permits Dimension, Dimension.CombinedInput, Fact, Bridge, Vault.Link, Vault.Satellite {
  /** What dates a table's history, if not its inputs. */
  enum ChangeTime {
    RUN
  }

  String name();

  /** Its one input; null if it is generated, or has {@link #combinedInputs}. */
  @Nullable String from();

  /** The sources whose rows it combines, in their order of precedence. */
  default List<Dimension.CombinedInput> combinedInputs() {
    return List.of();
  }

  Map<String, Lookup> lookups();

  Map<String, String> derive();

  @Nullable String where();

  @Nullable Boolean retest();

  default Map<String, Reference> references() {
    return Map.of();
  }

  default @Nullable ChangeTime changedAt() {
    return null;
  }

  Map<String, String> checks();

  Map<String, String> renamed();

  default @Nullable String renamedFrom() {
    return null;
  }

  /** The names it reads rows from. */
  default List<String> inputs() {
    return Stream.of(
            Stream.ofNullable(from()),
            combinedInputs().stream().flatMap(input -> input.inputs().stream()),
            lookups().values().stream().map(Lookup::input))
        .flatMap(names -> names)
        .distinct()
        .toList();
  }
}
