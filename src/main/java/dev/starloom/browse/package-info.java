/**
 * What people look up about a warehouse: its model, its tables' rows and history, and its loads.
 */
@NullMarked
package dev.starloom.browse;

import org.jspecify.annotations.NullMarked;
