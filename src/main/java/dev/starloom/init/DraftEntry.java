package dev.starloom.init;

import java.util.List;
import java.util.Map;

/** A named entry of a project, such as one source or one fact, with the comments above it. */
record DraftEntry(String name, List<String> notes, Map<String, Object> settings) {
  void writeTo(YamlWriter yaml) {
    notes.forEach(note -> yaml.comment(1, note));
    yaml.block(1, name, settings);
  }
}
