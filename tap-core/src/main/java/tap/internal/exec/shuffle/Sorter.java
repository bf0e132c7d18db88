package tap.internal.exec.shuffle;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Sorts any number of records by key, keeping ties in the order added. What outgrows memory is
 * written as sorted runs, which are merged a bounded number at a time.
 */
public final class Sorter implements Closeable {
  // A prefix and an address, and as much again while they are sorted.
  private static final int INDEX_BYTES = 24;
  private static final int MAX_FAN_IN = 128;
  private static final int RUN_BUFFER = 1 << 16;

  private static final int PREFETCHED = 128;

  private record Run(long start, long end) {}

  private final MemoryBudget.Grant memory;
  private final Path scratch;
  private final Arena arena;
  private SpillFile file;
  private List<Run> runs = new ArrayList<>();
  private long[] prefixes = new long[0];
  private int[] addresses = new int[0];
  private int count;
  private int largestFrame;
  private PrefixSort sort;

  public Sorter(MemoryBudget.Grant memory, Path scratch) {
    this.memory = memory;
    this.scratch = scratch;
    arena = new Arena(memory);
    sort = new PrefixSort(arena);
    file = new SpillFile(scratch);
  }

  /** Copies all the remaining records of a cursor. */
  public void addAll(RecordCursor records) throws IOException {
    while (records.next()) {
      add(
          records.bytes,
          records.from,
          records.groupLength,
          records.sortLength,
          records.valueLength);
    }
  }

  /**
   * Adds the frames at the start of an array, which the caller gives up, without a copy if it can.
   */
  void take(byte[] page, int length) throws IOException {
    RecordCursor records = FramePage.cursor(page, length);
    int start = length > page.length / 2 ? arena.adopt(page) : Arena.FULL;
    while (start != Arena.FULL && (count < addresses.length || growIndex())) {
      int address = start + records.end();
      if (!records.next()) {
        return;
      }
      prefixes[count] = Bytes.prefix(page, records.from, records.keyLength());
      addresses[count++] = address;
    }
    addAll(records);
  }

  /** Copies a record, laid out as for a {@link RecordSink}. */
  public void add(byte[] bytes, int from, int groupLength, int sortLength, int valueLength)
      throws IOException {
    if (count == addresses.length && !growIndex()) {
      spill();
    }
    int size = RecordCursor.frameSize(groupLength, sortLength, valueLength);
    largestFrame = Math.max(largestFrame, size);
    int address = arena.allocate(size);
    if (address == Arena.FULL) {
      spill();
      address = arena.allocate(size);
    }
    RecordCursor.frame(
        arena.page(address),
        arena.offset(address),
        bytes,
        from,
        groupLength,
        sortLength,
        valueLength);
    prefixes[count] = Bytes.prefix(bytes, from, groupLength + sortLength);
    addresses[count++] = address;
  }

  private boolean growIndex() {
    int more = Math.max(8, count < 1 << 18 ? count : count / 2);
    if (count == 0) {
      memory.grow((long) more * INDEX_BYTES);
    } else if (!memory.tryGrow((long) more * INDEX_BYTES)) {
      return false;
    }
    prefixes = Arrays.copyOf(prefixes, count + more);
    addresses = Arrays.copyOf(addresses, count + more);
    return true;
  }

  /** Ends adding, and gives the records in order. */
  public RecordCursor sorted() throws IOException {
    if (runs.isEmpty()) {
      return sortMemory();
    }
    spill();
    prefixes = new long[0];
    addresses = new int[0];
    sort = new PrefixSort(arena);
    memory.release();
    // Each run that is being merged holds a buffer, which grows to its largest record.
    long perRun = MemoryBudget.footprint(Math.max(RUN_BUFFER, largestFrame));
    int fewest = largestFrame > RUN_BUFFER ? 2 : 4;
    int fanIn = (int) Math.max(fewest, Math.min(MAX_FAN_IN, memory.guaranteed() / perRun));
    while (runs.size() > fanIn) {
      List<Run> shorter = runs;
      try (SpillFile source = file) {
        file = new SpillFile(scratch);
        runs = new ArrayList<>();
        for (int i = 0; i < shorter.size(); i += fanIn) {
          write(merge(source, shorter.subList(i, Math.min(shorter.size(), i + fanIn))));
        }
      }
    }
    return merge(file, runs);
  }

  private RecordCursor sortMemory() {
    sort.start(prefixes, addresses, count);
    return new RecordCursor() {
      private int next;

      @Override
      public boolean next() {
        if (next == count) {
          return false;
        }
        if (next % PREFETCHED == 0) {
          sort.settle(next + PREFETCHED);
          arena.prefetch(addresses, next, Math.min(count, next + PREFETCHED));
        }
        int address = addresses[next++];
        parse(arena.page(address), arena.offset(address));
        return true;
      }
    };
  }

  private void spill() throws IOException {
    write(sortMemory());
    arena.clear();
    count = 0;
  }

  private void write(RecordCursor records) throws IOException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException();
    }
    long start = file.size();
    byte[] buffer = new byte[(int) Math.min(RUN_BUFFER, memory.guaranteed())];
    int filled = 0;
    while (records.next()) {
      int size =
          RecordCursor.frameSize(records.groupLength, records.sortLength, records.valueLength);
      if (size > buffer.length - filled) {
        file.append(buffer, 0, filled);
        filled = 0;
      }
      if (size > buffer.length) {
        file.appendFrame(
            records.bytes,
            records.from,
            records.groupLength,
            records.sortLength,
            records.valueLength);
        continue;
      }
      filled =
          RecordCursor.frame(
              buffer,
              filled,
              records.bytes,
              records.from,
              records.groupLength,
              records.sortLength,
              records.valueLength);
    }
    file.append(buffer, 0, filled);
    runs.add(new Run(start, file.size()));
  }

  private static RecordCursor merge(SpillFile source, List<Run> runs) throws IOException {
    List<RecordCursor> cursors = new ArrayList<>();
    for (Run run : runs) {
      cursors.add(new FrameReader(source, run.start(), run.end(), RUN_BUFFER));
    }
    return new Merge(cursors);
  }

  /** Forgets the records, to sort others with the same index. */
  public void clear() throws IOException {
    arena.clear();
    count = 0;
    largestFrame = 0;
    runs = new ArrayList<>();
    file.close();
    file = new SpillFile(scratch);
  }

  @Override
  public void close() throws IOException {
    memory.release();
    file.close();
  }
}
