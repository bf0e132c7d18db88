package tap.formats.internal.parquet;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.format.Constraint;
import tap.type.Kind;

/** Tells from the least and greatest values of its chunks that a row group has no wanted row. */
final class Statistics {
  private Statistics() {}

  static boolean excludes(
      Footer.RowGroup group, List<Constraint> constraints, List<ColumnBatch> batches)
      throws IOException {
    for (Constraint constraint : constraints) {
      for (ColumnBatch batch : batches) {
        if (batch.target.name().equals(constraint.field())
            && excludes(group.chunks().get(batch.chunk.column.index()), constraint, batch.reader)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean excludes(Footer.Chunk chunk, Constraint constraint, LeafReader reader)
      throws IOException {
    LeafColumn column = reader.chunk.column;
    ThriftStruct statistics = chunk.statistics();
    if (statistics == null
        || (column.maxDefinition() > 0 && chunk.nulls() != 0)
        || !keepsOrder(reader)) {
      return false;
    }
    // The older pair of fields holds extremes in signed order, whatever the type.
    boolean newer = statistics.has(5) && statistics.has(6);
    boolean older = statistics.has(1) && statistics.has(2) && column.stored().isWholeNumber();
    if (!newer && (!older || column.isUnsigned())) {
      return false;
    }
    Object least = value(reader, statistics.bytes(newer ? 6 : 2));
    Object greatest = value(reader, statistics.bytes(newer ? 5 : 1));
    return least != null
        && greatest != null
        && reader.type.erased().order().compare(least, greatest) <= 0
        && !constraint.allowsAny(reader.type, least, greatest);
  }

  /** Whether the field's values are in the order of the stored ones. */
  private static boolean keepsOrder(LeafReader reader) {
    LeafColumn column = reader.chunk.column;
    Kind wanted = reader.type.kind();
    if (column.stored().isBytes()) {
      return column.logical().id() == LogicalType.DECIMAL
          ? wanted.isNumber() && column.stored() == PhysicalType.FIXED_LEN_BYTE_ARRAY
          : wanted == Kind.STRING && column.stored() == PhysicalType.BYTE_ARRAY;
    }
    return column.stored() != PhysicalType.BOOLEAN && (reader.isUnconverted() || wanted.isNumber());
  }

  /** An extreme as the field would hold it; null if it is none that can be compared. */
  private static @Nullable Object value(LeafReader reader, byte[] extreme) throws IOException {
    LeafColumn column = reader.chunk.column;
    PlainValues values = new PlainValues(column, 1);
    if (column.width() == 0) {
      values.bytes = extreme;
      values.lengths[0] = extreme.length;
    } else if (extreme.length == column.width()) {
      values.read(Footer.littleEndian(extreme), 1);
    } else {
      return null;
    }
    Object value = reader.convert(values, 0, column.logical().scale());
    boolean nan = value instanceof Number number && Double.isNaN(number.doubleValue());
    return nan || value instanceof Misfit ? null : value;
  }
}
