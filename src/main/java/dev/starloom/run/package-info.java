/** The operations on a warehouse: run a plan, check, and read the log. */
@NullMarked
package dev.starloom.run;

import org.jspecify.annotations.NullMarked;
