/** The example projects, and made-up data for them. */
@NullMarked
package dev.starloom.demo;

import org.jspecify.annotations.NullMarked;
