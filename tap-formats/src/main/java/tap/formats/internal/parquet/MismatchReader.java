package tap.formats.internal.parquet;

import java.io.IOException;
import tap.type.RecordType;

/** Reads a field whose values never fit the declared type, though its nulls may. */
final class MismatchReader extends FieldReader {
  private final FieldReader asStored;
  private final String problem;

  MismatchReader(RecordType<?> type, FieldReader asStored, String problem) {
    super(asStored.field, type);
    this.asStored = asStored;
    this.problem = problem;
    columns.addAll(asStored.columns);
  }

  @Override
  Object readPresent() throws IOException {
    return new Misfit("", problem, Misfit.show(asStored.readPresent()));
  }
}
