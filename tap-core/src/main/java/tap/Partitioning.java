package tap;

/** How a phase deals its groups to part files. Within a part, groups are in key order. */
public enum Partitioning {
  /** By a hash of the encoded key. The default with {@code groupBy}. */
  HASH,
  /**
   * By ranges of keys, sampled from the input, so that the parts taken in order are sorted. The
   * default with {@code sortBy} alone.
   */
  RANGE,
  /** All groups in one part, handled by one task. */
  SINGLE
}
