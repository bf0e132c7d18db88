package tap.internal.exec.shuffle;

/**
 * Byte strings that grow, each known by an address. A room is four ints (bytes used, capacity, and
 * two counts for the caller) and then its bytes. The space of a room that moved is lost until
 * {@link #clear}.
 */
public final class ValueBuffers {
  /** The address of no room. It has no capacity. */
  public static final int NONE = 0;

  private static final int CAPACITY = 4;
  private static final int RECORDS = 8;
  private static final int VALUES = 12;
  private static final int HEADER = 16;

  private final Arena arena;

  public ValueBuffers(MemoryBudget.Grant memory) {
    arena = new Arena(memory);
  }

  /** A larger room with the content of one, or of none. {@link #NONE} if memory has run out. */
  public int enlarge(int room, int capacity) {
    int larger = arena.allocate(HEADER + capacity) + 1;
    if (larger != NONE) {
      if (room != NONE) {
        System.arraycopy(page(room), at(room), page(larger), at(larger), HEADER + used(room));
      }
      Bytes.putInt(page(larger), at(larger) + CAPACITY, capacity);
    }
    return larger;
  }

  /** Appends bytes that fit. */
  public void append(int room, byte[] bytes, int from, int length) {
    byte[] page = page(room);
    int at = at(room);
    int used = Bytes.getInt(page, at);
    System.arraycopy(bytes, from, page, at + HEADER + used, length);
    Bytes.putInt(page, at, used + length);
  }

  /** Adds to a room's counts, which stop at a billion or so. */
  public void count(int room, int records, int values) {
    byte[] page = page(room);
    int at = at(room);
    Bytes.putInt(page, at + RECORDS, plus(Bytes.getInt(page, at + RECORDS), records));
    Bytes.putInt(page, at + VALUES, plus(Bytes.getInt(page, at + VALUES), values));
  }

  /** A sum of counts that stops at 30 bits. */
  public static int plus(int count, int more) {
    return Math.min(count + more, (1 << 30) - 1);
  }

  /** Drops a room's bytes and its count of values. */
  public void empty(int room) {
    Bytes.putInt(page(room), at(room), 0);
    Bytes.putInt(page(room), at(room) + VALUES, 0);
  }

  /** The array that holds a room. */
  public byte[] page(int room) {
    return arena.page(room - 1);
  }

  private int at(int room) {
    return arena.offset(room - 1);
  }

  /** Where a room's bytes start in its page. */
  public int start(int room) {
    return at(room) + HEADER;
  }

  public int used(int room) {
    return field(room, 0);
  }

  public int capacity(int room) {
    return field(room, CAPACITY);
  }

  public int records(int room) {
    return field(room, RECORDS);
  }

  public int values(int room) {
    return field(room, VALUES);
  }

  private int field(int room, int offset) {
    return room == NONE ? 0 : Bytes.getInt(page(room), at(room) + offset);
  }

  public void clear() {
    arena.clear();
  }
}
