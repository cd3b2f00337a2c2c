package dev.starloom.cube;

import org.jspecify.annotations.Nullable;

/**
 * One member of the measures, as a field list shows it. It has either a fact's measure or a
 * formula.
 */
public record MeasureEntry(
    String name,
    @Nullable String description,
    @Nullable String format,
    boolean isHidden,
    @Nullable Measure stored,
    @Nullable String formula) {}
