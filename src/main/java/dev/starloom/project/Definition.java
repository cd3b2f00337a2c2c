package dev.starloom.project;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Everything that the project's files say. */
public record Definition(
    @Doc("The project's name.") String name,
    @Doc("IANA zone; stored timestamps are wall time here. Default UTC.") @Nullable Zone timezone,
    @Doc("DuckDB or PostgreSQL. Default: `warehouse.duckdb` in the project.")
        @Nullable Database warehouse,
    @Doc("Source databases, by name.") @Identifiers Map<String, Database> connections,
    @Doc("Files, tables and queries to read.") @Identifiers Map<String, Source> sources,
    @Doc("Stored queries.") @Identifiers Map<String, View> views,
    @Doc("Dimension tables.") @Identifiers Map<String, Dimension> dimensions,
    @Doc("Fact tables.") @Identifiers Map<String, Fact> facts,
    @Doc("Many-to-many links between dimensions.") @Identifiers Map<String, Bridge> bridges,
    @Doc("Measures and hierarchies for MDX and Excel.") Map<String, Cube> cubes) {

  /** Dimensions, facts and bridges, as written. */
  public List<Model> models() {
    List<Model> models = new ArrayList<>(dimensions.values());
    models.addAll(facts.values());
    models.addAll(bridges.values());
    return models;
  }

  /** The names in each top-level section whose entries share the one namespace. */
  Map<String, Set<String>> namesBySection() {
    Map<String, Set<String>> sections = new LinkedHashMap<>();
    sections.put("sources", sources.keySet());
    sections.put("views", views.keySet());
    sections.put("dimensions", dimensions.keySet());
    sections.put("facts", facts.keySet());
    sections.put("bridges", bridges.keySet());
    return sections;
  }
}
