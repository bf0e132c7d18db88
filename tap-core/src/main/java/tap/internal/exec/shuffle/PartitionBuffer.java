package tap.internal.exec.shuffle;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The output of a run of map tasks: unsorted frames, in a list of pages for each partition. When
 * memory runs out, all pages go to one file, partition by partition. Sorting is left to the
 * reducer, which usually holds its whole partition and so needs no merge.
 */
public final class PartitionBuffer implements RecordSink, Closeable {
  private static final byte[] NO_PAGE = new byte[0];
  private static final int READ_BUFFER = 1 << 17;
  // A record beyond this and beyond the buffer's own memory goes straight to the file.
  private static final int LARGE_RECORD = 1 << 20;

  private static final class Page {
    final byte[] bytes;
    final int length;

    Page(byte[] bytes, int length) {
      this.bytes = bytes;
      this.length = length;
    }
  }

  private final MemoryBudget.Grant memory;
  private final SpillFile file;
  private final int pageSize;
  private final byte[][] open;
  private final int[] filled;
  private final List<List<Page>> full = new ArrayList<>();
  private final Deque<byte[]> spare = new ArrayDeque<>();
  // For each spill, where each partition starts in the file, and where the last one ends.
  private final List<long[]> spills = new ArrayList<>();

  public PartitionBuffer(int partitions, MemoryBudget.Grant memory, Path scratch) {
    this.memory = memory;
    file = new SpillFile(scratch);
    pageSize = (int) Math.max(64, Math.min(1 << 16, memory.guaranteed() / 2 / partitions));
    open = new byte[partitions][];
    Arrays.fill(open, NO_PAGE);
    filled = new int[partitions];
    for (int i = 0; i < partitions; i++) {
      full.add(new ArrayList<>());
    }
  }

  @Override
  public void add(
      int partition, byte[] bytes, int from, int groupLength, int sortLength, int valueLength)
      throws IOException {
    int size = RecordCursor.frameSize(groupLength, sortLength, valueLength);
    if (open[partition].length - filled[partition] < size) {
      if (size > Math.max(memory.guaranteed(), LARGE_RECORD)) {
        spillWith(partition, bytes, from, groupLength, sortLength, valueLength);
        return;
      }
      turnPage(partition, size);
    }
    filled[partition] =
        RecordCursor.frame(
            open[partition], filled[partition], bytes, from, groupLength, sortLength, valueLength);
  }

  private void turnPage(int partition, int needed) throws IOException {
    closePage(partition);
    int size = Math.max(pageSize, needed);
    byte[] page = reuse(size);
    if (page == null && !memory.tryGrow(MemoryBudget.footprint(size))) {
      spill();
      page = reuse(size);
      if (page == null) {
        spare.clear();
        memory.release();
        memory.grow(MemoryBudget.footprint(size));
      }
    }
    open[partition] = page == null ? new byte[size] : page;
  }

  private byte @Nullable [] reuse(int size) {
    return size == pageSize ? spare.poll() : null;
  }

  private void closePage(int partition) {
    if (filled[partition] > 0) {
      full.get(partition).add(new Page(open[partition], filled[partition]));
      open[partition] = NO_PAGE;
      filled[partition] = 0;
    }
  }

  private void spill() throws IOException {
    long[] starts = new long[open.length + 1];
    for (int partition = 0; partition < open.length; partition++) {
      starts[partition] = file.size();
      closePage(partition);
      for (Page page : full.get(partition)) {
        file.append(page.bytes, 0, page.length);
        if (page.bytes.length == pageSize) {
          spare.push(page.bytes);
        } else {
          memory.shrink(MemoryBudget.footprint(page.bytes.length));
        }
      }
      full.get(partition).clear();
    }
    starts[open.length] = file.size();
    spills.add(starts);
  }

  private void spillWith(
      int partition, byte[] bytes, int from, int groupLength, int sortLength, int valueLength)
      throws IOException {
    spill();
    long[] starts = new long[open.length + 1];
    Arrays.fill(starts, 0, partition + 1, file.size());
    file.appendFrame(bytes, from, groupLength, sortLength, valueLength);
    Arrays.fill(starts, partition + 1, starts.length, file.size());
    spills.add(starts);
  }

  /** Ends writing. The pages stay in memory if all of them fitted and the pool can hold them. */
  public void finish() throws IOException {
    for (int partition = 0; partition < open.length; partition++) {
      closePage(partition);
    }
    if (!spills.isEmpty() || !memory.outliveTask()) {
      spill();
      spare.clear();
      memory.release();
    }
  }

  /** Moves one partition's records to a sorter, in the order added. Threads may take one each. */
  public void drain(int partition, Sorter sorter) throws IOException {
    for (long[] starts : spills) {
      if (starts[partition + 1] > starts[partition]) {
        sorter.addAll(new FrameReader(file, starts[partition], starts[partition + 1], READ_BUFFER));
      }
    }
    long freed = 0;
    for (Page page : full.set(partition, List.of())) {
      sorter.take(page.bytes, page.length);
      freed += MemoryBudget.footprint(page.bytes.length);
    }
    synchronized (memory) {
      memory.shrink(freed);
    }
  }

  @Override
  public void close() throws IOException {
    memory.release();
    file.close();
  }
}
