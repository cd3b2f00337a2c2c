/**
 * What an erasure needs beside the tables: the keys that a user gives, the copy of them that
 * outlives a restore, and the removal of values from reads, rejects and the log. {@code
 * run.execute.ErasureRun} puts it together.
 */
@NullMarked
package dev.starloom.run.erase;

import org.jspecify.annotations.NullMarked;
