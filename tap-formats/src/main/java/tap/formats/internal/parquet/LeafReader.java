package tap.formats.internal.parquet;

import java.io.IOException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/** Makes the values of one column into instances of a declared scalar type. */
final class LeafReader extends FieldReader {

  /** What is done with the value that a stored one stands for. */
  interface Conversion {
    @Nullable Object apply(Object value) throws IOException;
  }

  final ChunkReader chunk;

  /** The kind that stored values are taken as. */
  final Kind kind;

  private final @Nullable Conversion conversion;
  private final RowSize rowSize;

  /** Whether one object may stand in many records. */
  final boolean isShared;

  private @Nullable PlainValues dictionary;
  private @Nullable Object[] entries = {};

  LeafReader(
      ParquetField field,
      RecordType<?> type,
      ChunkReader chunk,
      Kind kind,
      @Nullable Conversion conversion,
      RowSize rowSize) {
    super(field, type);
    this.chunk = chunk;
    this.kind = kind;
    this.conversion = conversion;
    this.rowSize = rowSize;
    isShared = type.kind().isScalar() && type.kind() != Kind.BYTES;
    columns.add(chunk);
  }

  /** Whether a value is the very one that the stored value stands for. */
  boolean isUnconverted() {
    return conversion == null;
  }

  @Override
  @Nullable Object read() throws IOException {
    return readPresent();
  }

  @Override
  @Nullable Object readPresent() throws IOException {
    int slot = chunk.take();
    int at = chunk.index[slot];
    if (at < 0 && !field.optional()) {
      throw new IOException("column " + chunk.column.name() + " lacks a value");
    }
    rowSize.add(at >= 0 && chunk.column.stored().isBytes() ? chunk.values.lengths[at] : 0);
    return get(slot);
  }

  /** The value in a slot of the column's batch, or a {@link Misfit}. */
  @Nullable Object get(int slot) throws IOException {
    int at = chunk.index[slot];
    if (at < 0) {
      return type.isNullable() ? null : Misfit.ofNull();
    }
    @Nullable Object[] known = entries();
    Object value = known == null ? null : known[at];
    int scale = chunk.scale(slot);
    if (value == null
        || (chunk.column.hasScales()
            && value instanceof BigDecimal decimal
            && decimal.scale() != scale)) {
      value = convert(chunk.values, at, scale);
      if (known != null && !(value instanceof Misfit)) {
        known[at] = value;
      }
    }
    return value;
  }

  /** The objects made so far for the batch's dictionary; null if they are not kept. */
  @Nullable Object @Nullable [] entries() {
    if (!isShared || !chunk.usesDictionary() || (chunk.column.hasScales() && conversion != null)) {
      return null;
    }
    if (dictionary != chunk.values) {
      dictionary = chunk.values;
      entries = new Object[dictionary.capacity()];
    }
    return entries;
  }

  /** The value at a position, or a {@link Misfit}. */
  @Nullable Object convert(PlainValues values, int at, int scale) throws IOException {
    if (chunk.column.stored().isBytes()) {
      rowSize.check(values.lengths[at]);
    }
    Object value = null;
    try {
      value = StoredValues.get(chunk.column, kind, values, at, scale);
      return conversion == null ? value : conversion.apply(value);
    } catch (TypeException e) {
      if (value == null) {
        value =
            chunk.column.stored().isBytes()
                ? StoredValues.get(chunk.column, Kind.BYTES, values, at, scale)
                : values.numbers[at];
      }
      return Misfit.of(e, Misfit.show(value));
    }
  }
}
