package tap.internal.files;

import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.type.Field;
import tap.type.Row;
import tap.type.TypeException;

/** Makes whole records of the rows in a partition's file and the values of its folders. */
final class RestoringReader<T> implements RecordReader<T> {
  private final RecordReader<Row> reader;
  private final PartitionFields<T> fields;
  private final @Nullable Object[] values;
  private final String path;
  private final ReadContext context;
  private @Nullable T record;

  RestoringReader(
      RecordReader<Row> reader,
      PartitionFields<T> fields,
      @Nullable Object[] values,
      String path,
      ReadContext context) {
    this.reader = reader;
    this.fields = fields;
    this.values = values;
    this.path = path;
    this.context = context;
  }

  @Override
  public boolean next() throws IOException {
    while (reader.next()) {
      Row row = reader.record();
      for (int i = 0; i < fields.inFile.size(); i++) {
        values[fields.inFile.get(i).index()] = row.get(i);
      }
      for (Field field : fields.inFolders) {
        if (values[field.index()] instanceof byte[] shared) {
          values[field.index()] = shared.clone();
        }
      }
      try {
        record = fields.type.create(values);
        return true;
      } catch (RuntimeException e) {
        String reason = e instanceof TypeException ? String.valueOf(e.getMessage()) : e.toString();
        context.reject(new FormatException(path, position(), reason, e), row.toString());
      }
    }
    return false;
  }

  @Override
  public T record() {
    return Objects.requireNonNull(record);
  }

  @Override
  public String position() {
    return reader.position();
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
