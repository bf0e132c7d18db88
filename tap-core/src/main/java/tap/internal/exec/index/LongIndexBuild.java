package tap.internal.exec.index;

import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.internal.exec.shuffle.MemoryBudget;

/** Builds a {@link LongIndex}. Every task that needs the index helps, a split at a time. */
public final class LongIndexBuild implements AutoCloseable {
  // Keeps every array within what an int can address.
  private static final long MOST_BYTES = 1L << 31;

  /** Reads one split of the side input. */
  public interface Filler {
    /** Returns false if the split does not suit the index, or {@link #reserve} refused. */
    boolean fill(int split, Segment segment);
  }

  private final MemoryBudget.Grant memory;
  private final int splits;
  private final List<Segment> segments = new ArrayList<>();
  private long reserved;
  private int unfinished;
  private boolean abandoned;
  private @Nullable LongIndex index;

  public LongIndexBuild(int splits, MemoryBudget.Grant memory) {
    this.splits = splits;
    this.memory = memory;
  }

  /** Returns the index once it is whole, or null if a task has given up on it. */
  public @Nullable LongIndex help(Filler filler) throws InterruptedIOException {
    while (true) {
      Segment segment = new Segment();
      int split = start(segment);
      if (split < 0) {
        return await();
      }
      boolean filled = false;
      try {
        filled = filler.fill(split, segment);
      } finally {
        finish(filled);
      }
    }
  }

  private synchronized int start(Segment segment) {
    if (abandoned || index != null || segments.size() == splits) {
      return -1;
    }
    unfinished++;
    segments.add(segment);
    return segments.size() - 1;
  }

  /** Takes more memory for a segment, if there is any. */
  public synchronized boolean reserve(long bytes) {
    reserved += bytes;
    return !abandoned && reserved < MOST_BYTES && memory.tryGrow(bytes);
  }

  private synchronized void finish(boolean filled) {
    unfinished--;
    if (!filled) {
      close();
    }
    notifyAll();
  }

  private synchronized @Nullable LongIndex await() throws InterruptedIOException {
    try {
      while (unfinished > 0) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
    if (index == null && !abandoned) {
      index = new LongIndex(segments);
      segments.clear();
    }
    return index;
  }

  @Override
  public synchronized void close() {
    abandoned = true;
    index = null;
    segments.clear();
    memory.release();
  }
}
