/**
 * Finds changed keys in a database's log, with Debezium. Their rows are then read from the table.
 */
@NullMarked
package dev.starloom.source.log;

import org.jspecify.annotations.NullMarked;
