/** Who may use the server. */
@NullMarked
package dev.starloom.access;

import org.jspecify.annotations.NullMarked;
