package tap.relational;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;
import tap.Aggregate;
import tap.Spool;
import tap.type.RecordType;

/**
 * An exact percentile, interpolated between the two nearest values. Values are kept as longs that
 * sort as their doubles do. Given a spool, it holds one chunk of them in memory, and finds a rank
 * among the rest by radix selection: each pass over the spool settles a few more bits.
 */
final class Percentile<V> implements Aggregate<V, Percentile.Gathered, Double> {
  private static final long serialVersionUID = 1;
  private static final int CHUNK = 4096;
  private static final int DIGIT_BITS = 11;

  /** The values that are in memory: the first {@code size} of the array. */
  static final class Gathered {
    private long[] values = new long[4];
    private int size;

    /** Set by the first result, so that a running percentile need not sort for each record. */
    private transient @Nullable Heaps heaps;
  }

  /** The values up to a rank, greatest on top, and the others, least on top. */
  private static final class Heaps {
    private final PriorityQueue<Long> lower = new PriorityQueue<>(Comparator.reverseOrder());
    private final PriorityQueue<Long> upper = new PriorityQueue<>();

    /** Takes in the values that are new, and gives the one at a rank and the next. */
    long[] around(long rank, Gathered gathered) {
      for (int i = lower.size() + upper.size(); i < gathered.size; i++) {
        lower.add(gathered.values[i]);
        upper.add(lower.remove());
      }
      while (lower.size() <= rank) {
        lower.add(upper.remove());
      }
      return new long[] {lower.element(), upper.isEmpty() ? lower.element() : upper.element()};
    }
  }

  private final double fraction;
  private transient @Nullable Spool<byte[]> chunks;

  private Percentile(double fraction) {
    this.fraction = fraction;
  }

  static <V> Typed<V, Double> of(String name, double fraction, RecordType<V> type) {
    Sums.require(type.kind().isNumber(), type, name + " takes numbers");
    RecordType<Double> result = RecordType.of(Double.class).nullable();
    return Typed.named(name, new Percentile<V>(fraction), result).keepingValues();
  }

  /** From now on there is one accumulator at a time, whose full chunks go to this spool. */
  void spillTo(Spool<byte[]> spool) {
    chunks = spool;
  }

  @Override
  public Gathered create() {
    if (chunks != null && chunks.size() > 0) {
      chunks.clear();
    }
    return new Gathered();
  }

  @Override
  public Gathered add(Gathered gathered, V value) {
    if (!(value instanceof Number number)) {
      throw new IllegalArgumentException("a percentile takes numbers, but a value is " + value);
    }
    append(gathered, sortable(Double.doubleToLongBits(number.doubleValue())));
    return gathered;
  }

  /** Reverses the order of the negative values. Applied twice, it changes nothing. */
  private static long sortable(long bits) {
    return bits ^ ((bits >> 63) >>> 1);
  }

  private void append(Gathered gathered, long value) {
    if (gathered.size == CHUNK && chunks != null) {
      ByteBuffer bytes = ByteBuffer.allocate(CHUNK * Long.BYTES);
      bytes.asLongBuffer().put(gathered.values, 0, CHUNK);
      chunks.add(bytes.array());
      gathered.size = 0;
    } else if (gathered.size == gathered.values.length) {
      gathered.values = Arrays.copyOf(gathered.values, 2 * gathered.size);
    }
    gathered.values[gathered.size++] = value;
  }

  @Override
  public Gathered merge(Gathered earlier, Gathered later) {
    for (int i = 0; i < later.size; i++) {
      append(earlier, later.values[i]);
    }
    return earlier;
  }

  @Override
  public Double finish(Gathered gathered) {
    long spilled = chunks == null ? 0 : chunks.size() * CHUNK;
    long count = spilled + gathered.size;
    if (count == 0) {
      return Erased.cast(null);
    }
    double position = fraction * (count - 1);
    long rank = (long) position;
    double share = position - rank;
    long[] two = around(rank, Math.min(rank + 1, count - 1), gathered, spilled > 0);
    double below = Double.longBitsToDouble(sortable(two[0]));
    double above = Double.longBitsToDouble(sortable(two[1]));
    if (share == 0 || below == above) {
      return below;
    }
    double distance = above - below;
    return Double.isFinite(distance)
        ? below + share * distance
        : (1 - share) * below + share * above;
  }

  private long[] around(long rank, long next, Gathered gathered, boolean spilled) {
    if (spilled) {
      return new long[] {select(rank, gathered), select(next, gathered)};
    } else if (gathered.heaps != null) {
      return gathered.heaps.around(rank, gathered);
    }
    gathered.heaps = new Heaps();
    Arrays.sort(gathered.values, 0, gathered.size);
    return new long[] {gathered.values[(int) rank], gathered.values[(int) next]};
  }

  private long select(long rank, Gathered gathered) {
    long[] chunk = new long[CHUNK];
    long[] counts = new long[1 << DIGIT_BITS];
    long prefix = 0;
    long settled = 0;
    long remaining = rank;
    for (int open = Long.SIZE; open > 0; open -= DIGIT_BITS) {
      int shift = Math.max(0, open - DIGIT_BITS);
      Arrays.fill(counts, 0);
      count(gathered.values, gathered.size, prefix, settled, shift, counts);
      for (byte[] bytes : Objects.requireNonNull(chunks)) {
        ByteBuffer.wrap(bytes).asLongBuffer().get(chunk);
        count(chunk, CHUNK, prefix, settled, shift, counts);
      }
      int digit = 0;
      while (remaining >= counts[digit]) {
        remaining -= counts[digit++];
      }
      prefix |= (long) digit << shift;
      settled = -1L << shift;
    }
    return prefix ^ Long.MIN_VALUE;
  }

  /** Counts the next digit of the values whose settled bits are those of the prefix. */
  private static void count(
      long[] values, int size, long prefix, long settled, int shift, long[] counts) {
    for (int i = 0; i < size; i++) {
      long unsigned = values[i] ^ Long.MIN_VALUE;
      if ((unsigned & settled) == prefix) {
        counts[(int) (unsigned >>> shift) & (counts.length - 1)]++;
      }
    }
  }
}
