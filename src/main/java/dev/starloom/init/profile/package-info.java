/** What a table's names, its values and its file's first bytes tell of it. */
@NullMarked
package dev.starloom.init.profile;

import org.jspecify.annotations.NullMarked;
