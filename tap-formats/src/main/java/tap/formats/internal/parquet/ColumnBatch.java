package tap.formats.internal.parquet;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tap.type.Field;
import tap.type.Kind;

/**
 * The values of one column outside any list or group, for the rows of a batch. It is decoded only
 * if some row is wanted, and objects are made only for those rows.
 */
final class ColumnBatch {
  final LeafReader reader;
  final ChunkReader chunk;
  final Field target;

  /** Whether the field is a primitive of a class, and so is held in {@link #numbers}. */
  private final boolean primitive;

  /** Whether the stored numbers are the field's values, or their bits. */
  private final boolean asStored;

  private final long[] numbers;
  private @Nullable Object[] objects = {};
  private int rows;
  private boolean decoded;
  private boolean filled;

  ColumnBatch(LeafReader reader, Field target, boolean ofClass) {
    this.reader = reader;
    this.chunk = reader.chunk;
    this.target = target;
    primitive = ofClass && !target.type().isNullable();
    asStored = isWholeNumber() || (reader.isUnconverted() && isStoredBits());
    numbers = new long[primitive ? ChunkReader.BATCH : 0];
  }

  private boolean isStoredBits() {
    return reader.kind == chunk.column.storedKind() && !chunk.column.stored().isBytes();
  }

  /** Whether each stored number is the value of an int or long field. */
  boolean isWholeNumber() {
    LeafColumn column = chunk.column;
    Kind wanted = target.type().kind();
    return (reader.kind == Kind.INT || reader.kind == Kind.LONG)
        && column.stored().isWholeNumber()
        && !column.isUnsigned()
        && (wanted == Kind.LONG || wanted == column.storedKind());
  }

  /** Moves on to a batch of so many rows. */
  void start(int count) {
    rows = count;
    decoded = false;
    filled = false;
    if (!primitive) {
      objects = new Object[count]; // Stores into a young array cost the collector least.
    }
  }

  void decode() throws IOException {
    if (!decoded) {
      chunk.decode(rows);
      decoded = true;
    }
  }

  /** Ends the batch. */
  void skipIfUnused() throws IOException {
    if (!decoded) {
      chunk.skip(rows);
    }
  }

  /** The array that a {@link RecordBuilder} reads, valid for this batch. */
  Object array() {
    return primitive ? numbers : objects;
  }

  /**
   * Puts the values of some rows in the {@link #array}. Later calls in the batch may only name rows
   * among these.
   *
   * @return false if one of them does not fit the field
   */
  boolean fill(int[] selected, int count) throws IOException {
    if (filled) {
      return true;
    }
    decode();
    @Nullable Object[] entries = primitive || chunk.column.hasScales() ? null : reader.entries();
    if (primitive && asStored && !chunk.hasNulls) {
      gather(chunk.values.numbers, chunk.index, selected, count, numbers);
      filled = true;
    } else if (entries != null) {
      int done = 0;
      while ((done = gather(entries, chunk.index, selected, done, count, objects)) < count) {
        if (!fill(selected[done++])) {
          return false;
        }
      }
      filled = true;
    } else {
      filled = fillEach(selected, count);
    }
    return filled;
  }

  private static void gather(long[] values, int[] index, int[] selected, int count, long[] out) {
    for (int i = 0; i < count; i++) {
      int row = selected[i];
      out[row] = values[index[row]];
    }
  }

  /** Stops at a row that is null or whose object is yet to be made, and gives its rank. */
  private static int gather(
      @Nullable Object[] entries,
      int[] index,
      int[] selected,
      int from,
      int count,
      @Nullable Object[] out) {
    for (int i = from; i < count; i++) {
      int row = selected[i];
      int at = index[row];
      Object entry = at < 0 ? null : entries[at];
      if (entry == null) {
        return i;
      }
      out[row] = entry;
    }
    return count;
  }

  private boolean fillEach(int[] selected, int count) throws IOException {
    for (int i = 0; i < count; i++) {
      if (!fill(selected[i])) {
        return false;
      }
    }
    return true;
  }

  /** The same for one row of a batch that is decoded. */
  boolean fill(int row) throws IOException {
    Object value = reader.get(row);
    if (value instanceof Misfit) {
      return false;
    } else if (primitive) {
      numbers[row] = bits(requireNonNull(value));
    } else {
      objects[row] = value;
    }
    return true;
  }

  private static long bits(Object value) {
    if (value instanceof Double number) {
      return Double.doubleToRawLongBits(number);
    } else if (value instanceof Float number) {
      return Float.floatToRawIntBits(number);
    } else if (value instanceof Boolean flag) {
      return flag ? 1 : 0;
    }
    return value instanceof Character letter ? letter.charValue() : ((Number) value).longValue();
  }
}
