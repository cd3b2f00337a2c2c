package dev.starloom.project;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A stored query over sources and tables. */
public record View(
    @EntryName String name,
    @Doc(Docs.DESCRIPTION) @Nullable String description,
    @Doc("One query. A source's name means its whole current state.") @Nullable String sql,
    @Doc("A file with the query, relative to the project.") @Nullable String sqlFile,
    @Doc("`{column: {input: its_column}}`: recompute only the values of the column that changed.")
        @Identifiers
        Map<String, Map<String, String>> refreshBy) {}
