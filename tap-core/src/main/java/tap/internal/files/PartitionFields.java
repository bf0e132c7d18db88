package tap.internal.files;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.format.Format;
import tap.format.FormatException;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.internal.storage.PathNames;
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
   * The division of an output. Its files keep the fields if they would have no other, or if their
   * format holds only whole objects, as Protobuf does.
   *
   * @param names the fields, outermost folder first, with commas between them
   */
  static <T> PartitionFields<T> forOutput(RecordType<T> type, Format format, String names) {
    List<Field> fields = new ArrayList<>();
    for (String given :
        type.field(names).isPresent() ? new String[] {names} : names.split(",", -1)) {
      String name = type.field(given).isPresent() ? given : given.strip();
      Field field = type.field(name).orElse(null);
      if (field == null) {
        List<String> known = type.fields().stream().map(Field::name).toList();
        throw new IllegalArgumentException(
            type + " has no field " + name + ". Its fields: " + String.join(", ", known));
      }
      if (!field.type().kind().isScalar()) {
        throw new IllegalArgumentException(
            "a " + field.type() + " cannot name a folder. Partition by a string, number or date");
      }
      if (!fields.contains(field)) {
        fields.add(field);
      }
    }
    return new PartitionFields<>(type, format, fields);
  }

  /** The type of what the files hold. */
  RecordType<?> stored() {
    return divided ? rows : type;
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
  List<PartitionName> partitionOf(T record) throws FormatException {
    if (record == null) {
      throw new FormatException("a null record belongs to no partition");
    }
    type.check(record);
    List<PartitionName> levels = new ArrayList<>(inFolders.size());
    for (Field field : inFolders) {
      Object value = field.get(record);
      levels.add(
          new PartitionName(field.storedName(), value == null ? null : field.type().format(value)));
    }
    return levels;
  }

  /** Starts a part in a partition's folder. */
  RecordWriter<T> create(
      PartFiles<T> files, List<PartitionName> partition, int part, WriteContext context)
      throws IOException {
    String folder = "";
    StringBuilder marks = new StringBuilder();
    for (int i = 0; i < partition.size(); i++) {
      folder = PathNames.child(folder, partition.get(i).folder());
      marks.append(partition.get(i).fileMark(partition.size() - 1 - i));
    }
    String mark = marks.toString();
    if (!divided) {
      return files.create(folder, part, mark, type, context);
    }
    RecordWriter<Row> writer = files.create(folder, part, mark, rows, context);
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
