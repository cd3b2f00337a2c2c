/**
 * Runs a project's own tests, each in an empty warehouse in memory. Start at {@link
 * dev.starloom.projecttest.TestSuite}.
 */
@NullMarked
package dev.starloom.projecttest;

import org.jspecify.annotations.NullMarked;
