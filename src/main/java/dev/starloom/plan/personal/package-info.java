/**
 * Which stored values are personal, and which keys are erased.
 *
 * <p>To leave personal values out of a copy of a warehouse, ask {@link
 * dev.starloom.plan.personal.PersonalColumns#of}. It lists the sources' {@code personal} columns
 * and all that is made from them, in every stored table, and the columns of Starloom's own tables
 * that may quote one.
 */
@NullMarked
package dev.starloom.plan.personal;

import org.jspecify.annotations.NullMarked;
