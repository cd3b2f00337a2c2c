/** Reads tables, queries and procedures over JDBC, exactly and in one snapshot. */
@NullMarked
package dev.starloom.source.database;

import org.jspecify.annotations.NullMarked;
