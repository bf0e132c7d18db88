package tap.internal.type.avro;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.UUID;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.specific.SpecificData;
import tap.internal.type.ScalarCasts;
import tap.internal.type.ScalarType;
import tap.internal.type.Values;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * Converts between Java scalars and the primitives that an Avro schema stores for them, exactly or
 * not at all. A primitive is a boxed number, a boolean, a {@code String} or a {@code byte[]}. For
 * formats.
 */
public final class AvroScalars {
  /** The schema property that names a {@link Kind} for which Avro has no logical type. */
  public static final String KIND_PROPERTY = "tap.type";

  private static final long BILLION = 1_000_000_000;

  private final Schema schema;
  private final RecordType<?> type;
  private final Kind kind;
  private final boolean direct;

  /** Ticks in a second, for a time or timestamp. */
  private final long ticks;

  private AvroScalars(Schema schema, RecordType<?> type) {
    this.schema = schema;
    this.type = type;
    this.kind = type.kind();
    this.direct = kind == primitiveKind(schema) && schema.getType() != Schema.Type.FIXED;
    this.ticks = ticksPerSecond(schema);
  }

  static long ticksPerSecond(Schema time) {
    String logical = logicalName(time);
    return logical.endsWith("millis") ? 1_000 : logical.endsWith("micros") ? 1_000_000 : BILLION;
  }

  /** The conversions of a primitive or fixed schema, to and from its own {@link #kind}. */
  public static AvroScalars of(Schema schema) {
    return new AvroScalars(schema, ScalarType.of(kind(schema)));
  }

  /** The conversions of a primitive or fixed schema, to and from a type that it stands for. */
  public static AvroScalars of(Schema schema, RecordType<?> type) {
    return new AvroScalars(schema, type);
  }

  /** The schema that Tap gives a scalar kind other than an enum. {@link #kind} is its inverse. */
  static Schema schemaOf(Kind kind) {
    return switch (kind) {
      case BOOLEAN, INT, LONG, FLOAT, DOUBLE, STRING, BYTES ->
          Schema.create(Schema.Type.valueOf(kind.name()));
      case BYTE, SHORT, CHAR -> tagged(Schema.Type.INT, kind);
      case UUID -> LogicalTypes.uuid().addToSchema(Schema.create(Schema.Type.STRING));
      case LOCAL_DATE -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
      case LOCAL_TIME -> LogicalTypes.timeMicros().addToSchema(Schema.create(Schema.Type.LONG));
      case INSTANT -> nanoseconds("timestamp-nanos");
      case LOCAL_DATE_TIME -> nanoseconds("local-timestamp-nanos");
      default -> tagged(Schema.Type.STRING, kind);
    };
  }

  static Schema tagged(Schema.Type primitive, Kind kind) {
    Schema schema = Schema.create(primitive);
    schema.addProp(KIND_PROPERTY, kind.label());
    return schema;
  }

  /** The kind of value that a primitive or fixed schema stands for. */
  public static Kind kind(Schema schema) {
    Kind stored = primitiveKind(schema);
    String declared = schema.getProp(KIND_PROPERTY);
    if (declared != null) {
      for (Kind kind : Kind.values()) {
        boolean small = kind == Kind.BYTE || kind == Kind.SHORT || kind == Kind.CHAR;
        if (kind.label().equals(declared)
            && kind.isScalar()
            && kind != Kind.ENUM
            && stored == (small ? Kind.INT : Kind.STRING)) {
          return kind;
        }
      }
    }
    String javaClass = stored == Kind.STRING ? schema.getProp(SpecificData.CLASS_PROP) : null;
    return switch (javaClass != null ? javaClass : logicalName(schema)) {
      case "decimal", "big-decimal", "java.math.BigDecimal" -> Kind.DECIMAL;
      case "java.math.BigInteger" -> Kind.BIG_INTEGER;
      case "uuid" -> Kind.UUID;
      case "date" -> Kind.LOCAL_DATE;
      case "time-millis", "time-micros" -> Kind.LOCAL_TIME;
      case "timestamp-millis", "timestamp-micros", "timestamp-nanos" -> Kind.INSTANT;
      case "local-timestamp-millis", "local-timestamp-micros", "local-timestamp-nanos" ->
          Kind.LOCAL_DATE_TIME;
      default -> stored;
    };
  }

