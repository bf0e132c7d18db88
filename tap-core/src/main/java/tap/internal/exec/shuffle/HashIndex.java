package tap.internal.exec.shuffle;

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
 * <p>A slot is two longs, of which the second is 0 if it is empty. They are the key's hash, and the
 * address of its last entry plus one. But a key's only entry is copied into the slot if it is
 * short, which saves a cache miss: 15 bytes for key and value, and above them four bits each for
 * the value's length and for the key's plus one. Where many entries need it, slots are wide: two
 * more longs hold the rest of the copy. A copy's address is {@link #IN_SLOT} above its slot's
 * number.
 *
 * <p>16 bytes must be readable from the start of any key that is looked up.
 */
public final class HashIndex implements Closeable {
  /** The address of no entry. */
  public static final long NONE = -1;

  private static final int SHIFT = 18;
  private static final int PAGE = 1 << SHIFT;
  // The longs in a cache line.
  private static final int LINE = 8;
  private static final int COPY_BYTES = 15;
  private static final long COPY_KEY_LENGTH = 0xFL << 60;
  private static final long IN_SLOT = 1L << 62;
  private static final int KEY_LENGTH = 8;
  private static final int VALUE_LENGTH = 12;
  private static final int HEADER = 16;
  // Lets readers take a whole word at the end of a page.
  private static final int SLACK = 8;
  private static final int MAX_MAPPING = 1 << 26;
  private static final int LINKED_AT_ONCE = 128;

  private final MemoryBudget.Grant memory;
  private final SpillFile file;
  private ByteBuffer mapped = ByteBuffer.allocate(0);
  private ByteBuffer[] pages = new ByteBuffer[8];
  private int pageCount;
  private Longs slots;
  private long slotCount;
  private long size;
  private long needingWide;
  // A slot has 2 to this power longs.
  private int width = 1;
  private boolean allCopied = true;

  public HashIndex(MemoryBudget.Grant memory, Path scratch) throws IOException {
    this.memory = memory;
    file = new SpillFile(scratch);
    slots = new Longs(0, memory, file);
  }

  /** Appends an entry, whose key and value lie side by side at the start of {@code bytes}. */
  public void add(byte[] bytes, int keyLength, int valueLength) throws IOException {
    append(bytes, keyLength, valueLength);
    size++;
    needingWide += fitsWide(keyLength, valueLength) && keyLength + valueLength > COPY_BYTES ? 1 : 0;
  }

  private static boolean fitsWide(int keyLength, int valueLength) {
    return keyLength < COPY_BYTES && valueLength <= COPY_BYTES;
  }

  private long append(byte[] bytes, int keyLength, int valueLength) throws IOException {
    int needed = HEADER + keyLength + valueLength + SLACK;
    if (pageCount == 0 || pages[pageCount - 1].remaining() < needed) {
      if (pageCount == pages.length) {
        pages = Arrays.copyOf(pages, pageCount * 2);
      }
      int length = Math.max(needed, 1024 << Math.min(pageCount, SHIFT - 10));
      ByteBuffer page = memory.tryGrow(length) ? ByteBuffer.allocate(length) : map(length);
      pages[pageCount++] = page.order(ByteOrder.LITTLE_ENDIAN);
    }
    ByteBuffer page = pages[pageCount - 1];
    long address = (long) (pageCount - 1) << SHIFT | page.position();
    page.putLong(address).putInt(keyLength).putInt(valueLength);
    page.put(bytes, 0, keyLength + valueLength);
    return address;
  }

  private ByteBuffer map(int length) throws IOException {
    if (mapped.remaining() < length) {
      mapped = file.map((int) Math.max(length, Math.min(MAX_MAPPING, file.size())));
    }
    ByteBuffer page = mapped.slice(mapped.position(), length);
    mapped.position(mapped.position() + length);
    return page;
  }

  /** Ends adding, and links the entries by key. */
  public void seal() throws IOException {
    slotCount = size + size * 2 / 3 + 1;
    width = needingWide > size / 4 ? 2 : 1;
    slots = new Longs((slotCount << width) + LINE, memory, file);
    ByteSink entry = new ByteSink(64);
    long[] addresses = new long[LINKED_AT_ONCE];
    long[] hashes = new long[LINKED_AT_ONCE];
    long address = 0;
    for (long left = size; left > 0; left -= LINKED_AT_ONCE) {
      int count = (int) Math.min(left, LINKED_AT_ONCE);
      for (int i = 0; i < count; i++) {
        addresses[i] = address;
        copy(address, entry);
        hashes[i] = Bytes.hash(entry.array(), 0, keyLength(address));
        boolean endsPage = offset(address) + HEADER + entry.size() == page(address).position();
        address = endsPage ? (address | (PAGE - 1)) + 1 : address + HEADER + entry.size();
      }
      prefetch(hashes, count);
      for (int i = 0; i < count; i++) {
        link(addresses[i], hashes[i], entry);
      }
    }
  }

