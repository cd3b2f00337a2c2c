package dev.starloom.project.spec;

import dev.starloom.project.yaml.Doc;
import dev.starloom.project.yaml.OneOf;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Many tables of one connection, each of which becomes a source. */
public record SourceGroup(
    @Doc("The connection to read from; default the group's name.") @Nullable String connection,
    @Doc("Goes before each table's own name to make its source's.") @Nullable String prefix,
    @Doc("Settings for each of these sources. They come before the project's `defaults`.")
        @Nullable Source defaults,
    @Doc("The tables, as the database names them; each may have settings of its own.")
        TableList tables) {

  /** Names alone, or with settings. */
  @OneOf
  public record TableList(List<String> names, Map<String, Source> withSettings) {}
}
