package tap.internal.build.resolve;

import java.io.Serializable;

/**
 * Why a phase runs, or does not.
 *
 * @param kind the class of cause, for programs
 * @param text the cause for people, such as {@code input logs/b.txt was deleted}
 */
public record Reason(Kind kind, String text) implements Serializable {

  /** The reason of a phase that is skipped. */
  public static final Reason UP_TO_DATE = new Reason(Kind.UP_TO_DATE, "up to date");

  /** The classes of cause. */
  public enum Kind {
    UP_TO_DATE,
    FORCED,
    NEVER_BUILT,
    OUTPUT_MISSING,
    OUTPUT_ALTERED,
    MANIFEST_DAMAGED,
    INPUT_CHANGED,
    CODE_CHANGED,
    /** A parameter, version, key, schema or format changed. */
    DECLARATION_CHANGED,
    /** The code reads the clock, the environment or something else that Tap cannot watch. */
    UNDECLARED_DEPENDENCY,
    /** A source or sink cannot say whether it changed. */
    UNVERSIONED,
    /** An earlier phase gave different rows, or on a dry run might. */
    UPSTREAM_CHANGED,
    /** The phase is up to date, but a later one needs an intermediate that is no longer stored. */
    NEEDED,
    /** Whether the phase is stale could not be decided, because it or an earlier one failed. */
    UNDECIDED
  }

  @Override
  public String toString() {
    return text;
  }
}