  private void link(long address, long hash, ByteSink entry) throws IOException {
    int keyLength = keyLength(address);
    copy(address, entry);
    byte[] bytes = entry.array();
    int length = entry.size();
    long slot = search(bytes, 0, keyLength, hash);
    long last = entryOf(slot);
    if (last == NONE
        && fitsWide(keyLength, length - keyLength)
        && (length <= COPY_BYTES || width == 2)) {
      long lengths = (keyLength + 1L) << 60 | (long) (length - keyLength) << 56;
      fill(slot, 0, Bytes.word(bytes, 0, 8), Bytes.word(bytes, 8, 7) | lengths);
      if (width == 2) {
        fill(slot, 2, Bytes.word(bytes, COPY_BYTES, 8), Bytes.word(bytes, COPY_BYTES + 8, 8));
      }
      return;
    }
    if (last >= IN_SLOT) {
      // The copy does not say where it came from, so the ring starts with a new entry.
      copy(last, entry);
      last = append(entry.array(), keyLength, entry.size() - keyLength);
    }
    if (last != NONE) {
      page(address).putLong(offset(address), next(last));
      page(last).putLong(offset(last), address);
    }
    fill(slot, 0, hash, address + 1);
    allCopied = false;
  }

  /** The last entry with the key at the start of {@code key}, or {@link #NONE}. */
  public long last(byte[] key, int length) {
    return entryOf(search(key, 0, length, Bytes.hash(key, 0, length)));
  }

  /** The last entry of each key, where a key ends at the start of the next. */
  public long[] lastOfEach(byte[] keys, int[] starts) {
    int count = starts.length - 1;
    long[] hashes = new long[count];
    for (int i = 0; i < count; i++) {
      hashes[i] = Bytes.hash(keys, starts[i], starts[i + 1] - starts[i]);
    }
    long[] found = prefetch(hashes, count);
    for (int i = 0; i < count; i++) {
      found[i] = entryOf(search(keys, starts[i], starts[i + 1] - starts[i], hashes[i]));
    }
    return found;
  }

  /**
   * Loads each key's first slots, and then its last entry. The loads of one pass do not depend on
   * each other, so the processor overlaps their cache misses. The result only keeps them alive.
   */
  private long[] prefetch(long[] hashes, int count) {
    long[] loaded = new long[count];
    for (int i = 0; i < count; i++) {
      loaded[i] = home(hashes[i]) << width;
    }
    slots.prefetch(loaded, LINE);
    for (int i = 0; i < count && !allCopied; i++) {
      long slot = home(hashes[i]);
      while (second(slot) != 0 && first(slot) != hashes[i]) {
        slot = after(slot);
      }
      long entry = entryOf(slot);
      loaded[i] = entry == NONE ? NONE : next(entry);
    }
    return loaded;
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
        ? (int) (second(address) >>> 60) - 1
        : page(address).getInt(offset(address) + KEY_LENGTH);
  }

  /** Fills a sink with an entry's key and value, and leaves at least 32 bytes readable. */
  public void copy(long address, ByteSink out) {
    out.clear();
    if (address >= IN_SLOT) {
      long second = second(address);
      out.ensure(32);
      Bytes.putLong(out.array(), 0, first(address));
      Bytes.putLong(out.array(), 8, second);
      if (width == 2) {
        Bytes.putLong(out.array(), COPY_BYTES, word(address, 2));
        Bytes.putLong(out.array(), COPY_BYTES + 8, word(address, 3));
      }
      out.truncate((int) ((second >>> 60) - 1 + ((second >>> 56) & 0xF)));
    } else {
      int length = keyLength(address) + page(address).getInt(offset(address) + VALUE_LENGTH);
      out.ensure(Math.max(32, length));
      page(address).get(offset(address) + HEADER, out.array(), 0, length);
      out.truncate(length);
    }
  }

  /** The slot that holds the key, or the empty one where it belongs. */
  private long search(byte[] key, int from, int length, long hash) {
    int held = Math.min(length, COPY_BYTES - 1);
    long low = Bytes.lowBytes(key, from, held);
    long high = Bytes.highBytes(key, from, held) | (held + 1L) << 60;
    long lowMask = Bytes.lowMask(held);
    long highMask = Bytes.highMask(held) | COPY_KEY_LENGTH;
    int tooLong = length - held;
    for (long slot = home(hash); ; slot = after(slot)) {
      long first = first(slot);
      long second = second(slot);
      if ((((first & lowMask) ^ low) | ((second & highMask) ^ high) | tooLong) == 0
          || second == 0
          || (first == hash && second >>> 60 == 0 && holds(second - 1, key, from, length))) {
        return slot;
      }
    }
  }

  private boolean holds(long entry, byte[] key, int from, int length) {
    if (keyLength(entry) != length) {
      return false;
    }
    ByteBuffer page = page(entry);
    int at = offset(entry) + HEADER;
    for (int done = 0; done < length; done += 8) {
      int count = Math.min(8, length - done);
      if ((page.getLong(at + done) & Bytes.lowMask(count)) != Bytes.word(key, from + done, count)) {
        return false;
      }
    }
    return true;
  }

  private long home(long hash) {
    return Math.multiplyHigh((hash << 16) >>> 1, 2 * slotCount);
  }

  private long after(long slot) {
    return slot + 1 == slotCount ? 0 : slot + 1;
  }

  private long entryOf(long slot) {
    long second = second(slot);
    return second >>> 60 == 0 ? second - 1 : IN_SLOT | slot;
  }

  private long first(long slot) {
    return word(slot, 0);
  }

  private long second(long slot) {
    return word(slot, 1);
  }

  // Also takes the address of a copy.
  private long word(long slot, int number) {
    return slots.get(((slot & ~IN_SLOT) << width) + number);
  }

  private void fill(long slot, int number, long word, long following) {
    slots.set((slot << width) + number, word);
    slots.set((slot << width) + number + 1, following);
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
