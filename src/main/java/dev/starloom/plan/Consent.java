package dev.starloom.plan;

import dev.starloom.project.Place;
import dev.starloom.project.Problem;
import dev.starloom.project.Problems;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The losses that the user has allowed by name, and a refusal for each of the others. */
record Consent(Set<String> allowed, Problems refusals) {
  private static final Pattern OFFER =
      Pattern.compile("accept that, run with --allow (.+)\\. Nothing was changed\\.$");

  /** The name that would allow what a refusal refuses, if it is one of these. */
  static Optional<String> nameIn(Problem refusal) {
    return OFFER.matcher(refusal.message()).results().map(offer -> offer.group(1)).findFirst();
  }

  boolean isGiven(String name) {
    return allowed.contains(name);
  }

  /** Notes a refusal unless {@code name} is allowed; {@code otherwise} offers a way round. */
  void require(String name, Place place, String loss, String otherwise) {
    if (!isGiven(name)) {
      refusals.add(
          "DATA_LOSS",
          place,
          loss
              + " "
              + otherwise
              + (otherwise.isEmpty() ? "To" : " Or, to")
              + " accept that, run with --allow "
              + name
              + ". Nothing was changed.");
    }
  }
}
