package tap.formats.internal.parquet;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * Puts the values of one field into the columns below it.
 *
 * @param definition the definition level at which the field is not null
 */
record FieldWriter(
    RecordType<?> type, boolean optional, int definition, List<ChunkWriter> columns, Step step) {

  /** Writes a value that is not null. */
  interface Step {
    /** The first entry that it adds to each column gets the given repetition level. */
    void write(Object value, int repetition) throws IOException;
  }

  void write(@Nullable Object value, int repetition) throws IOException {
    if (value != null) {
      step.write(value, repetition);
    } else if (optional) {
      writeAbsent(repetition, definition - 1);
    } else {
      throw new TypeException(
          "a " + type + " is null, which its schema does not allow. Give it a value");
    }
  }

  /** Notes in each column that nothing is there below a definition level. */
  void writeAbsent(int repetition, int level) throws IOException {
    for (ChunkWriter column : columns) {
      column.addNull(repetition, level);
    }
  }
}
