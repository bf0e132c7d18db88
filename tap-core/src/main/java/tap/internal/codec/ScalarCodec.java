package tap.internal.codec;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tap.type.Kind;
import tap.type.RecordType;

/** The bytes of one scalar. Only a string may be null. */
final class ScalarCodec implements Codec<Object> {
  private final RecordType<?> type;
  private final Kind kind;

  private ScalarCodec(RecordType<?> type) {
    this.type = type;
    this.kind = type.kind();
  }

  static Codec<Object> of(RecordType<?> type) {
    return switch (type.kind()) {
      case STRING -> new Strings();
      case LONG -> new Longs();
      case DECIMAL -> new DecimalCodec();
      case LOCAL_DATE -> new DateCodec();
      default -> new ScalarCodec(type);
    };
  }

  @Override
  public void write(Object value, ByteSink out) {
    switch (kind) {
      case BOOLEAN -> out.writeBoolean((Boolean) value);
      case BYTE -> out.writeByte((Byte) value);
      case SHORT -> out.writeInt((Short) value);
      case INT -> out.writeInt((Integer) value);
      case FLOAT -> out.writeFloat((Float) value);
      case DOUBLE -> out.writeDouble((Double) value);
      case CHAR -> out.writeVarInt((Character) value);
      case ENUM -> out.writeVarInt(type.symbolIndex(value));
      case BYTES -> writeBytes((byte[]) value, out);
      case BIG_INTEGER -> writeBytes(((BigInteger) value).toByteArray(), out);
      case UUID -> {
        out.writeLowBytes(((UUID) value).getMostSignificantBits(), 8);
        out.writeLowBytes(((UUID) value).getLeastSignificantBits(), 8);
      }
      default -> Times.write(kind, value, out, false);
    }
  }

  @Override
  public Object read(ByteSource in) {
    return switch (kind) {
      case BOOLEAN -> in.readBoolean();
      case BYTE -> (byte) in.readByte();
      case SHORT -> (short) in.readInt();
      case INT -> in.readInt();
      case FLOAT -> in.readFloat();
      case DOUBLE -> in.readDouble();
      case CHAR -> (char) in.readVarInt();
      case ENUM -> type.symbolValue(in.readVarInt());
      case BYTES -> in.read(in.readVarInt());
      case BIG_INTEGER -> new BigInteger(in.read(in.readVarInt()));
      case UUID -> new UUID(in.readFixedLong(), in.readFixedLong());
      default -> Times.read(kind, in);
    };
  }

  private static void writeBytes(byte[] bytes, ByteSink out) {
    out.writeVarInt(bytes.length);
    out.write(bytes, 0, bytes.length);
  }

  private static final class Strings implements Codec<Object> {
    @Override
    public void write(@Nullable Object value, ByteSink out) {
      out.writeString((String) value);
    }

    @Override
    @SuppressWarnings("NullAway") // Null only where null was written.
    public Object read(ByteSource in) {
      return in.readString();
    }
  }

  private static final class Longs implements Codec<Object> {
    @Override
    public void write(Object value, ByteSink out) {
      out.writeLong((Long) value);
    }

    @Override
    public Object read(ByteSource in) {
      return in.readLong();
    }
  }

  /** Twice the scale, plus one if the digits follow as bytes because they may not fit a long. */
  private static final class DecimalCodec implements Codec<Object> {
    private static final int LONG_DIGITS = 18;

    @Override
    public void write(Object value, ByteSink out) {
      BigDecimal number = (BigDecimal) value;
      int scale = number.scale();
      if (number.precision() > LONG_DIGITS) {
        out.writeLong(2L * scale + 1);
        writeBytes(number.unscaledValue().toByteArray(), out);
      } else {
        out.writeLong(2L * scale);
        // With its scale moved to 0, a decimal gives its digits without a BigInteger.
        out.writeLong(number.scaleByPowerOfTen(scale).longValue());
      }
    }

    @Override
    public Object read(ByteSource in) {
      long head = in.readLong();
      int scale = (int) (head >> 1);
      return (head & 1) == 0
          ? BigDecimal.valueOf(in.readLong(), scale)
          : new BigDecimal(new BigInteger(in.read(in.readVarInt())), scale);
    }
  }

  /** The year, month and day in the bits of one number, which takes no arithmetic of calendars. */
  private static final class DateCodec implements Codec<Object> {
    private static final int BASE_YEAR = 2000;

    @Override
    public void write(Object value, ByteSink out) {
      LocalDate date = (LocalDate) value;
      out.writeLong(
          ((long) date.getYear() - BASE_YEAR) << 9
              | date.getMonthValue() << 5
              | date.getDayOfMonth());
    }

    @Override
    public Object read(ByteSource in) {
      long bits = in.readLong();
      return LocalDate.of((int) (bits >> 9) + BASE_YEAR, (int) bits >> 5 & 15, (int) bits & 31);
    }
  }
}
