package dev.starloom.load;

import java.util.List;
import java.util.stream.Stream;

/** A source, view or table with its names resolved and its columns typed, ready to load. */
public sealed interface Target
    permits SourceTarget, ViewTarget, Referable, Tracked, FactTarget, BridgeTarget, Anchor {
  String name();

  /** What it stores. */
  Layout layout();

  /** Its rows as others read them. */
  Input asInput();

  /** The sources, views and tables that it reads. */
  default List<String> inputs() {
    return List.of();
  }

  /** The dimensions that it refers to. */
  default List<Link> links() {
    return List.of();
  }

  /** The hubs or the link that it adds keys to. */
  default List<String> anchors() {
    return List.of();
  }

  /** Applies what its inputs handed on, and hands on its own changes. */
  void load(Flow flow);

  /** Keeps its references right in a run that loads its dimensions but not its inputs. */
  default void follow(Flow flow) {}

  /** Whether it must be loaded again if this comes after its turn. */
  default boolean isAffectedBy(Flow.Handover handover) {
    return (inputs().contains(handover.name()) && !handover.isInference())
        || (handover.moves() != null
            && links().stream().anyMatch(link -> link.dimension().name().equals(handover.name())));
  }

  /** Everything that must be loaded before it. */
  default List<String> needs() {
    return Stream.of(
            inputs(), links().stream().map(link -> link.dimension().name()).toList(), anchors())
        .flatMap(List::stream)
        .distinct()
        .toList();
  }
}
