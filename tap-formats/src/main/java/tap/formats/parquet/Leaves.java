package tap.formats.parquet;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.Encoder;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;
import tap.internal.type.avro.AvroScalars;
import tap.internal.type.avro.AvroUnion;
import tap.type.Kind;
import tap.type.RecordType;

/** The Avro schema and encoding of each kind of Parquet column. */
final class Leaves {
  private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;

  private final Column column;
  private final PrimitiveType type;

  private interface Value {
    void copy(ColumnReader in, Encoder out) throws IOException;
  }

  private Leaves(Column column) {
    this.column = column;
    this.type = column.descriptor.getPrimitiveType();
  }

  /** See {@link Hints} for {@code scalar} and {@code encoded}. */
  static Assembler of(
      Column column,
      @Nullable Schema scalar,
      @Nullable Schema encoded,
      Supplier<String> namespace,
      RecordType<?> wanted) {
    Leaves leaves = new Leaves(column);
    if (encoded != null) {
      return leaves.leaf(encoded, (in, out) -> out.writeFixed(in.getBinary().getBytesUnsafe()));
    }
    if (scalar != null) {
      return leaves.hinted(scalar);
    }
    Assembler logical =
        leaves.type.getLogicalTypeAnnotation() == null
            ? null
            : leaves.logical(leaves.type.getLogicalTypeAnnotation());
    return logical != null ? logical : leaves.physical(namespace, wanted);
  }

  private Assembler hinted(Schema schema) {
    return switch (schema.getType()) {
      case ENUM ->
          leaf(
              schema,
              (in, out) ->
                  out.writeEnum(schema.getEnumOrdinal(in.getBinary().toStringUsingUTF8())));
      case FIXED -> leaf(schema, (in, out) -> out.writeFixed(in.getBinary().getBytesUnsafe()));
      case INT -> leaf(schema, (in, out) -> out.writeInt(in.getInteger()));
      default -> bytes(schema);
    };
  }

