package dev.starloom.project.yaml;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * What an edit of a setting means for stored results. Every setting has it, except within one that
 * affects {@link Effect#NOTHING}.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Affects {
  Effect value();

  /** Whether the value is SQL, in which comments and spacing do not count. */
  boolean isSql() default false;

  /** Whether it states what the data shows anyway, so that to add it changes no accepted row. */
  boolean isInferred() default false;

  /** An edit needs no backfill if any of these holds. */
  Exemption[] unless() default {};

  /** A case in which an edit leaves the stored rows right. */
  enum Exemption {
    /** The source is a feed, whose ledger follows its files wherever they go. */
    IS_FEED,
    /** The setting has an entry for each column, and this one came or went with its column. */
    COLUMN_ADDED_OR_DROPPED,
    /** The fact's style was not {@code append}, so it has passed over no correction. */
    WAS_NOT_APPEND,
    /** The fact's window has not dropped any period yet. */
    NOTHING_EXPIRED,
    /** The setting is a number, and is smaller now. */
    LOWERED
  }
}
