package dev.starloom.project;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A weighted many-to-many link from one dimension's members to another's. */
public record Bridge(
    @EntryName String name,
    @Doc(Docs.DESCRIPTION) @Affects(Effect.NOTHING) @Nullable String description,
    @Doc(Docs.FROM) @Affects(Effect.LAYOUT) @Identifiers String from,
    @Doc(Docs.LOOKUPS) @Affects(Effect.LAYOUT) @Identifiers Map<String, Lookup> lookups,
    @Doc(Docs.DERIVE) @Affects(Effect.LAYOUT) @Identifiers Map<String, String> derive,
    @Doc(Docs.WHERE) @Affects(Effect.LAYOUT) @Nullable String where,
    @Doc(Docs.RETEST) @Affects(Effect.EACH_RUN) @Nullable Boolean retest,
    @Doc("The two dimensions, by role; each makes `<role>_sk`.")
        @Affects(Effect.LAYOUT)
        @Identifiers
        @Required
        Map<String, Reference> references,
    @Doc("The role that facts join on. Its weights add up to 1.")
        @Affects(Effect.LAYOUT)
        @Identifiers
        String group,
    @Doc("The column with each member's share; default equal shares.")
        @Affects(Effect.LAYOUT)
        @Identifiers
        @Nullable String weight,
    @Doc(Docs.CHECKS) @Affects(Effect.NOTHING) Map<String, String> checks,
    @Doc(Docs.RENAMED) @Affects(Effect.LAYOUT) @Identifiers Map<String, String> renamed,
    @Doc(Docs.RENAMED_FROM) @Affects(Effect.LAYOUT) @Identifiers @Nullable String renamedFrom)
    implements Model {}
