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
 * value), the key and the value. Its address is its page's number above 18 bits of offset.
 *
 * <p>A slot has 32 bytes. The first long is 16 bits of hash above the address of its key's last
 * entry plus one, or 0. If that is the key's only entry and short, the rest is a copy of it, which
 * saves a cache miss: a byte each for the key's length plus one and the value's, then key and
 * value. The address of such a copy is {@link #IN_SLOT} above the slot's number.
 */
public final class HashIndex implements Closeable {
  /** The address of no entry. */
  public static final long NONE = -1;

  private static final int SHIFT = 18;
  private static final int PAGE = 1 << SHIFT;
  private static final int SLOT_SHIFT = 5;
  private static final int SLOTS_SHIFT = SHIFT - SLOT_SHIFT;
  private static final int COPY_LENGTHS = 8;
  private static final int COPY = 10;
  private static final int COPY_BYTES = 22;
  private static final long IN_SLOT = 1L << 62;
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
  private long slotCount;
  private long size;
  private long copies;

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
    slotCount = size + size * 2 / 3 + 1;
    slots = new ByteBuffer[(int) (slotCount >>> SLOTS_SHIFT) + 1];
    for (int i = 0; i < slots.length; i++) {
      slots[i] = allocate((int) Math.min(PAGE, slotCount << SLOT_SHIFT) + SLACK);
    }
    ByteSink entry = new ByteSink(64);
    for (int number = 0; number < pageCount; number++) {
      for (int at = 0; at < pages[number].position(); at += HEADER + entry.size()) {
        long address = (long) number << SHIFT | at;
        copy(address, entry);
        link(address, entry, keyLength(address));
      }
    }
  }

  private void link(long address, ByteSink entry, int keyLength) {
    long hash = Bytes.hash(entry.array(), 0, keyLength);
    long slot = search(entry.array(), 0, keyLength, hash);
    long last = (head(slot) & ADDRESS) - 1;
    page(address).putLong(offset(address), last == NONE ? address : next(last));
    if (last != NONE) {
      page(last).putLong(offset(last), address);
    }
    ByteBuffer page = slotPage(slot);
    int at = slotOffset(slot);
    boolean copied = last == NONE && entry.size() <= COPY_BYTES;
    page.putLong(at, (hash & ~ADDRESS) | (address + 1));
    page.put(at + COPY_LENGTHS, (byte) (copied ? keyLength + 1 : 0));
    if (copied) {
      copies++;
      page.put(at + COPY_LENGTHS + 1, (byte) (entry.size() - keyLength));
      page.put(at + COPY, entry.array(), 0, entry.size());
    }
  }

  /** The last entry with the key at the start of {@code key}, or {@link #NONE}. */
  public long last(byte[] key, int length) {
    return entryOf(search(key, 0, length, Bytes.hash(key, 0, length)));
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
    // The next two passes only load: each key's first slots, then entries that have no copy.
    for (int i = 0; i < count; i++) {
      long slot = home(hashes[i]);
      found[i] = head(slot) + head(Math.min(slot + 1, slotCount - 1));
    }
    for (int i = 0; i < count && copies < size; i++) {
      long entry = entryOf(candidate(home(hashes[i]), hashes[i]));
      found[i] = entry == NONE ? NONE : next(entry);
    }
    for (int i = 0; i < count; i++) {
      found[i] = entryOf(search(keys, starts[i], starts[i + 1] - starts[i], hashes[i]));
    }
    return found;
  }

  /** The number of entries. */
  public long size() {
    return size;
  }

  /** The entry after one, in the order added. The last entry of a key is followed by its first. */
  public long next(long address) {
    return address >= IN_SLOT ? address : page(address).getLong(offset(address));
  }

  public int keyLength(long address) {
    return address >= IN_SLOT
        ? slotPage(address).get(slotOffset(address) + COPY_LENGTHS) - 1
        : page(address).getInt(offset(address) + KEY_LENGTH);
  }

  /** Fills a sink with an entry's key and value. */
  public void copy(long address, ByteSink out) {
    out.clear();
    if (address >= IN_SLOT) {
      ByteBuffer page = slotPage(address);
      int at = slotOffset(address);
      out.ensure(COPY_BYTES + SLACK);
      for (int done = 0; done < COPY_BYTES; done += 8) {
        Bytes.putLong(out.array(), done, page.getLong(at + COPY + done));
      }
      out.truncate(keyLength(address) + page.get(at + COPY_LENGTHS + 1));
    } else {
      int length = keyLength(address) + page(address).getInt(offset(address) + VALUE_LENGTH);
      out.ensure(length);
      page(address).get(offset(address) + HEADER, out.array(), 0, length);
      out.truncate(length);
    }
  }

  /** The slot that holds the key, or the empty one where it belongs. */
  private long search(byte[] key, int from, int length, long hash) {
    for (long i = home(hash); ; i = i + 1 == slotCount ? 0 : i + 1) {
      ByteBuffer page = slotPage(i);
      int at = slotOffset(i);
      long head = page.getLong(at);
      if (head == 0) {
        return i;
      }
      if ((head ^ hash) >>> 48 == 0) {
        int copied = page.get(at + COPY_LENGTHS);
        long entry = (head & ADDRESS) - 1;
        if (copied != 0
            ? copied == length + 1 && holds(page, at + COPY, key, from, length)
            : keyLength(entry) == length
                && holds(page(entry), offset(entry) + HEADER, key, from, length)) {
          return i;
        }
      }
    }
  }

  private long home(long hash) {
    return Math.multiplyHigh((hash << 16) >>> 1, 2 * slotCount);
  }

  /** The first slot from {@code start} on that is empty or has the hash's upper bits. */
  private long candidate(long start, long hash) {
    for (long i = start; ; i++) {
      i = i == slotCount ? 0 : i;
      long found = head(i);
      if (found == 0 || (found ^ hash) >>> 48 == 0) {
        return i;
      }
    }
  }

  private static boolean holds(ByteBuffer page, int at, byte[] key, int from, int length) {
    for (int done = 0; done < length; done += 8) {
      int count = Math.min(8, length - done);
      long stored = page.getLong(at + done) & (-1L >>> (64 - 8 * count));
      if (stored != Bytes.word(key, from + done, count)) {
        return false;
      }
    }
    return true;
  }

  private long entryOf(long slot) {
    boolean copied = slotPage(slot).get(slotOffset(slot) + COPY_LENGTHS) != 0;
    return copied ? IN_SLOT | slot : (head(slot) & ADDRESS) - 1;
  }

  private long head(long slot) {
    return slotPage(slot).getLong(slotOffset(slot));
  }

  // These two also take the address of a copy, whose mark falls off.
  private ByteBuffer slotPage(long slot) {
    return slots[(int) (slot >>> SLOTS_SHIFT)];
  }

  private static int slotOffset(long slot) {
    return offset(slot << SLOT_SHIFT);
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
