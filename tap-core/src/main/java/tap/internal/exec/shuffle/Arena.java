package tap.internal.exec.shuffle;

import java.util.Arrays;

/**
 * Bytes allocated from pages and known by an int address: the page's number, then the offset. An
 * allocation larger than a page gets a page of its own.
 */
final class Arena {
  static final int FULL = -1;
  // Lets readers take a whole word at the end of a page.
  private static final int SLACK = 8;

  private final MemoryBudget.Grant memory;
  private final int shift;
  private final int pageSize;
  private byte[][] pages = new byte[8][];
  private int count;
  private int filled;

  @SuppressWarnings("unused") // Written so that the loads in prefetch() are not optimized away.
  private int touched;

  Arena(MemoryBudget.Grant memory) {
    this.memory = memory;
    // At most 256 KB, which no collector treats as a huge object.
    long size = Math.max(256, Math.min(1 << 18, memory.guaranteed() / 8));
    pageSize = Integer.highestOneBit((int) size);
    shift = Integer.numberOfTrailingZeros(pageSize);
    filled = pageSize;
  }

  /** The address of so many new bytes, or {@link #FULL}. An empty arena is never full. */
  int allocate(int size) {
    if (size > pageSize - filled && !addPage(size)) {
      return FULL;
    }
    int address = (count - 1) << shift | filled;
    filled += size;
    return address;
  }

  /** Takes over a filled array as a page and gives its address, or {@link #FULL} if it does not. */
  int adopt(byte[] page) {
    if (page.length > pageSize || page.length < pageSize / 4 || !reserve(page.length)) {
      return FULL;
    }
    pages[count] = page;
    filled = pageSize;
    return count++ << shift;
  }

  private boolean addPage(int needed) {
    int size = Math.max(pageSize, needed) + SLACK;
    if (!reserve(size)) {
      return false;
    }
    pages[count++] = new byte[size];
    filled = 0;
    return true;
  }

  private boolean reserve(int size) {
    if (count == 0) {
      memory.grow(MemoryBudget.footprint(size));
    } else if (count == Integer.MAX_VALUE >> shift
        || !memory.tryGrow(MemoryBudget.footprint(size))) {
      return false;
    }
    if (count == pages.length) {
      pages = Arrays.copyOf(pages, count * 2);
    }
    return true;
  }

  byte[] page(int address) {
    return pages[address >>> shift];
  }

  int offset(int address) {
    return address & (pageSize - 1);
  }

  /** Loads some allocations into the cache. The loads are independent, so their misses overlap. */
  void prefetch(int[] addresses, int from, int to) {
    int sum = 0;
    for (int i = from; i < to; i++) {
      sum += page(addresses[i])[offset(addresses[i])];
    }
    touched = sum;
  }

  void clear() {
    for (int i = 0; i < count; i++) {
      memory.shrink(MemoryBudget.footprint(pages[i].length));
    }
    pages = new byte[8][];
    count = 0;
    filled = pageSize;
  }
}
