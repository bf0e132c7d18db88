package tap.internal.files;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.format.Format;
import tap.format.FormatException;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.internal.type.Projection;
import tap.type.Field;
import tap.type.RecordType;
import tap.type.Row;
import tap.type.TypeException;

/**
 * Divides a record between the {@code name=value} folders above a file and the file itself, which
 * holds rows of the other fields.
 */
final class PartitionFields<T> {
  final RecordType<T> type;
  final List<Field> inFolders;
  final List<Field> inFile;
  final RecordType<Row> rows;

  /** False if the file holds whole records after all. */
  final boolean divided;

  PartitionFields(RecordType<T> type, Format format, List<Field> inFolders) {
    this.type = type;
    this.inFolders = inFolders;
    this.inFile = type.fields().stream().filter(field -> !inFolders.contains(field)).toList();
    this.rows = Projection.of(type, inFile);
    this.divided = !inFile.isEmpty() && holds(format, rows);
  }

  /**
   * The division of an output. Its files keep the field if they would have no other, or if their
   * format holds only whole objects, as Protobuf does.
   */
  static <T> PartitionFields<T> forOutput(RecordType<T> type, Format format, String name) {
    Field field = type.field(name).orElse(null);
    if (field == null) {
      List<String> names = type.fields().stream().map(Field::name).toList();
      throw new IllegalArgumentException(
          type + " has no field " + name + ". Its fields: " + String.join(", ", names));
    }
    if (!field.type().kind().isScalar()) {
      throw new IllegalArgumentException(
          "a " + field.type() + " cannot name a folder. Partition by a string, number or date");
    }
    return new PartitionFields<>(type, format, List.of(field));
  }

  private static boolean holds(Format format, RecordType<?> type) {
    try {
      format.check(type);
      return true;
    } catch (IllegalArgumentException | TypeException refused) {
      return false;
    }
  }

  /** The partition that a record belongs to. */
  PartitionName partitionOf(T record) throws FormatException {
    if (record == null) {
      throw new FormatException("a null record belongs to no partition");
    }
    type.check(record);
    Field field = inFolders.get(0);
    Object value = field.get(record);
    return new PartitionName(field.name(), value == null ? null : field.type().format(value));
  }

  /** Starts a part in a partition's folder. */
  RecordWriter<T> create(
      PartFiles<T> files, PartitionName partition, int part, WriteContext context)
      throws IOException {
    String folder = partition.folder();
    if (!divided) {
      return files.create(folder, part, partition.fileMark(), type, context);
    }
    RecordWriter<Row> writer = files.create(folder, part, partition.fileMark(), rows, context);
    @Nullable Object[] values = new Object[inFile.size()];
    return new RecordWriter<>() {
      @Override
      public void write(T record) throws IOException {
        for (int i = 0; i < values.length; i++) {
          values[i] = inFile.get(i).get(record);
        }
        writer.write(rows.create(values));
      }

      @Override
      public void close() throws IOException {
        writer.close();
      }
    };
  }
}
