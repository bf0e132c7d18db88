package tap.internal.task;

/**
 * What a combined value carries in one int: how many mapped records it stands for, up to a billion,
 * above one bit that says whether it is loose, that is, several values that were not yet combined.
 */
final class Weight {
  static final int ONE = 2;

  /** For the second and later values of a key, whose records the first has counted. */
  static final int FURTHER_VALUE = 1;

  private Weight() {}

  static int records(int weight) {
    return weight >>> 1;
  }

  static boolean isLoose(int weight) {
    return (weight & 1) != 0;
  }

  static int settled(int weight) {
    return weight & ~1;
  }

  /** The weight of an entry, which is 0 if it was empty, after more has been put in it. */
  static int plus(int entry, int more) {
    int sum = settled(entry) + more;
    return entry == 0 ? more : sum < 0 ? Integer.MAX_VALUE : sum | 1;
  }
}
