/** A project's description as immutable records, read from YAML and validated. */
@NullMarked
package dev.starloom.project;

import org.jspecify.annotations.NullMarked;
