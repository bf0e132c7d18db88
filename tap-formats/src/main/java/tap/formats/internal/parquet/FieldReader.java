package tap.formats.internal.parquet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.type.RecordType;

/** Takes the values of one field from the columns below it, one value at a time. */
abstract class FieldReader {
  final ParquetField field;
  final RecordType<?> type;

  /** The columns below the field that are read. */
  final List<ChunkReader> columns = new ArrayList<>();

  FieldReader(ParquetField field, RecordType<?> type) {
    this.field = field;
    this.type = type;
  }

  /** The next value, or a {@link Misfit}. */
  @Nullable Object read() throws IOException {
    if (field.optional() && !enter(field.definition())) {
      return type.isNullable() ? null : Misfit.ofNull();
    }
    return readPresent();
  }

  /** The next value, which is known not to be null. */
  abstract @Nullable Object readPresent() throws IOException;

  /** Whether the next value is defined at a level. If not, its columns move on. */
  final boolean enter(int level) throws IOException {
    if (columns.get(0).isDefined(level)) {
      return true;
    }
    for (ChunkReader column : columns) {
      if (column.isDefined(level)) {
        throw new IOException("the columns of " + field.name() + " disagree on whether it is null");
      }
      column.take();
    }
    return false;
  }
}
