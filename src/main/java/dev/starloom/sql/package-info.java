/** Users' SQL, parsed once: its tables, columns, parameters and text without comments. */
@NullMarked
package dev.starloom.sql;

import org.jspecify.annotations.NullMarked;
