package tap.format;

/** What a writer reports to the run. */
public interface WriteContext {

  /** Keeps no counters. */
  WriteContext UNCOUNTED = (name, n) -> {};

  /** Adds to a counter in the run's summary. */
  void count(String name, long n);
}