  /** By name, since the Avro 1.11 of a Hadoop cluster has no classes for these types. */
  private static Schema nanoseconds(String name) {
    Schema plain = Schema.create(Schema.Type.LONG);
    plain.addProp(LogicalType.LOGICAL_TYPE_PROP, name);
    LogicalType known = LogicalTypes.fromSchemaIgnoreInvalid(plain);
    return known == null ? plain : known.addToSchema(Schema.create(Schema.Type.LONG));
  }

  /** The name of a schema's logical type, or "". That of nanoseconds is known to any Avro. */
  public static String logicalName(Schema schema) {
    if (schema.getLogicalType() != null) {
      return schema.getLogicalType().getName();
    }
    String name = schema.getProp(LogicalType.LOGICAL_TYPE_PROP);
    return name != null && schema.getType() == Schema.Type.LONG && name.endsWith("timestamp-nanos")
        ? name
        : "";
  }

  private static Kind primitiveKind(Schema schema) {
    return switch (schema.getType()) {
      case BOOLEAN -> Kind.BOOLEAN;
      case INT -> Kind.INT;
      case LONG -> Kind.LONG;
      case FLOAT -> Kind.FLOAT;
      case DOUBLE -> Kind.DOUBLE;
      case STRING -> Kind.STRING;
      case BYTES, FIXED -> Kind.BYTES;
      default -> throw new TypeException(schema + " is not a scalar");
    };
  }

  /** The schema. */
  public Schema schema() {
    return schema;
  }

  /** The type of the Java values. */
  public RecordType<?> type() {
    return type;
  }

  /** Whether the Java value is the primitive itself. */
  public boolean isDirect() {
    return direct;
  }

  /** Whether a time is within the schema's range and precision. True for other kinds. */
  boolean holds(Object value) {
    try {
      boolean time =
          kind == Kind.INSTANT || kind == Kind.LOCAL_DATE_TIME || kind == Kind.LOCAL_TIME;
      return !time || encode(value) != null;
    } catch (ArithmeticException e) {
      return false;
    }
  }

  /** The Java value of a primitive. */
  public Object toJava(Object raw) {
    if (type.javaClass().isInstance(raw)) {
      return raw;
    }
    try {
      if (raw instanceof String text && schema.getType() == Schema.Type.STRING) {
        return type.parse(text);
      }
      if (raw instanceof byte[] bytes && primitiveKind(schema) == Kind.BYTES) {
        return fromBytes(bytes);
      }
      if ((raw instanceof Integer || raw instanceof Long)
          && (schema.getType() == Schema.Type.INT || schema.getType() == Schema.Type.LONG)) {
        return fromNumber(((Number) raw).longValue());
      }
      return ScalarCasts.cast(raw, type);
    } catch (DateTimeException | ArithmeticException | IllegalArgumentException e) {
      throw new TypeException(raw + " is not a valid " + type + " under the schema " + schema, e);
    }
  }

  private Object fromNumber(long n) {
    return switch (kind) {
      case CHAR -> Character.toChars(n >> 16 == 0 ? (int) n : -1)[0];
      case LOCAL_DATE ->
          n == Integer.MAX_VALUE
              ? LocalDate.MAX
              : n == Integer.MIN_VALUE ? LocalDate.MIN : LocalDate.ofEpochDay(n);
      case LOCAL_TIME -> LocalTime.ofNanoOfDay(Math.multiplyExact(n, BILLION / ticks));
      case INSTANT -> instant(n);
      case LOCAL_DATE_TIME -> LocalDateTime.ofInstant(instant(n), ZoneOffset.UTC);
      default -> ScalarCasts.cast(n, type);
    };
  }

  private Instant instant(long n) {
    return Instant.ofEpochSecond(
        Math.floorDiv(n, ticks), Math.floorMod(n, ticks) * (BILLION / ticks));
  }

