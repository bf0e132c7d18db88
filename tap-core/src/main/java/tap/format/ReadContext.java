package tap.format;

import java.io.IOException;

/** What a reader reports to the run, and what the run needs of it. */
public interface ReadContext {

  /** Keeps no counters and stops at the first bad record. */
  ReadContext STRICT =
      new ReadContext() {
        @Override
        public void count(String name, long n) {}

        @Override
        public void reject(FormatException problem, String rawText) throws FormatException {
          throw problem;
        }
      };

  /** The fields and records that the reader may leave out. */
  default Pushdown pushdown() {
    return Pushdown.NONE;
  }

  /** Adds to a counter in the run's summary. */
  void count(String name, long n);

  /** Tells the progress display that about so many more of the split's bytes have been read. */
  default void consumed(long bytes) {}

  /**
   * Reports a bad record that the reader can step over. If this returns, the record was kept in the
   * user's pipe for rejects, and reading goes on.
   *
   * @throws IOException {@code problem} itself without such a pipe; also when the pipe is full
   */
  void reject(FormatException problem, String rawText) throws IOException;
}
