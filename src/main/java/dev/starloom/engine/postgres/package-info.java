/** PostgreSQL as a warehouse. */
@NullMarked
package dev.starloom.engine.postgres;

import org.jspecify.annotations.NullMarked;
