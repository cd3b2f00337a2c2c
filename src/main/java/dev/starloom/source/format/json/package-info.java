/** Splits JSON documents and JSON Lines into cells. Start at {@link JsonFormat}. */
@NullMarked
package dev.starloom.source.format.json;

import org.jspecify.annotations.NullMarked;
