package tap.internal.shuffle;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import tap.internal.codec.ByteSink;

/**
 * Encoded values by encoded key: built by one thread, then read by any. Its pages are on the heap
 * while the budget lasts and in a mapped file after that, so it works at any size.
 *
 * <p>An entry is a long (the next entry with its key, in a ring), two ints (the lengths of key and
 * value), the key and the value. An address is a page's number above 18 bits of offset. A slot is
 * 16 bits of hash above the address of its key's last entry plus one, or 0.
 */
public final class HashIndex implements Closeable {
  /** The address of no entry. */
  public static final long NONE = -1;

  private static final int SHIFT = 18;
  private static final int PAGE = 1 << SHIFT;
  private static final int SLOTS_SHIFT = SHIFT - 3;
  private static final int KEY_LENGTH = 8;
  private static final int VALUE_LENGTH = 12;
  private static final int HEADER = 16;
  // Lets readers take a whole word at the end of a page.
  private static final int SLACK = 8;
  private static final long ADDRESS = (1L << 48) - 1;
  private static final int MAX_MAPPING = 1 << 26;

  private final MemoryBudget.Grant memory;
  private final SpillFile file;
  private ByteBuffer mapped = ByteBuffer.allocate(0);
  private ByteBuffer[] pages = new ByteBuffer[8];
  private int pageCount;
  private ByteBuffer[] slots = new ByteBuffer[0];
  private long mask;
  private long size;

  public HashIndex(MemoryBudget.Grant memory, Path scratch) {
    this.memory = memory;
    file = new SpillFile(scratch);
  }

  /** Appends an entry, whose key and value lie side by side at the start of {@code bytes}. */
  public void add(byte[] bytes, int keyLength, int valueLength) throws IOException {
    int needed = HEADER + keyLength + valueLength + SLACK;
    if (pageCount == 0 || pages[pageCount - 1].remaining() < needed) {
      if (pageCount == pages.length) {
        pages = Arrays.copyOf(pages, pageCount * 2);
      }
      pages[pageCount] = allocate(Math.max(needed, 1024 << Math.min(pageCount, SHIFT - 10)));
      pageCount++;
    }
    pages[pageCount - 1]
        .putLong(NONE)
        .putInt(keyLength)
        .putInt(valueLength)
        .put(bytes, 0, keyLength + valueLength);
    size++;
  }

