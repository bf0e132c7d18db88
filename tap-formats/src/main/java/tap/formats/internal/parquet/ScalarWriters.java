package tap.formats.internal.parquet;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.formats.internal.parquet.ParquetOptions.DecimalSize;
import tap.internal.type.ScalarCasts;
import tap.internal.type.Utf8Text;
import tap.internal.type.Values;
import tap.internal.type.avro.AvroScalars;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * The column for each scalar. Its type follows from the record type and the options, never from the
 * values, so all parts of an output agree.
 */
final class ScalarWriters {
  /** What Spark, too, takes for a {@code BigDecimal}. */
  private static final DecimalSize USUAL_DIGITS = new DecimalSize(38, 18);

  private static final int INT_DIGITS = 9;
  private static final long BILLION = 1_000_000_000;

  /** The names of the fields that hold decimals or timestamps. */
  final Set<String> tunable = new TreeSet<>();

  private final FieldWriters file;

  ScalarWriters(FieldWriters file) {
    this.file = file;
  }

  FieldWriter.Step of(RecordType<?> type, @Nullable Schema schema, FieldPlace place) {
    Kind kind = type.kind();
    return switch (kind) {
      case BOOLEAN -> {
        ChunkWriter out = plain(place, PhysicalType.BOOLEAN);
        yield (value, level) -> out.add(level, (Boolean) value ? 1 : 0);
      }
      case INT -> {
        ChunkWriter out = plain(place, PhysicalType.INT32);
        yield (value, level) -> out.add(level, (Integer) value);
      }
      case LONG -> {
        ChunkWriter out = plain(place, PhysicalType.INT64);
        yield (value, level) -> out.add(level, (Long) value);
      }
      case FLOAT -> {
        ChunkWriter out = plain(place, PhysicalType.FLOAT);
        yield (value, level) -> out.add(level, Float.floatToRawIntBits((Float) value));
      }
      case DOUBLE -> {
        ChunkWriter out = plain(place, PhysicalType.DOUBLE);
        yield (value, level) -> out.add(level, Double.doubleToRawLongBits((Double) value));
      }
      case BYTE, SHORT, CHAR -> small(type, place);
      case BYTES -> bytes(schema, place);
      case LOCAL_DATE -> {
        ChunkWriter out = column(place, PhysicalType.INT32, LogicalType.of(LogicalType.DATE));
        yield (value, level) -> out.add(level, day((LocalDate) value));
      }
      case INSTANT, LOCAL_DATE_TIME -> timestamps(kind, schema, place);
      case DECIMAL -> decimals(type, schema, place);
      case ENUM -> symbols(type, place);
      // Also UUIDs and times of day, since Spark refuses a file with a column of those types.
      default -> text(type, place);
    };
  }

  private ChunkWriter plain(FieldPlace place, PhysicalType stored) {
    return column(place, stored, LogicalType.of(LogicalType.NONE));
  }

  private ChunkWriter column(FieldPlace place, PhysicalType stored, LogicalType logical) {
    return file.column(place, stored, 0, logical, false);
  }

  private void hint(FieldPlace place, String schema) {
    file.hints.put(Hints.key(Hints.SCALAR, place.path()), schema);
  }

  private FieldWriter.Step small(RecordType<?> type, FieldPlace place) {
    Kind kind = type.kind();
    hint(place, Hints.scalar(kind));
    LogicalType logical = LogicalType.integer(kind == Kind.BYTE ? 8 : 16, kind != Kind.CHAR);
    ChunkWriter out = column(place, PhysicalType.INT32, logical);
    return (value, level) -> {
      type.check(value);
      out.add(level, value instanceof Character c ? c.charValue() : ((Number) value).intValue());
    };
  }

  private FieldWriter.Step text(RecordType<?> type, FieldPlace place) {
    ChunkWriter out = column(place, PhysicalType.BYTE_ARRAY, LogicalType.of(LogicalType.STRING));
    if (type.kind() == Kind.STRING) {
      return (value, level) -> out.add(level, Utf8Text.encode((String) value));
    }
    hint(place, Hints.scalar(type.kind()));
    return (value, level) -> out.add(level, Utf8Text.encode(type.format(value)));
  }

  private FieldWriter.Step symbols(RecordType<?> type, FieldPlace place) {
    Schema schema = type.schema();
    hint(place, schema.toString());
    ChunkWriter out = column(place, PhysicalType.BYTE_ARRAY, LogicalType.of(LogicalType.STRING));
    List<byte[]> symbols = schema.getEnumSymbols().stream().map(Utf8Text::encode).toList();
    return (value, level) -> out.add(level, symbols.get(type.symbolIndex(value)));
  }

  private FieldWriter.Step bytes(@Nullable Schema schema, FieldPlace place) {
    int size = schema != null && schema.getType() == Schema.Type.FIXED ? schema.getFixedSize() : -1;
    if (size >= 0) {
      hint(place, String.valueOf(schema));
    }
    PhysicalType stored = size > 0 ? PhysicalType.FIXED_LEN_BYTE_ARRAY : PhysicalType.BYTE_ARRAY;
    ChunkWriter out = file.column(place, stored, size, LogicalType.of(LogicalType.NONE), false);
    return (value, level) -> {
      byte[] bytes = (byte[]) Values.plain(value);
      if (size >= 0 && bytes.length != size) {
        throw new TypeException("its schema wants " + size + " bytes, not " + bytes.length);
      }
      out.add(level, bytes);
    };
  }

