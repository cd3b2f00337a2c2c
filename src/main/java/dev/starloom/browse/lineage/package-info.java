/**
 * Lineage as people ask for it: from a source's field, over the stored columns that {@code
 * load.lineage} traces, to cubes' measures and levels and reports' figures. Start at {@code
 * ProjectLineage}.
 */
@NullMarked
package dev.starloom.browse.lineage;

import org.jspecify.annotations.NullMarked;
