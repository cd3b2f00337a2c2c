package dev.starloom.load;

import dev.starloom.engine.Relation;
import java.util.List;
import java.util.function.UnaryOperator;

/** Stops a load before it takes rows for deleted on too little evidence. */
interface DeleteGuard {
  /** For rows that follow a table which has been judged already. */
  DeleteGuard NONE = (flow, gone, stored) -> {};

  /** Fails if deleting {@code gone} from {@code stored} needs the user's word. */
  void check(Flow flow, Relation gone, Relation stored);

  /** This guard, for a table that stores the rows under another key. */
  default DeleteGuard rekeyed(UnaryOperator<Relation> withKey, List<String> key) {
    return this;
  }

  /** This guard, for a table that holds only some of the source's rows. */
  default DeleteGuard forPartOfSource() {
    return this;
  }

  /** As {@link #check}, for rows without a key, where a corrected row is one gone and one added. */
  default void checkKeyless(Flow flow, long gone, long added, Relation stored) {}

  /** As {@link #check}, where no stored row can be compared, but only how many there are. */
  default void checkSize(Flow flow, long stored) {}

  /**
   * Whether keyless rows that are missing must stay, since they may be this read's rejects.
   *
   * @param held how many stayed for that reason last time
   * @throws Failure if that cannot be told
   */
  default boolean mayBeRejects(Flow flow, long gone, long added, long held) {
    return false;
  }
}
