package dev.starloom.load;

/** What a merge did. {@code changes} are exact only for a watched table. */
record Merged(long inserted, long updated, long deleted, Changes changes) {
  static final Merged NOTHING = new Merged(0, 0, 0, Changes.NONE);

  static Merged firstRows(long inserted) {
    return inserted == 0 ? NOTHING : new Merged(inserted, 0, 0, Changes.EVERYTHING);
  }

  /** Counts it as the step's work and hands it on. */
  void report(Flow flow, String name) {
    flow.tally(name).addWritten(inserted, updated, deleted);
    flow.handOn(name, changes);
  }
}