  private Object fromBytes(byte[] bytes) {
    if (kind == Kind.UUID) {
      ByteBuffer buffer = ByteBuffer.wrap(bytes);
      return new UUID(buffer.getLong(), buffer.getLong());
    }
    return schema.getLogicalType() instanceof LogicalTypes.Decimal decimal
        ? new BigDecimal(new BigInteger(bytes), decimal.getScale())
        : new Conversions.BigDecimalConversion()
            .fromBytes(ByteBuffer.wrap(bytes), schema, schema.getLogicalType());
  }

  /** The primitive for a Java value. Throws a {@link TypeException} if it would not be exact. */
  public Object toAvro(Object value) {
    if (value.getClass() != type.javaClass()) {
      type.check(value);
    }
    try {
      return direct ? value : encode(value);
    } catch (ArithmeticException e) {
      String shown = value instanceof byte[] bytes ? bytes.length + " bytes" : value.toString();
      throw new TypeException(
          "The Avro type "
              + schema
              + " cannot hold "
              + shown
              + " exactly. Round the value first, or use a wider type",
          e);
    }
  }

  private Object encode(Object value) {
    return switch (schema.getType()) {
      case STRING -> type.format(value);
      case INT -> Math.toIntExact(toNumber(value));
      case LONG -> toNumber(value);
      default -> toBytes(value);
    };
  }

  @SuppressWarnings({"JavaLocalDateTimeGetNano", "JavaLocalTimeGetNano"})
  private long toNumber(Object value) {
    if (value instanceof Instant instant) {
      return toTicks(instant.getEpochSecond(), instant.getNano());
    } else if (value instanceof LocalDateTime time) {
      return toTicks(time.toEpochSecond(ZoneOffset.UTC), time.getNano());
    } else if (value instanceof LocalTime time) {
      return toTicks(time.toSecondOfDay(), time.getNano());
    } else if (value instanceof LocalDate date) {
      // The ends of the int range stand for the ends of time, as they do in databases.
      if (date.equals(LocalDate.MAX) || date.equals(LocalDate.MIN)) {
        return date.getYear() > 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE;
      }
      require(date.toEpochDay() > Integer.MIN_VALUE && date.toEpochDay() < Integer.MAX_VALUE);
      return date.toEpochDay();
    }
    return value instanceof Character character
        ? character.charValue()
        : ((Number) value).longValue();
  }

  private long toTicks(long seconds, int nanos) {
    require(nanos % (BILLION / ticks) == 0);
    long fraction = nanos / (BILLION / ticks);
    return seconds < 0
        ? Math.addExact(Math.multiplyExact(seconds + 1, ticks), fraction - ticks)
        : Math.addExact(Math.multiplyExact(seconds, ticks), fraction);
  }

  private byte[] toBytes(Object value) {
    if (value instanceof UUID uuid) {
      return ByteBuffer.allocate(16)
          .putLong(uuid.getMostSignificantBits())
          .putLong(uuid.getLeastSignificantBits())
          .array();
    }
    if (value instanceof byte[] bytes) {
      require(bytes.length == schema.getFixedSize());
      return bytes;
    }
    BigDecimal number = (BigDecimal) value;
    if (!(schema.getLogicalType() instanceof LogicalTypes.Decimal decimal)) {
      return (byte[])
          Values.plain(
              new Conversions.BigDecimalConversion()
                  .toBytes(number, schema, schema.getLogicalType()));
    }
    byte[] bytes =
        ScalarCasts.unscaled(number, decimal.getPrecision(), decimal.getScale()).toByteArray();
    if (schema.getType() == Schema.Type.BYTES) {
      return bytes;
    }
    byte[] padded = new byte[schema.getFixedSize()];
    Arrays.fill(padded, (byte) (number.signum() < 0 ? -1 : 0));
    System.arraycopy(bytes, 0, padded, padded.length - bytes.length, bytes.length);
    return padded;
  }

  private static void require(boolean exact) {
    if (!exact) {
      throw new ArithmeticException("not exact");
    }
  }
}
