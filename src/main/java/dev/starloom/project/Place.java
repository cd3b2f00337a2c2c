package dev.starloom.project;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a part of the project is written, and the parts inside it. */
public final class Place {
  private final Location location;
  private final Map<String, Place> parts = new HashMap<>();

  Place(Location location) {
    this.location = location;
  }

  public Location location() {
    return location;
  }

  /** Follows keys and list items by their text, as far as the file has them. */
  public Place at(String... path) {
    Place place = this;
    for (String step : path) {
      Place inner = place.parts.get(step.toLowerCase(Locale.ROOT));
      if (inner == null) {
        break;
      }
      place = inner;
    }
    return place;
  }

  boolean holds(@Nullable Location other) {
    return location.equals(other) || parts.values().stream().anyMatch(part -> part.holds(other));
  }

  Place add(String step, Location where) {
    return parts.computeIfAbsent(step.toLowerCase(Locale.ROOT), unused -> new Place(where));
  }
}
