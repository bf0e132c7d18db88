package tap.relational;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Map;
import org.apache.datasketches.common.ResizeFactor;
import org.apache.datasketches.hash.MurmurHash3;
import org.apache.datasketches.theta.UpdateReturnState;
import org.apache.datasketches.theta.UpdateSketch;
import org.jspecify.annotations.Nullable;
import tap.Aggregate;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;

/**
 * Estimates the number of different values with a theta sketch of Apache DataSketches. Trimmed to
 * its nominal size, such a sketch holds exactly the smallest hashes that it was given, so the
 * estimate depends on the set of values alone, and not on their order or on the splits.
 *
 * <p>The library stores sketches through a memory package that refuses newer versions of Java. So
 * the accumulator stores the digests that a sketch of twice the size accepted, and replays them.
 */
record DistinctSketch<V>(RecordType<V> type)
    implements Aggregate<V, DistinctSketch.Accepted, Long> {
  /** Counts are exact up to this size, and have a standard error of 1 / sqrt(size) above it. */
  private static final int NOMINAL_SIZE = 1 << 14;

  /** Fewer digests are kept without a sketch, duplicates included. */
  private static final int FEW = 64;

  static final class Accepted {
    private long[] digests = new long[2];
    private int size;
    private transient @Nullable UpdateSketch filter;
  }

  static <V> Typed<V, Long> of(RecordType<V> type) {
    return Typed.named(
            "approximate distinct count", new DistinctSketch<>(type), RecordType.of(Long.class))
        .keepingValues();
  }

  @Override
  public Accepted create() {
    return new Accepted();
  }

  @Override
  public Accepted add(Accepted accepted, V value) {
    offer(accepted, digest(type, value));
    return accepted;
  }

  @Override
  public Accepted merge(Accepted earlier, Accepted later) {
    for (int i = 0; i < later.size; i++) {
      offer(earlier, later.digests[i]);
    }
    return earlier;
  }

  @Override
  public Long finish(Accepted accepted) {
    return Math.round(replay(accepted, NOMINAL_SIZE).rebuild().getEstimate());
  }

  private static void offer(Accepted accepted, long digest) {
    if (accepted.size == accepted.digests.length) {
      makeRoom(accepted);
    }
    if (accepted.filter == null && accepted.size >= FEW) {
      accepted.filter = replay(accepted, 2 * NOMINAL_SIZE);
    }
    UpdateReturnState state = accepted.filter == null ? null : accepted.filter.update(digest);
    if (state != UpdateReturnState.RejectedDuplicate
        && state != UpdateReturnState.RejectedOverTheta) {
      accepted.digests[accepted.size++] = digest;
    }
  }

  /** Drops the digests that the sketch has dropped, or else grows. */
  private static void makeRoom(Accepted accepted) {
    if (accepted.filter != null && accepted.filter.isEstimationMode()) {
      accepted.filter.rebuild();
      int kept = 0;
      for (int i = 0; i < accepted.size; i++) {
        if (accepted.filter.update(accepted.digests[i]) == UpdateReturnState.RejectedDuplicate) {
          accepted.digests[kept++] = accepted.digests[i];
        }
      }
      accepted.size = kept;
    } else {
      accepted.digests = Arrays.copyOf(accepted.digests, 2 * accepted.size);
    }
  }

  private static UpdateSketch replay(Accepted accepted, int size) {
    UpdateSketch sketch =
        UpdateSketch.builder().setNominalEntries(size).setResizeFactor(ResizeFactor.X2).build();
    for (int i = 0; i < accepted.size; i++) {
      sketch.update(accepted.digests[i]);
    }
    return sketch;
  }

  /** 64 bits that are the same for values that Tap finds equal, in every JVM. */
  private static long digest(RecordType<?> declared, @Nullable Object value) {
    if (value == null) {
      return 0x9E3779B97F4A7C15L;
    } else if (Sums.fitsLong(value)) {
      return ((Number) value).longValue();
    } else if (value instanceof BigInteger whole && whole.bitLength() < Long.SIZE) {
      return whole.longValue();
    } else if (value instanceof Double || value instanceof Float) {
      return mix(1, Double.doubleToLongBits(((Number) value).doubleValue() + 0.0));
    } else if (value instanceof BigDecimal decimal) {
      return digest(decimal.stripTrailingZeros().toString().getBytes(UTF_8));
    } else if (value instanceof byte[] bytes) {
      return digest(bytes);
    }
    RecordType<?> type = declared.typeOf(value);
    if (type.kind().isScalar()) {
      return digest(
          (value instanceof Enum<?> constant ? constant.name() : value.toString()).getBytes(UTF_8));
    }
    long digest = 2;
    if (type.kind() == Kind.MAP) {
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        digest +=
            mix(digest(type.mapKey(), entry.getKey()), digest(type.mapValue(), entry.getValue()));
      }
    } else if (type.kind().hasElements()) {
      for (Object element : type.elements(value)) {
        long own = digest(type.element(), element);
        digest = type.kind() == Kind.SET ? digest + mix(3, own) : mix(digest, own);
      }
    } else {
      digest = type.isTuple() ? digest : digest(type.name().getBytes(UTF_8));
      for (Field field : type.fields()) {
        digest = mix(digest, digest(field.type(), field.get(value)));
      }
    }
    return digest;
  }

  private static long digest(byte[] bytes) {
    return bytes.length == 0 ? mix(4, 0) : MurmurHash3.hash(bytes, 0)[0];
  }

  private static long mix(long seed, long value) {
    return MurmurHash3.hash(new long[] {seed, value}, 0)[0];
  }
}
