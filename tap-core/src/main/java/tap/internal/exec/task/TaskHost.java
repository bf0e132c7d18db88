package tap.internal.exec.task;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import tap.internal.exec.Job;
import tap.internal.exec.index.LongIndexBuild;
import tap.internal.exec.shuffle.HashIndex;
import tap.internal.exec.shuffle.MemoryBudget;
import tap.internal.plan.Frozen;

/**
 * What the tasks of one job share in one process: memory, scratch space and indexed side inputs.
 */
public final class TaskHost implements Closeable {
  interface IndexFiller {
    void fill(HashIndex index) throws IOException;
  }

  /** The emptied slots of combining tables whose tasks have ended. */
  final Queue<long[]> spareSlots = new ConcurrentLinkedQueue<>();

  private final MemoryBudget budget;
  private final Path scratch;
  private final Map<List<Object>, HashIndex> indexes = new HashMap<>();
  private final Map<List<Object>, LongIndexBuild> longIndexes = new ConcurrentHashMap<>();
  private volatile boolean cancelled;

  public TaskHost(MemoryBudget budget, Path scratch) {
    this.budget = budget;
    this.scratch = scratch;
  }

  public MemoryBudget budget() {
    return budget;
  }

  public Path scratch() {
    return scratch;
  }

  /** Makes every task throw at its next record. */
  public void cancel() {
    cancelled = true;
  }

  public boolean isCancelled() {
    return cancelled;
  }

  /** The index of a side input by a key. The first task to ask fills it, and the others wait. */
  synchronized HashIndex index(Job.Side side, Frozen<?> key, IndexFiller filler)
      throws IOException {
    List<Object> name = List.of(side.pipes(), key);
    HashIndex index = indexes.get(name);
    if (index == null) {
      index = new HashIndex(budget.grant(0), scratch);
      try {
        filler.fill(index);
        index.seal();
        indexes.put(name, index);
      } finally {
        if (!indexes.containsKey(name)) {
          index.close();
        }
      }
    }
    return index;
  }

  /** The build, which tasks share, of a side input's index by a primitive key. */
  LongIndexBuild longIndex(Job.Side side, Frozen<?> key) {
    return longIndexes.computeIfAbsent(
        List.of(side.pipes(), key),
        name -> new LongIndexBuild(side.splits().size(), budget.grant(0)));
  }

  @Override
  public synchronized void close() throws IOException {
    longIndexes.values().forEach(LongIndexBuild::close);
    longIndexes.clear();
    for (HashIndex index : indexes.values()) {
      index.close();
    }
    indexes.clear();
  }
}
