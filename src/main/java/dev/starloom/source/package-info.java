/** Readers that turn files and databases into typed batches and rejects. */
@NullMarked
package dev.starloom.source;

import org.jspecify.annotations.NullMarked;
