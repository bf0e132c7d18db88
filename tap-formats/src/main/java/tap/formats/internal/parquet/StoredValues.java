package tap.formats.internal.parquet;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.UUID;
import tap.internal.type.ScalarCasts;
import tap.internal.type.Utf8Text;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/** Gives the Java values that the stored values of a column stand for. */
final class StoredValues {
  private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;
  private static final long BILLION = 1_000_000_000;

  private StoredValues() {}

  /**
   * The value at a position.
   *
   * @param kind the column's own {@link LeafColumn#kind}, or its {@link LeafColumn#storedKind}. An
   *     enum gives its symbol
   * @param scale that of a decimal
   * @throws TypeException if the stored value stands for none
   */
  static Object get(LeafColumn column, Kind kind, PlainValues values, int at, int scale) {
    try {
      return column.stored().isBytes()
          ? ofBytes(column, kind, values.bytes, values.starts[at], values.lengths[at], scale)
          : ofNumber(column, kind, values.numbers[at]);
    } catch (DateTimeException | ArithmeticException e) {
      throw new TypeException("the stored value is not a valid " + RecordType.ofScalar(kind), e);
    }
  }

  private static Object ofNumber(LeafColumn column, Kind kind, long n) {
    return switch (kind) {
      case BOOLEAN -> n != 0;
      case INT -> (int) n;
      case LONG -> column.isUnsigned() ? n & 0xFFFFFFFFL : n;
      case FLOAT -> Float.intBitsToFloat((int) n);
      case DOUBLE -> Double.longBitsToDouble(n);
      case DECIMAL -> BigDecimal.valueOf(n, column.logical().scale());
      case LOCAL_DATE -> date(column, n);
      default -> ofRareNumber(column, kind, n);
    };
  }

  private static Object ofRareNumber(LeafColumn column, Kind kind, long n) {
    long ticks = column.logical().ticksPerSecond();
    return switch (kind) {
      case BIG_INTEGER -> new BigInteger(Long.toUnsignedString(n));
      case CHAR ->
          n >> 16 == 0 ? (Object) (char) n : ScalarCasts.cast(n, RecordType.ofScalar(kind));
      case LOCAL_TIME -> LocalTime.ofNanoOfDay(Math.multiplyExact(n, BILLION / ticks));
      case INSTANT, LOCAL_DATE_TIME ->
          time(column, kind, Math.floorDiv(n, ticks), Math.floorMod(n, ticks) * (BILLION / ticks));
      default -> ScalarCasts.cast(n, RecordType.ofScalar(kind));
    };
  }

  /** The ends of the int range stand for the ends of time, as they do in databases. */
  private static LocalDate date(LeafColumn column, long day) {
    if (day == Integer.MAX_VALUE || day == Integer.MIN_VALUE) {
      return day > 0 ? LocalDate.MAX : LocalDate.MIN;
    }
    return column.julian() ? JulianDates.date(day) : LocalDate.ofEpochDay(day);
  }

  private static Object time(LeafColumn column, Kind kind, long seconds, long nanos) {
    Instant instant = Instant.ofEpochSecond(seconds, nanos);
    if (column.julian() && (column.logical().flag() || column.stored() == PhysicalType.INT96)) {
      instant = JulianDates.checked(instant);
    }
    return kind == Kind.INSTANT ? instant : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
  }

  private static Object ofBytes(
      LeafColumn column, Kind kind, byte[] bytes, int start, int length, int scale) {
    if (kind == Kind.STRING || kind == Kind.ENUM) {
      return Utf8Text.decode(bytes, start, length);
    } else if (kind == Kind.BYTES) {
      return Arrays.copyOfRange(bytes, start, start + length);
    } else if (column.logical().id() == LogicalType.DECIMAL) {
      return Decimals.read(bytes, start, length, column.logical().scale(), scale);
    } else if (column.scalar() != null) {
      return RecordType.ofScalar(kind).parse(Utf8Text.decode(bytes, start, length));
    }
    ByteBuffer in = ByteBuffer.wrap(bytes, start, length);
    if (kind == Kind.UUID) {
      return new UUID(in.getLong(), in.getLong());
    }
    in.order(ByteOrder.LITTLE_ENDIAN);
    if (kind == Kind.FLOAT) {
      return halfToFloat(in.getShort());
    }
    long nanos = in.getLong();
    return time(column, kind, (in.getInt() - JULIAN_DAY_OF_EPOCH) * 86_400, nanos);
  }

  private static float halfToFloat(short half) {
    int exponent = (half >> 10) & 0x1F;
    int fraction = half & 0x3FF;
    float size;
    if (exponent == 0x1F) {
      size = fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
    } else if (exponent == 0) {
      size = Math.scalb((float) fraction, -24);
    } else {
      size = Math.scalb((float) (fraction + 0x400), exponent - 25);
    }
    return half < 0 ? -size : size;
  }
}