  private ByteBuffer allocate(int length) throws IOException {
    if (memory.tryGrow(length)) {
      return ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    }
    if (mapped.remaining() < length) {
      mapped = file.map((int) Math.max(length, Math.min(MAX_MAPPING, file.size())));
    }
    ByteBuffer page = mapped.slice(mapped.position(), length);
    mapped.position(mapped.position() + length);
    return page.order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Ends adding, and links the entries by key. */
  public void seal() throws IOException {
    long count = Long.highestOneBit(size + size / 2 + 1) * 2;
    mask = count - 1;
    slots = new ByteBuffer[(int) Math.max(1, count >>> SLOTS_SHIFT)];
    for (int i = 0; i < slots.length; i++) {
      slots[i] = allocate((int) Math.min(PAGE, count * 8));
    }
    ByteSink entry = new ByteSink(64);
    for (int number = 0; number < pageCount; number++) {
      for (int at = 0; at < pages[number].position(); at += HEADER + entry.size()) {
        long address = (long) number << SHIFT | at;
        copy(address, entry);
        link(address, entry.array(), keyLength(address));
      }
    }
  }

  private void link(long address, byte[] key, int length) {
    long hash = Bytes.hash(key, 0, length);
    long slot = search(key, 0, length, hash);
    long last = (slot(slot) & ADDRESS) - 1;
    page(address).putLong(offset(address), last == NONE ? address : next(last));
    if (last != NONE) {
      page(last).putLong(offset(last), address);
    }
    slots[(int) (slot >>> SLOTS_SHIFT)].putLong(
        offset(slot << 3), (hash & ~ADDRESS) | (address + 1));
  }

  /** The last entry with the key at the start of {@code key}, or {@link #NONE}. */
  public long last(byte[] key, int length) {
    return (slot(search(key, 0, length, Bytes.hash(key, 0, length))) & ADDRESS) - 1;
  }

  /**
   * The last entry of each key, where a key ends at the start of the next. The loads of one pass do
   * not depend on each other, so the processor overlaps their cache misses.
   */
  public long[] lastOfEach(byte[] keys, int[] starts) {
    int count = starts.length - 1;
    long[] hashes = new long[count];
    long[] found = new long[count];
    for (int i = 0; i < count; i++) {
      hashes[i] = Bytes.hash(keys, starts[i], starts[i + 1] - starts[i]);
    }
    for (int i = 0; i < count; i++) {
      found[i] = slot((hashes[i] >>> 12) & mask);
    }
    for (int i = 0; i < count; i++) {
      found[i] = (slot(candidate(hashes[i] >>> 12, hashes[i])) & ADDRESS) - 1;
    }
    for (int i = 0; i < count; i++) {
      if (found[i] != NONE) {
        // Loads both ends of the header, as the entry may lie across two cache lines.
        found[i] = next(found[i]) + page(found[i]).getLong(offset(found[i]) + HEADER);
      }
    }
    for (int i = 0; i < count; i++) {
      long slot = search(keys, starts[i], starts[i + 1] - starts[i], hashes[i]);
      found[i] = (slot(slot) & ADDRESS) - 1;
    }
    return found;
  }

  /** The number of entries. */
  public long size() {
    return size;
  }

  /** The entry after one, in the order added. The last entry of a key is followed by its first. */
  public long next(long address) {
    return page(address).getLong(offset(address));
  }

  public int keyLength(long address) {
    return page(address).getInt(offset(address) + KEY_LENGTH);
  }

  /** Fills a sink with an entry's key and value. */
  public void copy(long address, ByteSink out) {
    ByteBuffer page = page(address);
    int at = offset(address);
    int length = page.getInt(at + KEY_LENGTH) + page.getInt(at + VALUE_LENGTH);
    out.clear();
    out.ensure(length);
    page.get(at + HEADER, out.array(), 0, length);
    out.truncate(length);
  }

  /** The slot that holds the key, or the empty one where it belongs. */
  private long search(byte[] key, int from, int length, long hash) {
    for (long i = candidate(hash >>> 12, hash); ; i = candidate(i + 1, hash)) {
      long found = slot(i);
      if (found == 0 || holds((found & ADDRESS) - 1, key, from, length)) {
        return i;
      }
    }
  }

  /** The first slot from {@code start} on that is empty or has the hash's upper bits. */
  private long candidate(long start, long hash) {
    for (long i = start & mask; ; i = (i + 1) & mask) {
      long found = slot(i);
      if (found == 0 || (found ^ hash) >>> 48 == 0) {
        return i;
      }
    }
  }

  private boolean holds(long address, byte[] key, int from, int length) {
    ByteBuffer page = page(address);
    int at = offset(address);
    if (page.getInt(at + KEY_LENGTH) != length) {
      return false;
    }
    for (int done = 0; done < length; done += 8) {
      int count = Math.min(8, length - done);
      long stored = page.getLong(at + HEADER + done) & (-1L >>> (64 - 8 * count));
      if (stored != Bytes.word(key, from + done, count)) {
        return false;
      }
    }
    return true;
  }

  private long slot(long index) {
    return slots[(int) (index >>> SLOTS_SHIFT)].getLong(offset(index << 3));
  }

  private ByteBuffer page(long address) {
    return pages[(int) (address >>> SHIFT)];
  }

  private static int offset(long address) {
    return (int) address & (PAGE - 1);
  }

  @Override
  public void close() throws IOException {
    memory.release();
    file.close();
  }
}