  /** The ends of the int range stand for the ends of time, as they do in databases. */
  private static int day(LocalDate date) {
    long day = date.toEpochDay();
    if (day > Integer.MIN_VALUE && day < Integer.MAX_VALUE) {
      return (int) day;
    } else if (date.equals(LocalDate.MAX) || date.equals(LocalDate.MIN)) {
      return day > 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE;
    }
    throw new TypeException(date + " is outside the years that a Parquet date reaches");
  }

  private FieldWriter.Step timestamps(Kind kind, @Nullable Schema schema, FieldPlace place) {
    tunable.add(place.name());
    Set<String> fine = file.options.nanoseconds();
    int digits = fine.contains("") || fine.contains(place.name()) ? 9 : 6;
    String unit = schema == null ? "" : AvroScalars.logicalName(schema);
    if (!unit.isEmpty()) {
      digits = unit.endsWith("millis") ? 3 : unit.endsWith("micros") ? 6 : 9;
    }
    LogicalType logical = LogicalType.timestamp(digits, kind == Kind.INSTANT);
    ChunkWriter out = column(place, PhysicalType.INT64, logical);
    return (value, level) -> out.add(level, ticks(value, logical, place.name()));
  }

  private static long ticks(Object value, LogicalType logical, String field)
      throws FormatException {
    Instant instant =
        logical.flag() ? (Instant) value : ((LocalDateTime) value).toInstant(ZoneOffset.UTC);
    long ticks = logical.ticksPerSecond();
    long seconds = instant.getEpochSecond();
    int nanos = instant.getNano();
    String problem;
    if (nanos % (BILLION / ticks) != 0) {
      problem =
          logical.size() == 3
              ? "does not fit the milliseconds of its schema. Truncate it"
              : "does not fit this column's microseconds. Use truncatedTo(ChronoUnit.MICROS), or"
                  + " ParquetFormat's nanoseconds(), which Spark does not read";
    } else {
      try {
        long borrowed =
            seconds < 0 ? 1 : 0; // So that the least value does not overflow on the way.
        return Math.addExact(
            Math.multiplyExact(seconds + borrowed, ticks),
            nanos / (BILLION / ticks) - borrowed * ticks);
      } catch (ArithmeticException e) {
        problem =
            logical.size() == 9
                ? "is outside the years 1677 to 2262 that this column's nanoseconds reach. Truncate"
                    + " its values and use ParquetFormat's microseconds(), or write Avro"
                : "is outside the years that a Parquet timestamp reaches. Write null in its place,"
                    + " or Avro";
      }
    }
    throw FormatException.inField("", "", field, value.toString(), problem);
  }

  private FieldWriter.Step decimals(RecordType<?> type, @Nullable Schema schema, FieldPlace place) {
    tunable.add(place.name());
    DecimalSize chosen = file.options.decimals().get(place.name());
    if (chosen == null
        && schema != null
        && schema.getLogicalType() instanceof LogicalTypes.Decimal own) {
      chosen = new DecimalSize(own.getPrecision(), own.getScale());
    }
    chosen = chosen != null ? chosen : file.options.decimals().get("");
    if (chosen == null) {
      file.hints.put(Hints.key(Hints.SCALES, place.path()), "true");
      return decimals(USUAL_DIGITS, true, place);
    }
    return chosen.precision() == 0 ? text(type, place) : decimals(chosen, false, place);
  }

  private FieldWriter.Step decimals(DecimalSize digits, boolean keepsScales, FieldPlace place) {
    int precision = digits.precision();
    int width = Decimals.width(precision);
    PhysicalType stored =
        precision > Decimals.LONG_DIGITS
            ? PhysicalType.FIXED_LEN_BYTE_ARRAY
            : precision > INT_DIGITS ? PhysicalType.INT64 : PhysicalType.INT32;
    LogicalType logical = LogicalType.decimal(precision, digits.scale());
    ChunkWriter out = file.column(place, stored, width, logical, keepsScales);
    return (value, level) -> {
      BigDecimal number = (BigDecimal) value;
      BigInteger unscaled;
      try {
        unscaled = ScalarCasts.unscaled(number, precision, digits.scale());
      } catch (ArithmeticException e) {
        throw FormatException.inField(
            "",
            "",
            place.name(),
            number.toString(),
            ("does not fit DECIMAL(%d, %d). Round it, or use ParquetFormat's decimals(\"%s\","
                    + " precision, scale) or decimalsAsText()")
                .formatted(precision, digits.scale(), place.name()));
      }
      if (stored.isBytes()) {
        out.add(level, Decimals.toBytes(unscaled, width));
      } else {
        out.add(level, unscaled.longValue());
      }
      out.addScale(number.scale());
    };
  }
}
