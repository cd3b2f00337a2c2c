package dev.starloom.release.clone;

import java.util.List;

/**
 * What a clone has copied.
 *
 * @param lastRun the last committed run that it holds
 * @param tables how many of the model's, with their stages and histories
 * @param rows in those
 * @param blanked the columns whose personal values it left out
 * @param slots the original's replication slots, which the copy does not use
 */
public record CloneReport(
    long lastRun, int tables, long rows, List<String> blanked, List<String> slots) {}
