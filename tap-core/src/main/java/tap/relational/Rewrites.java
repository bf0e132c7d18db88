package tap.relational;

import tap.Phase;

/**
 * The optimizations that a relation and those made from it apply. None changes any row, which tests
 * check by switching each off.
 *
 * @param fuse whether steps may run inside their neighbours
 * @param combine whether aggregates shrink their input before the shuffle
 * @param smallLeft the most bytes at which a join indexes its left side; negative for never
 * @param smallRight the same for the right side
 */
record Rewrites(boolean fuse, boolean combine, long smallLeft, long smallRight) {
  /** A constant, so that the plan, and with it the order of rows, is the same on every machine. */
  static final long SMALL_BYTES = 96L << 20;

  static final Rewrites ALL = new Rewrites(true, true, SMALL_BYTES, SMALL_BYTES);

  /** A phase for one step. */
  Phase phase(String name) {
    Phase phase = new Phase().named(name);
    return fuse ? phase.fusable() : phase;
  }
}
