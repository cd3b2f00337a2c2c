/** Runs on a clock, one at a time, and alerts. {@link Service} is the way in. */
@NullMarked
package dev.starloom.schedule;

import org.jspecify.annotations.NullMarked;
