/** Releases: building, deploying and rolling back. Backups of an embedded warehouse. */
@NullMarked
package dev.starloom.release;

import org.jspecify.annotations.NullMarked;
