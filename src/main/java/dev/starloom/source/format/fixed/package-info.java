/** Splits fixed-width files into cells. Start at {@link FixedWidthFormat}. */
@NullMarked
package dev.starloom.source.format.fixed;

import org.jspecify.annotations.NullMarked;
