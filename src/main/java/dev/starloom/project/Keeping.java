package dev.starloom.project;

import org.jspecify.annotations.Nullable;

/** How long Starloom's own records are kept. */
public record Keeping(
    @Doc("For runs, their steps and alerts, such as `400d`; default for ever.") @Nullable Span logs,
    @Doc("For rejected rows; default as long as their run.") @Nullable Span rejects) {}
