/** From a project and what the warehouse holds to an ordered, printable list of steps. */
@NullMarked
package dev.starloom.plan;

import org.jspecify.annotations.NullMarked;
