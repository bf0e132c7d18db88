package tap.formats.parquet;

import java.io.IOException;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.Type;

/** A Parquet field, and the step that moves one Avro-encoded value into its columns. */
record Shredder(Type type, Step step) {
  /** Moves a value, or a group's fields. */
  interface Step {
    void copy(Datum in, RecordConsumer out) throws IOException;
  }

  /** Writes one value as this field, which is at a position in its group. */
  void writeField(Datum in, RecordConsumer out, int position) throws IOException {
    out.startField(type.getName(), position);
    step.copy(in, out);
    out.endField(type.getName(), position);
  }
}
