/**
 * What a run does to each model table, for a run that is then taken back. Start at {@link
 * dev.starloom.run.diff.RowRecorder}.
 */
@NullMarked
package dev.starloom.run.diff;

import org.jspecify.annotations.NullMarked;
