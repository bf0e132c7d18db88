package tap.internal.exec.shuffle;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The memory that a process spends on records. Half is divided among the task slots, so that every
 * task can always make progress. The other half is a pool that anyone may borrow from while it
 * lasts; whoever is refused spills.
 */
public final class MemoryBudget {
  private static final long LEAST_SHARE = 1024;
  // What the JVM, Tap's classes and the readers' buffers need whatever the budget.
  private static final long HEAP_RESERVE = 16L << 20;

  // Half of this is the task's part of the budget, and half is for its reader, writer and record.
  private static final long HEAP_PER_TASK = 32L << 20;
  // The default collector gives an array of half a region or more whole regions of its own.
  private static final int SMALLEST_REGION = 1 << 20;

  private final long share;
  private final AtomicLong pool;

  /** A budget of {@code bytes}, cut to what the heap can bear; 0 asks for that much. */
  public MemoryBudget(long bytes, int slots) {
    long bearable =
        Math.max(HEAP_RESERVE / 4, (Runtime.getRuntime().maxMemory() - HEAP_RESERVE) / 2);
    long total = bytes <= 0 ? bearable : Math.min(bytes, bearable);
    share = Math.max(LEAST_SHARE, total / 2 / slots);
    pool = new AtomicLong(total / 2);
  }

  /** How many of the wanted tasks the heap can bear at once. */
  public static int bearableTasks(int wanted) {
    return (int) Math.min(wanted, Math.max(2, Runtime.getRuntime().maxMemory() / HEAP_PER_TASK));
  }

  /** The heap that an array of so many bytes may take. */
  static long footprint(int length) {
    return length < SMALLEST_REGION / 2 ? length : (long) length + SMALLEST_REGION;
  }

  /** An account that is sure of so many eighths of one task's share, and may borrow more. */
  public Grant grant(int eighths) {
    return new Grant(share * eighths / 8);
  }

  private boolean borrow(long bytes) {
    for (long left = pool.get(); left >= bytes; left = pool.get()) {
      if (pool.compareAndSet(left, left - bytes)) {
        return true;
      }
    }
    return false;
  }

  /** The memory of one data structure. Not thread-safe. */
  public final class Grant {
    private long guaranteed;
    private long borrowed;
    private long used;

    private Grant(long guaranteed) {
      this.guaranteed = guaranteed;
    }

    public long guaranteed() {
      return guaranteed;
    }

    /** Takes more memory if there is any. */
    public boolean tryGrow(long bytes) {
      long lacking = used + bytes - guaranteed - borrowed;
      if (lacking > 0) {
        if (!borrow(lacking)) {
          return false;
        }
        borrowed += lacking;
      }
      used += bytes;
      return true;
    }

    /** Takes memory regardless, as an empty structure must for one record of any size. */
    public void grow(long bytes) {
      if (!tryGrow(bytes)) {
        used += bytes;
      }
    }

    /** Gives memory back. */
    public void shrink(long bytes) {
      used -= bytes;
      long spare = Math.min(borrowed, guaranteed + borrowed - used);
      if (spare > 0) {
        borrowed -= spare;
        pool.addAndGet(spare);
      }
    }

    /** Gives all memory back. */
    public void release() {
      shrink(used);
    }

    /** Moves what is in use to the pool, so that it can outlive its task; false if it cannot. */
    public boolean outliveTask() {
      if (used > borrowed && !borrow(used - borrowed)) {
        return false;
      }
      borrowed = Math.max(borrowed, used);
      guaranteed = 0;
      return true;
    }
  }
}
