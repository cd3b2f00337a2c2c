package dev.starloom.project.spec;

import dev.starloom.project.yaml.Doc;
import org.jspecify.annotations.Nullable;

/** Settings for every entry of a kind that does not state them, in whichever file it is. */
public record Defaults(
    @Doc("For every source.") @Nullable Source sources,
    @Doc("For sources with a `file`. These come before `sources`.") @Nullable Source files,
    @Doc("For sources without a `file` or an `api`. These come before `sources`.")
        @Nullable Source databases,
    @Doc("For dimensions with `from`.") @Nullable Dimension dimensions,
    @Doc("For every fact.") @Nullable Fact facts) {}
