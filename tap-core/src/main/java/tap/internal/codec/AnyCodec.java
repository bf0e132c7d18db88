package tap.internal.codec;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;
import tap.internal.type.Values;
import tap.type.Pair;
import tap.type.RecordType;
import tap.type.Row;

/**
 * A value with its type in front: one tag byte for the usual types, followed by a size for a row, a
 * schema for a generic Avro record, or a name for any other class.
 */
final class AnyCodec implements Codec<Object> {
  private static final int NULL = 0;
  private static final int STRING = 1;
  private static final int LONG = 2;
  private static final int INT = 3;
  private static final int DOUBLE = 4;
  private static final int ROW = 5;
  private static final int SCHEMA = 6;
  private static final int CLASS = 7;
  private static final int FIRST_COMMON = 8;

  private static final List<Class<?>> COMMON =
      List.of(
          Boolean.class,
          Byte.class,
          Short.class,
          Float.class,
          Character.class,
          BigInteger.class,
          BigDecimal.class,
          byte[].class,
          UUID.class,
          Instant.class,
          LocalDate.class,
          LocalDateTime.class,
          List.class,
          Set.class,
          Map.class,
          Pair.class);

  @Override
  public void write(@Nullable Object value, ByteSink out) {
    if (value == null) {
      out.writeByte(NULL);
    } else if (value instanceof String text) {
      out.writeByte(STRING);
      out.writeString(text);
    } else if (value instanceof Long number) {
      out.writeByte(LONG);
      out.writeLong(number);
    } else if (value instanceof Integer number) {
      out.writeByte(INT);
      out.writeInt(number);
    } else if (value instanceof Double number) {
      out.writeByte(DOUBLE);
      out.writeDouble(number);
    } else {
      writeOther(Values.plain(value), out);
    }
  }

  private void writeOther(Object value, ByteSink out) {
    RecordType<?> type = Values.typeOf(value);
    int common = COMMON.indexOf(type.javaClass());
    if (common >= 0) {
      out.writeByte(FIRST_COMMON + common);
    } else if (value instanceof Row row) {
      out.writeByte(ROW);
      out.writeVarInt(row.size());
    } else {
      out.writeByte(type.javaClass() == GenericRecord.class ? SCHEMA : CLASS);
      out.writeString(TypeNames.of(type));
    }
    Codecs.writeNested(type, Codecs.of(type), value, out);
  }

  @Override
  @SuppressWarnings("NullAway") // Null only where null was written.
  public Object read(ByteSource in) {
    int tag = in.readByte();
    return switch (tag) {
      case NULL -> null;
      case STRING -> in.readString();
      case LONG -> in.readLong();
      case INT -> in.readInt();
      case DOUBLE -> in.readDouble();
      case ROW -> Codecs.of(Values.rowType(in.readVarInt())).read(in);
      case SCHEMA, CLASS -> Codecs.of(TypeNames.resolve(requireNonNull(in.readString()))).read(in);
      default -> Codecs.of(Values.typeOfClass(COMMON.get(tag - FIRST_COMMON))).read(in);
    };
  }
}
