package dev.starloom.source.log;

import static dev.starloom.engine.sql.Sql.literal;
import static dev.starloom.engine.sql.Sql.quote;
import static java.util.Objects.requireNonNull;

import dev.starloom.engine.Cancellation;
import dev.starloom.project.Project;
import dev.starloom.project.spec.Database;
import dev.starloom.project.spec.Source;
import dev.starloom.source.database.DatabaseVendor;
import dev.starloom.source.database.PostgresVendor;
import dev.starloom.source.database.SourceDatabase;
import dev.starloom.source.state.SourceState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The replication slot of a source that no longer follows a log. Left alone, it would keep its
 * server's log until the disk is full.
 *
 * @param connections the project's connections that may lead to it; empty if none is left
 */
public record UnusedReplicationSlot(String source, String name, List<String> connections) {
  /** How the entries of a source's state start that go with the slot. */
  public static final String ENTRIES = "log:";

  /** Those that the sources' states still name. */
  public static List<UnusedReplicationSlot> allOf(
      Project project, Map<String, SourceState> states) {
    Map<String, Database> databases = project.definition().connections();
    List<String> postgres =
        databases.entrySet().stream()
            .filter(each -> DatabaseVendor.of(each.getValue().url()) instanceof PostgresVendor)
            .map(Map.Entry::getKey)
            .toList();
    List<UnusedReplicationSlot> slots = new ArrayList<>();
    new TreeMap<>(states)
        .forEach(
            (name, state) -> {
              Source source = project.definition().sources().get(name);
              String slot = state.entries().get(PostgresWal.SLOT);
              String connection = state.entries().get(PostgresWal.CONNECTION);
              if (slot != null && (source == null || !source.log())) {
                slots.add(
                    new UnusedReplicationSlot(
                        name,
                        slot,
                        connection == null
                            ? postgres
                            : postgres.stream().filter(connection::equals).toList()));
              }
            });
    return slots;
  }

  public static Optional<String> nameIn(SourceState state) {
    return Optional.ofNullable(state.entries().get(PostgresWal.SLOT));
  }

  /** The state for another warehouse, which must start a slot of its own. */
  public static SourceState withoutSlot(SourceState state) {
    Map<String, String> entries = new TreeMap<>(state.entries());
    entries.keySet().removeIf(name -> nameIn(state).isPresent() && name.startsWith(ENTRIES));
    return new SourceState(entries);
  }

  /** What must outlive a removed source's state, until its slot is dropped. */
  public static SourceState remainsOf(SourceState state) {
    Map<String, String> entries = new TreeMap<>(state.entries());
    entries.keySet().retainAll(Set.of(PostgresWal.SLOT, PostgresWal.CONNECTION));
    return new SourceState(entries);
  }

  /** Drops the slot and its publication, if they are still there. */
  public void drop(Project project, Cancellation cancellation) {
    for (String connection : connections) {
      Database settings = requireNonNull(project.definition().connections().get(connection));
      try (SourceDatabase database =
          new SourceDatabase(
              connection, settings, project.folder(), project.zone(), cancellation)) {
        database.retrying(
            open -> {
              DatabaseVendor.queryText(
                  open,
                  "select pg_drop_replication_slot(slot_name) from pg_replication_slots where database = current_database() and slot_name = "
                      + literal(name));
              DatabaseVendor.execute(open, "drop publication if exists " + quote(name));
              return name;
            });
      }
    }
  }
}
