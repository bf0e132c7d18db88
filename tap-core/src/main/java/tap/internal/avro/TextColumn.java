package tap.internal.avro;

import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * Reads a table's column of text as a declared scalar. A table that was converted without a class
 * has only such columns, and a class that could read it before must still be able to.
 */
public final class TextColumn {
  private static final Schema STRING = Schema.create(Schema.Type.STRING);
  private static final Schema NULL = Schema.create(Schema.Type.NULL);
  private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

  private TextColumn() {}

  /** The reader, or null if this is no such column. */
  static @Nullable ValueReader reader(
      Schema record, Schema column, RecordType<?> type, ValueReaders resolver) {
    Kind kind = type.kind();
    List<Schema> members = column.isUnion() ? column.getTypes() : List.of(column);
    if (!record.getName().equals("Row")
        || !kind.isScalar()
        || kind == Kind.STRING
        || kind == Kind.BYTES
        || !members.contains(STRING)
        || !List.of(STRING, NULL).containsAll(members)) {
      return null;
    }
    ValueReader texts = resolver.reader(column, RecordType.of(String.class).nullable());
    ValueReader nulls = resolver.reader(NULL, type);
    return in -> texts.read(in) instanceof String text ? parse(type, text) : nulls.read(in);
  }

  /** The value of a cell. Throws a {@link TypeException} if it is none of the type. */
  public static Object parse(RecordType<?> type, String text) {
    Object value = type.parse(text);
    if ((value instanceof Double || value instanceof Float) && !NOT_FINITE.contains(text)) {
      // Java's own parsing takes "1f", and makes 1e999 infinite and 1e-999 zero.
      BigDecimal exact = RecordType.of(BigDecimal.class).parse(text);
      double number = ((Number) value).doubleValue();
      if (Double.isInfinite(number) || (number == 0 && exact.signum() != 0)) {
        throw new TypeException(
            FormatException.quote(text) + " does not fit a " + type + ". Declare a BigDecimal");
      }
    }
    return value;
  }
}
