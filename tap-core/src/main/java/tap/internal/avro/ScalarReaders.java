package tap.internal.avro;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericFixed;
import org.jspecify.annotations.Nullable;
import tap.internal.type.ScalarCasts;
import tap.internal.type.avro.AvroScalars;
import tap.type.Kind;
import tap.type.RecordType;

/** Reads a primitive, fixed or enum as a declared type. */
final class ScalarReaders {
  private ScalarReaders() {}

  static ValueReader of(Schema written, RecordType<?> type) {
    if (written.getType() == Schema.Type.ENUM) {
      return symbols(written, type);
    }
    ValueReader primitive = primitive(written);
    if (written.getType() == Schema.Type.FIXED
        && GenericFixed.class.isAssignableFrom(type.javaClass())) {
      return in -> type.create(new @Nullable Object[] {primitive.read(in)});
    }
    AvroScalars scalars = AvroScalars.of(written);
    Kind stored =
        written.getType() == Schema.Type.FIXED
            ? Kind.BYTES
            : Kind.valueOf(written.getType().name());
    Kind logical = scalars.type().kind();
    if (stored == type.kind()) {
      return primitive;
    }
    if (logical == type.kind()) {
      return in -> scalars.toJava(requireNonNull(primitive.read(in)));
    }
    if (ScalarCasts.canCast(logical, type.kind())) {
      return in -> ScalarCasts.cast(scalars.toJava(requireNonNull(primitive.read(in))), type);
    }
    if (stored == Kind.INT && type.kind() == Kind.LONG) {
      return in -> (long) in.readInt();
    }
    if (stored == Kind.STRING && (type.kind() == Kind.DECIMAL || type.kind() == Kind.BIG_INTEGER)) {
      return in -> type.parse(in.readString()); // As Avro's reflection writes them.
    }
    throw ValueReaders.mismatch(written, type);
  }

  private static ValueReader primitive(Schema written) {
    return switch (written.getType()) {
      case BOOLEAN -> in -> in.readBoolean();
      case INT -> in -> in.readInt();
      case LONG -> in -> in.readLong();
      case FLOAT -> in -> in.readFloat();
      case DOUBLE -> in -> in.readDouble();
      case STRING -> BlockInput::readString;
      case BYTES -> in -> in.readFixed(in.readLength());
      default -> in -> in.readFixed(written.getFixedSize());
    };
  }

  private static ValueReader symbols(Schema written, RecordType<?> type) {
    List<String> symbols = written.getEnumSymbols();
    if (type.kind() == Kind.STRING) {
      return in -> symbols.get(in.readIndex(symbols.size()));
    }
    if (type.kind() != Kind.ENUM) {
      throw ValueReaders.mismatch(written, type);
    }
    Schema declared = type.nonNull().schema();
    int[] indexes = new int[symbols.size()];
    for (int i = 0; i < indexes.length; i++) {
      int index =
          Math.max(
              type.symbols().indexOf(symbols.get(i)),
              declared.getEnumSymbols().indexOf(symbols.get(i)));
      indexes[i] =
          index >= 0 || declared.getEnumDefault() == null
              ? index
              : declared.getEnumOrdinal(declared.getEnumDefault());
    }
    return in -> {
      int index = in.readIndex(indexes.length);
      if (indexes[index] < 0) {
        throw new BadDatum(
            symbols.get(index)
                + " is not one of "
                + type
                + "'s symbols "
                + type.symbols()
                + ". Add it, or read the field as a String");
      }
      return type.symbolValue(indexes[index]);
    };
  }
}
