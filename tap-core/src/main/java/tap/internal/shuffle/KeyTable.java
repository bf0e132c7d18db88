package tap.internal.shuffle;

import java.io.IOException;
import java.util.Arrays;

/**
 * An open-addressed table from encoded keys to a little room for the caller's bytes. It has one
 * current entry, which {@link #find}, {@link #insert} and {@link #forEach} set.
 *
 * <p>A slot is 32 bits of hash above the entry's address plus one, or 0. An entry is four ints (key
 * length, weight, bytes of room used, bytes of room), then the key, then the room.
 */
public final class KeyTable {
  private static final int WEIGHT = 4;
  private static final int USED = 8;
  private static final int CAPACITY = 12;
  private static final int HEADER = 16;
  private static final int FIRST_SLOTS = 16;

  /** Called with each entry as the current one. */
  public interface Visitor {
    void visit() throws IOException;
  }

  private final MemoryBudget.Grant memory;
  private final Arena arena;
  private long[] slots = new long[FIRST_SLOTS];
  private int size;
  private int slot;
  private int address;

  @SuppressWarnings("unused") // Written so that the loads of prefetch() are not optimized away.
  private long touched;

  public KeyTable(MemoryBudget.Grant memory) {
    this.memory = memory;
    arena = new Arena(memory);
  }

  public int size() {
    return size;
  }

  /**
   * Loads the slots and entries of keys that are about to be looked up. The loads do not depend on
   * each other, so the processor overlaps their cache misses.
   */
  public void prefetch(int[] hashes, int count) {
    long[] slots = this.slots;
    int mask = slots.length - 1;
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += slots[hashes[i] & mask];
    }
    for (int i = 0; i < count; i++) {
      int entry = Math.max(0, (int) slots[hashes[i] & mask] - 1);
      sum += size == 0 ? 0 : arena.page(entry)[arena.offset(entry)];
    }
    touched = sum;
  }

  /** Whether the key has an entry. */
  public boolean find(byte[] key, int from, int length, int hash) {
    long[] slots = this.slots;
    int mask = slots.length - 1;
    for (int i = hash & mask; ; i = (i + 1) & mask) {
      long found = slots[i];
      if (found == 0) {
        return false;
      }
      if ((int) (found >>> 32) == hash) {
        int entry = (int) found - 1;
        byte[] page = arena.page(entry);
        int at = arena.offset(entry);
        if (Bytes.getInt(page, at) == length && Bytes.equal(page, at + HEADER, key, from, length)) {
          slot = i;
          address = entry;
          return true;
        }
      }
    }
  }

  /** Adds an entry for a new key. False if memory has run out, which it never has when empty. */
  public boolean insert(byte[] key, int from, int length, int hash, int room) {
    if (size >= slots.length / 2 && !growSlots() && size >= slots.length / 4 * 3) {
      return false;
    }
    int entry = arena.allocate(HEADER + length + room);
    if (entry == Arena.FULL) {
      return false;
    }
    address = entry;
    Bytes.putInt(page(), at(), length);
    Bytes.putInt(page(), at() + CAPACITY, room);
    System.arraycopy(key, from, page(), keyStart(), length);
    slot = place(slots, (long) hash << 32 | (entry + 1));
    size++;
    return true;
  }

  private boolean growSlots() {
    if (slots.length == 1 << 30 || !memory.tryGrow(16L * slots.length)) {
      return false;
    }
    long[] larger = new long[slots.length * 2];
    for (long found : slots) {
      if (found != 0) {
        place(larger, found);
      }
    }
    memory.shrink(slots.length == FIRST_SLOTS ? 0 : 8L * slots.length);
    slots = larger;
    return true;
  }

  private static int place(long[] slots, long value) {
    int mask = slots.length - 1;
    int i = (int) (value >>> 32) & mask;
    while (slots[i] != 0) {
      i = (i + 1) & mask;
    }
    slots[i] = value;
    return i;
  }

  /** Moves the current entry to a place with more room. False if memory has run out. */
  public boolean enlarge(int room) {
    int entry = arena.allocate(HEADER + keyLength() + room);
    if (entry == Arena.FULL) {
      return false;
    }
    System.arraycopy(
        page(), at(), arena.page(entry), arena.offset(entry), HEADER + keyLength() + used());
    address = entry;
    Bytes.putInt(page(), at() + CAPACITY, room);
    slots[slot] = (slots[slot] & 0xFFFFFFFF00000000L) | (entry + 1);
    return true;
  }

  /** Appends bytes to the current entry's room, if they fit. */
  public boolean tryAppend(byte[] bytes, int from, int length) {
    byte[] page = page();
    int at = at();
    int used = Bytes.getInt(page, at + USED);
    if (length > Bytes.getInt(page, at + CAPACITY) - used) {
      return false;
    }
    int to = at + HEADER + Bytes.getInt(page, at) + used;
    if (length == 1) {
      page[to] = bytes[from];
    } else {
      System.arraycopy(bytes, from, page, to, length);
    }
    Bytes.putInt(page, at + USED, used + length);
    return true;
  }

  public void setWeight(int weight) {
    Bytes.putInt(page(), at() + WEIGHT, weight);
  }

  /** Replaces what the current entry's room holds with bytes that fit it. */
  public void replace(byte[] bytes, int length) {
    System.arraycopy(bytes, 0, page(), roomStart(), length);
    Bytes.putInt(page(), at() + USED, length);
  }

  /** Visits every entry, in no particular order. */
  public void forEach(Visitor visitor) throws IOException {
    for (long found : slots) {
      if (found != 0) {
        address = (int) found - 1;
        visitor.visit();
      }
    }
  }

  /** Removes all entries. The slots stay, as the table will likely fill as far again. */
  public void clear() {
    Arrays.fill(slots, 0);
    arena.clear();
    size = 0;
  }

  /** The array that holds the current entry. */
  public byte[] page() {
    return arena.page(address);
  }

  private int at() {
    return arena.offset(address);
  }

  public int keyStart() {
    return at() + HEADER;
  }

  public int keyLength() {
    return Bytes.getInt(page(), at());
  }

  public int roomStart() {
    return keyStart() + keyLength();
  }

  public int used() {
    return Bytes.getInt(page(), at() + USED);
  }

  public int capacity() {
    return Bytes.getInt(page(), at() + CAPACITY);
  }

  /** A number that the caller keeps with the current entry; 0 at first. */
  public int weight() {
    return Bytes.getInt(page(), at() + WEIGHT);
  }
}
