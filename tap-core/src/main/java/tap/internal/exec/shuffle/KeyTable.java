package tap.internal.exec.shuffle;

import java.io.IOException;
import java.util.Arrays;
import java.util.Queue;
import tap.internal.codec.ByteSink;

/**
 * An open-addressed table from encoded keys to two longs. Keys are looked up a batch at a time, so
 * that the processor overlaps their cache misses, and an entry is known by its slot.
 *
 * <p>A slot is four longs, half a cache line: two for the key and two for the caller. A key of up
 * to 15 bytes is in the slot, with its length plus one in the top byte. For a longer key the slot
 * has its hash, and {@link #LONG_KEY} above its address in the arena. An empty slot's second long
 * is 0.
 */
public final class KeyTable {
  /** The most keys in a batch. */
  public static final int BATCH = 256;

  /** The slot of no entry. */
  public static final int NONE = -1;

  private static final int INLINE_BYTES = 15;
  private static final long LONG_KEY = 0x7FL << 56;
  private static final int FIRST_LONGS = 16 * 4;
  private static final int SLOTS_PER_BLOCK = 256;

  /** Is called with the slot of each entry. */
  public interface Visitor {
    void visit(int slot) throws IOException;
  }

  private final MemoryBudget.Grant memory;
  private final Arena longKeys;
  private long[] slots = new long[FIRST_LONGS];
  private int size;

  private final long[] firstWords = new long[BATCH];
  private final long[] secondWords = new long[BATCH];
  private final int[] hashes = new int[BATCH];
  private byte[] batch = new byte[0];
  private int[] starts = new int[0];
  private int[] lengths = new int[0];

  @SuppressWarnings("unused") // Written so that the loads in prepare() are not optimized away.
  private long touched;

  /** A table that starts with the slots that another passed on, if any, to save growing again. */
  public KeyTable(MemoryBudget.Grant memory, Queue<long[]> spares) {
    this.memory = memory;
    longKeys = new Arena(memory);
    long[] spare = spares.poll();
    if (spare != null && memory.tryGrow(8L * spare.length)) {
      slots = spare;
    }
  }

  public int size() {
    return size;
  }

  /** Takes the keys that the next calls name by rank. 16 bytes from each start must be readable. */
  public void prepare(byte[] bytes, int[] starts, int[] lengths, int count) {
    this.batch = bytes;
    this.starts = starts;
    this.lengths = lengths;
    for (int i = 0; i < count; i++) {
      int length = lengths[i];
      long first;
      long second;
      if (length <= INLINE_BYTES) {
        first = Bytes.lowBytes(bytes, starts[i], length);
        second = Bytes.highBytes(bytes, starts[i], length) | (length + 1L) << 56;
      } else {
        first = Bytes.hash(bytes, starts[i], length);
        second = LONG_KEY;
      }
      firstWords[i] = first;
      secondWords[i] = second;
      hashes[i] = hash(first, second);
    }
    long[] slots = this.slots;
    int mask = slots.length - 4;
    long sum = 0;
    for (int i = 0; i < count; i++) {
      int slot = hashes[i] & mask;
      sum += slots[slot] + slots[slot + 3]; // Both ends, as a slot may lie across two cache lines.
    }
    touched = sum;
  }

  private static int hash(long first, long second) {
    return (int) Bytes.mix(Bytes.mix(first) + second);
  }

  /** The slot of a prepared key, or {@link #NONE}. */
  public int find(int rank) {
    long[] slots = this.slots;
    long first = firstWords[rank];
    long second = secondWords[rank];
    int mask = slots.length - 4;
    for (int slot = hashes[rank] & mask; ; slot = (slot + 4) & mask) {
      long found = slots[slot + 1];
      if (slots[slot] == first && (found == second || isLongKey(found, rank))) {
        return slot;
      }
      if (found == 0) {
        return NONE;
      }
    }
  }

  // A long key's word is never LONG_KEY alone: the address in it is counted from one.
  private boolean isLongKey(long word, int rank) {
    if (word <= LONG_KEY) {
      return false;
    }
    byte[] page = longKeys.page((int) word - 1);
    int at = longKeys.offset((int) word - 1);
    return Bytes.getInt(page, at) == lengths[rank]
        && Bytes.equal(page, at + Integer.BYTES, batch, starts[rank], lengths[rank]);
  }

