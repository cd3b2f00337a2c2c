package dev.starloom.project;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A weighted many-to-many link from one dimension's members to another's. */
public record Bridge(
    @EntryName String name,
    @Doc(Docs.DESCRIPTION) @Nullable String description,
    @Doc(Docs.FROM) @Identifiers String from,
    @Doc(Docs.LOOKUPS) @Identifiers Map<String, Lookup> lookups,
    @Doc(Docs.DERIVE) @Identifiers Map<String, String> derive,
    @Doc(Docs.WHERE) @Nullable String where,
    @Doc("The two dimensions, by role; each makes `<role>_sk`.") @Identifiers @Required
        Map<String, Reference> references,
    @Doc("The role that facts join on. Its weights add up to 1.") @Identifiers String group,
    @Doc("The column with each member's share; default equal shares.") @Identifiers
        @Nullable String weight,
    @Doc(Docs.CHECKS) Map<String, String> checks,
    @Doc(Docs.RENAMED) @Identifiers Map<String, String> renamed,
    @Doc(Docs.RENAMED_FROM) @Identifiers @Nullable String renamedFrom)
    implements Model {}
