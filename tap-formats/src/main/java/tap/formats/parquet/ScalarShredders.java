package tap.formats.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.internal.type.avro.AvroScalars;
import tap.type.Kind;
import tap.type.TypeException;

/** The Parquet column for each Avro scalar. */
final class ScalarShredders {
  private static final LogicalTypeAnnotation TEXT = LogicalTypeAnnotation.stringType();

  private final Schema schema;
  private final String name;
  private final Repetition repetition;

  private ScalarShredders(Schema schema, String name, Repetition repetition) {
    this.schema = schema;
    this.name = name;
    this.repetition = repetition;
  }

  /** {@code hint} is given the schema to read the column by, if its Parquet type does not tell. */
  static Shredder of(
      Schema schema,
      String name,
      Repetition repetition,
      ParquetOptions options,
      Consumer<Schema> hint) {
    ScalarShredders column = new ScalarShredders(schema, name, repetition);
    if (schema.getType() == Schema.Type.ENUM) {
      hint.accept(schema);
      List<Binary> symbols =
          schema.getEnumSymbols().stream()
              .map(symbol -> Binary.fromConstantByteArray(symbol.getBytes(UTF_8)))
              .toList();
      return column.leaf(BINARY, TEXT, (in, out) -> out.addBinary(symbols.get(in.avro.readEnum())));
    }
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal) {
      return column.decimal(decimal.getPrecision(), decimal.getScale());
    }
    Kind kind = AvroScalars.kind(schema);
    if (kind == Kind.UUID || kind == Kind.LOCAL_TIME) {
      return column.text(hint); // Spark refuses a file that has a UUID or TIME column.
    }
    return kind == Kind.DECIMAL && options.precision() > 0
        ? column.decimal(options.precision(), options.scale())
        : column.byKind(hint);
  }

  private Shredder byKind(Consumer<Schema> hint) {
    AvroScalars scalars = AvroScalars.of(schema);
    Kind kind = scalars.type().kind();
    return switch (kind) {
      case BOOLEAN -> leaf(BOOLEAN, null, (in, out) -> out.addBoolean(in.avro.readBoolean()));
      case FLOAT -> leaf(FLOAT, null, (in, out) -> out.addFloat(in.avro.readFloat()));
      case DOUBLE -> leaf(DOUBLE, null, (in, out) -> out.addDouble(in.avro.readDouble()));
      case INT, LONG -> number(null);
      case BYTE, SHORT, CHAR -> {
        hint.accept(schema);
        yield number(LogicalTypeAnnotation.intType(kind == Kind.BYTE ? 8 : 16, kind != Kind.CHAR));
      }
      case STRING -> bytes(BINARY, TEXT, 0);
      case BYTES -> {
        if (schema.getType() != Schema.Type.FIXED) {
          yield bytes(BINARY, null, 0);
        }
        hint.accept(schema);
        yield bytes(
            schema.getFixedSize() == 0 ? BINARY : FIXED_LEN_BYTE_ARRAY,
            null,
            schema.getFixedSize());
      }
      default -> {
        if (schema.getType() == Schema.Type.INT || schema.getType() == Schema.Type.LONG) {
          String logical = schema.getLogicalType().getName();
          yield number(
              kind == Kind.LOCAL_DATE
                  ? LogicalTypeAnnotation.dateType()
                  : timeType(kind, logical.substring(logical.lastIndexOf('-') + 1)));
        }
        yield text(hint);
      }
    };
  }

  private Shredder text(Consumer<Schema> hint) {
    AvroScalars scalars = AvroScalars.of(schema);
    Schema text = Schema.create(Schema.Type.STRING);
    text.addProp(AvroScalars.KIND_PROPERTY, scalars.type().kind().label());
    hint.accept(text);
    return leaf(
        BINARY,
        TEXT,
        (in, out) -> out.addBinary(Binary.fromString(scalars.type().format(in.readJava(scalars)))));
  }

  /**
   * Whether a union is how Avro holds one time: as a logical type, or as text where that cannot.
   */
  static boolean isTimeWithOverflow(List<Schema> members) {
    return members.size() == 2
        && members.get(0).getType() == Schema.Type.LONG
        && members.get(1).getType() == Schema.Type.STRING
        && AvroScalars.kind(members.get(0)) == AvroScalars.kind(members.get(1));
  }

  private static LogicalTypeAnnotation timeType(Kind kind, String unitName) {
    return LogicalTypeAnnotation.timestampType(
        kind == Kind.INSTANT,
        LogicalTypeAnnotation.TimeUnit.valueOf(unitName.toUpperCase(Locale.ROOT)));
  }

  private Shredder decimal(int precision, int scale) {
    AvroScalars from = AvroScalars.of(schema);
    int size = BigInteger.TEN.pow(precision).bitLength() / 8 + 1;
    AvroScalars to =
        AvroScalars.of(
            LogicalTypes.decimal(precision, scale)
                .addToSchema(Schema.createFixed("Decimal", null, null, size)));
    return leaf(
        FIXED_LEN_BYTE_ARRAY,
        LogicalTypeAnnotation.decimalType(scale, precision),
        size,
        (in, out) -> {
          Object value = in.readJava(from);
          try {
            out.addBinary(Binary.fromConstantByteArray((byte[]) to.toAvro(value)));
          } catch (TypeException e) {
            throw FormatException.inField(
                "",
                "",
                name,
                value.toString(),
                "does not fit DECIMAL("
                    + precision
                    + ", "
                    + scale
                    + "). Round it, or give decimals(...) more digits");
          }
        });
  }

  private Shredder number(@Nullable LogicalTypeAnnotation logical) {
    return schema.getType() == Schema.Type.INT
        ? leaf(INT32, logical, (in, out) -> out.addInteger(in.avro.readInt()))
        : leaf(INT64, logical, (in, out) -> out.addLong(in.avro.readLong()));
  }

  private Shredder bytes(
      PrimitiveTypeName stored, @Nullable LogicalTypeAnnotation logical, int length) {
    return leaf(
        stored,
        logical,
        length,
        (in, out) -> out.addBinary(Binary.fromConstantByteArray(in.readBytes(schema))));
  }

  private Shredder leaf(
      PrimitiveTypeName stored, @Nullable LogicalTypeAnnotation logical, Shredder.Step step) {
    return leaf(stored, logical, 0, step);
  }

  private Shredder leaf(
      PrimitiveTypeName stored,
      @Nullable LogicalTypeAnnotation logical,
      int length,
      Shredder.Step step) {
    return new Shredder(
        Types.primitive(stored, repetition).length(length).as(logical).named(name), step);
  }
}