  private @Nullable Assembler logical(LogicalTypeAnnotation logical) {
    if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
      Schema schema =
          LogicalTypes.decimal(decimal.getPrecision(), decimal.getScale())
              .addToSchema(Schema.create(Schema.Type.BYTES));
      return isNumber()
          ? leaf(schema, (in, out) -> out.writeBytes(BigInteger.valueOf(number(in)).toByteArray()))
          : bytes(schema);
    } else if (logical instanceof TimestampLogicalTypeAnnotation timestamp) {
      return numbers(
          Schema.Type.LONG,
          (timestamp.isAdjustedToUTC() ? "timestamp-" : "local-timestamp-") + timestamp.getUnit());
    } else if (logical instanceof TimeLogicalTypeAnnotation time) {
      return time.getUnit() == LogicalTypeAnnotation.TimeUnit.NANOS
          ? times(Kind.LOCAL_TIME, in -> LocalTime.ofNanoOfDay(in.getLong()))
          : numbers(
              type.getPrimitiveTypeName() == PrimitiveTypeName.INT32
                  ? Schema.Type.INT
                  : Schema.Type.LONG,
              "time-" + time.getUnit());
    } else if (logical instanceof IntLogicalTypeAnnotation whole) {
      return whole(whole);
    } else if (logical.equals(LogicalTypeAnnotation.dateType())) {
      return numbers(Schema.Type.INT, "date");
    } else if (logical.equals(LogicalTypeAnnotation.uuidType())) {
      return leaf(
          schemaOf(Kind.UUID),
          (in, out) -> {
            ByteBuffer bytes = in.getBinary().toByteBuffer().order(ByteOrder.BIG_ENDIAN);
            out.writeString(new UUID(bytes.getLong(), bytes.getLong()).toString());
          });
    } else if (logical.equals(LogicalTypeAnnotation.float16Type())) {
      return leaf(
          schemaOf(Kind.FLOAT),
          (in, out) -> out.writeFloat(halfToFloat(in.getBinary().get2BytesLittleEndian())));
    }
    boolean text =
        List.of(
                LogicalTypeAnnotation.stringType(),
                LogicalTypeAnnotation.enumType(),
                LogicalTypeAnnotation.jsonType())
            .contains(logical);
    return text ? bytes(schemaOf(Kind.STRING)) : null;
  }

  private @Nullable Assembler whole(IntLogicalTypeAnnotation whole) {
    if (whole.isSigned() || whole.getBitWidth() < 32) {
      return null;
    }
    return whole.getBitWidth() == 32
        ? leaf(
            schemaOf(Kind.LONG),
            (in, out) -> out.writeLong(Integer.toUnsignedLong(in.getInteger())))
        : leaf(
            schemaOf(Kind.BIG_INTEGER),
            (in, out) -> out.writeString(Long.toUnsignedString(in.getLong())));
  }

  private Assembler physical(Supplier<String> namespace, RecordType<?> wanted) {
    return switch (type.getPrimitiveTypeName()) {
      case BOOLEAN -> leaf(schemaOf(Kind.BOOLEAN), (in, out) -> out.writeBoolean(in.getBoolean()));
      case INT32 -> leaf(schemaOf(Kind.INT), (in, out) -> out.writeInt(in.getInteger()));
      case INT64 -> leaf(schemaOf(Kind.LONG), (in, out) -> out.writeLong(in.getLong()));
      case FLOAT -> leaf(schemaOf(Kind.FLOAT), (in, out) -> out.writeFloat(in.getFloat()));
      case DOUBLE -> leaf(schemaOf(Kind.DOUBLE), (in, out) -> out.writeDouble(in.getDouble()));
      case BINARY -> bytes(schemaOf(Kind.BYTES));
      case FIXED_LEN_BYTE_ARRAY ->
          hinted(Schema.createFixed("Fixed", null, namespace.get(), type.getTypeLength()));
      case INT96 -> // It does not say whether it is in UTC.
          wanted.kind() == Kind.LOCAL_DATE_TIME
              ? times(
                  Kind.LOCAL_DATE_TIME, in -> LocalDateTime.ofInstant(int96(in), ZoneOffset.UTC))
              : times(Kind.INSTANT, Leaves::int96);
    };
  }

  private static Instant int96(ColumnReader in) {
    ByteBuffer bytes = in.getBinary().toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
    long nanos = bytes.getLong();
    return Instant.ofEpochSecond((bytes.getInt() - JULIAN_DAY_OF_EPOCH) * 86_400, nanos);
  }

  private static float halfToFloat(short half) {
    int exponent = (half >> 10) & 0x1F;
    int fraction = half & 0x3FF;
    float size =
        exponent == 0x1F
            ? (fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN)
            : exponent == 0
                ? Math.scalb((float) fraction, -24)
                : Math.scalb((float) (fraction + 0x400), exponent - 25);
    return half < 0 ? -size : size;
  }

  /** Times that no one Avro type holds: a logical type where it is exact, and else text. */
  private Assembler times(Kind kind, Function<ColumnReader, Object> read) {
    RecordType<?> time = RecordType.ofScalar(kind);
    AvroUnion union = AvroUnion.of(time.schema(), time);
    List<AvroScalars> members = time.schema().getTypes().stream().map(AvroScalars::of).toList();
    return new Assembler(
        time.schema().getTypes(),
        List.of(column),
        (out, first) -> {
          Object value = read.apply(column.current());
          int index = union.indexOf(value);
          out.writeIndex(first + index);
          Object stored = members.get(index).toAvro(value);
          if (stored instanceof Long number) {
            out.writeLong(number);
          } else {
            out.writeString((String) stored);
          }
          column.consume();
        });
  }

  private Assembler numbers(Schema.Type stored, String logical) {
    Schema schema = Schema.create(stored);
    schema.addProp(LogicalType.LOGICAL_TYPE_PROP, logical.toLowerCase(Locale.ROOT));
    return leaf(
        LogicalTypes.fromSchema(schema).addToSchema(Schema.create(stored)),
        (in, out) -> out.writeLong(number(in)));
  }

  private boolean isNumber() {
    return type.getPrimitiveTypeName() == PrimitiveTypeName.INT32
        || type.getPrimitiveTypeName() == PrimitiveTypeName.INT64;
  }

  private long number(ColumnReader in) {
    return type.getPrimitiveTypeName() == PrimitiveTypeName.INT32 ? in.getInteger() : in.getLong();
  }

  /** Avro encodes a string as it does bytes. */
  private Assembler bytes(Schema schema) {
    return leaf(schema, (in, out) -> out.writeBytes(in.getBinary().getBytesUnsafe()));
  }

  private static Schema schemaOf(Kind kind) {
    return RecordType.ofScalar(kind).schema();
  }

  private Assembler leaf(Schema schema, Value value) {
    return Assembler.of(
        schema,
        List.of(column),
        out -> {
          value.copy(column.current(), out);
          column.consume();
        });
  }
}
