package dev.starloom.project;

/** Counts in messages. */
public final class Words {
  private Words() {}

  /** A number with a noun whose plural adds an s. */
  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
