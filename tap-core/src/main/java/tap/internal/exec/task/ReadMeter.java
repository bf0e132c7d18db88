package tap.internal.exec.task;

import java.util.function.LongConsumer;

/**
 * Turns what a split's reader says that it has read into steps that add up to the split's size. A
 * buffer counts as done when the reader asks for the next.
 */
final class ReadMeter implements LongConsumer {
  private final LongConsumer done;
  private long left;
  private long buffered;

  ReadMeter(long size, LongConsumer done) {
    this.done = done;
    left = size;
  }

  @Override
  public void accept(long bytes) {
    pass(Math.min(buffered, left));
    buffered = bytes;
  }

  /** Counts the rest of the split as done. */
  void finish() {
    pass(left);
  }

  private void pass(long bytes) {
    if (bytes > 0) {
      left -= bytes;
      done.accept(bytes);
    }
  }
}