  /**
   * Adds a prepared key that has no entry, with both longs 0, and gives its slot. Other entries may
   * move. Gives {@link #NONE} if memory has run out, which it never has when the table is empty.
   */
  public int insert(int rank) {
    if (size >= slots.length / 8 && !grow() && size >= slots.length / 16 * 3) {
      return NONE;
    }
    long second = secondWords[rank];
    if (second == LONG_KEY) {
      int address = longKeys.allocate(Integer.BYTES + lengths[rank]);
      if (address == Arena.FULL) {
        return NONE;
      }
      byte[] page = longKeys.page(address);
      int at = longKeys.offset(address);
      Bytes.putInt(page, at, lengths[rank]);
      System.arraycopy(batch, starts[rank], page, at + Integer.BYTES, lengths[rank]);
      second |= address + 1L;
    }
    int slot = emptySlot(slots, hashes[rank]);
    slots[slot] = firstWords[rank];
    slots[slot + 1] = second;
    size++;
    return slot;
  }

  private boolean grow() {
    if (slots.length == 1 << 30 || !memory.tryGrow(16L * slots.length)) {
      return false;
    }
    long[] larger = new long[slots.length * 2];
    for (int slot = 0; slot < slots.length; slot += 4) {
      if (slots[slot + 1] != 0) {
        int hash = hash(slots[slot], Math.min(slots[slot + 1], LONG_KEY));
        System.arraycopy(slots, slot, larger, emptySlot(larger, hash), 4);
      }
    }
    memory.shrink(slots.length == FIRST_LONGS ? 0 : 8L * slots.length);
    slots = larger;
    return true;
  }

  private static int emptySlot(long[] slots, int hash) {
    int mask = slots.length - 4;
    int slot = hash & mask;
    while (slots[slot + 1] != 0) {
      slot = (slot + 4) & mask;
    }
    return slot;
  }

  /** The caller's long number 0 or 1. */
  public long get(int slot, int which) {
    return slots[slot + 2 + which];
  }

  public void set(int slot, int which, long value) {
    slots[slot + 2 + which] = value;
  }

  /** Appends an entry's key to a sink. */
  public void writeKey(int slot, ByteSink out) {
    long second = slots[slot + 1];
    if (second > LONG_KEY) {
      byte[] page = longKeys.page((int) second - 1);
      int at = longKeys.offset((int) second - 1);
      out.write(page, at + Integer.BYTES, Bytes.getInt(page, at));
    } else {
      out.ensure(16);
      Bytes.putLong(out.array(), out.size(), slots[slot]);
      Bytes.putLong(out.array(), out.size() + 8, second);
      out.truncate(out.size() + (int) (second >>> 56) - 1);
    }
  }

  /**
   * Visits every entry. Blocks of slots are taken in a scattered order: in slot order, keys would
   * pile up in one corner of any smaller table that they went into next.
   */
  public void forEach(Visitor visitor) throws IOException {
    int[] used = new int[Math.min(slots.length / 4, SLOTS_PER_BLOCK)];
    int blocks = slots.length / 4 / used.length;
    int stride = (int) (blocks * 0.618) | 1;
    for (int i = 0, block = 0; i < blocks; i++, block = (block + stride) & (blocks - 1)) {
      int count = listUsed(block * used.length * 4, used);
      for (int next = 0; next < count; next++) {
        visitor.visit(used[next]);
      }
    }
  }

  // With no branch, since which slots are in use cannot be predicted.
  private int listUsed(int first, int[] used) {
    int count = 0;
    for (int slot = first; slot < first + 4 * used.length; slot += 4) {
      used[count] = slot;
      count += (int) (-slots[slot + 1] >>> 63);
    }
    return count;
  }

  /** Leaves the slots to a later table, if this one has made good use of them. */
  public void passOn(Queue<long[]> spares) {
    if (slots.length > FIRST_LONGS && size >= slots.length / 4 / 8) {
      Arrays.fill(slots, 0);
      spares.add(slots);
    }
  }

  /** Removes all entries. The slots stay, as the table will likely fill as far again. */
  public void clear() {
    Arrays.fill(slots, 0);
    longKeys.clear();
    size = 0;
  }
}
