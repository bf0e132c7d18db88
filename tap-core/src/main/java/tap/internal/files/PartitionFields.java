package tap.internal.files;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tap.format.Format;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.type.Field;
import tap.type.FieldBinding;
import tap.type.Kind;
import tap.type.Projection;
import tap.type.RecordType;
import tap.type.Row;
import tap.type.ScalarText;
import tap.type.TypeException;

/**
 * Divides a record between the {@code name=value} folders above a file and the file itself, which
 * holds rows of the other fields.
 */
final class PartitionFields<T> {
  private final RecordType<T> type;
  private final List<Field> inFolders;
  private final List<Field> inFile;
  private final RecordType<Row> rows;
  private final boolean divided;

  private PartitionFields(RecordType<T> type, Format format, List<Field> inFolders) {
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

  /** Reads a range of a file, with the fields that only the folders above it have. */
  static <T> RecordReader<T> read(
      Format format, InputFile file, long start, long end, RecordType<T> type, ReadContext context)
      throws IOException {
    Map<String, @Nullable String> folders = foldersOf(file.path());
    List<Field> absent = new ArrayList<>();
    @Nullable Object[] values = new Object[type.fields().size()];
    for (Field field : type.fields()) {
      String folder = folderFor(field, type, folders);
      if (folder != null
          && field.type().kind().isScalar()
          && !format.hasField(file, field.name())) {
        absent.add(field);
        values[field.index()] = parse(field, folders.get(folder), file.path());
      }
    }
    PartitionFields<T> fields =
        absent.isEmpty() ? null : new PartitionFields<>(type, format, absent);
    return fields == null || !fields.divided
        ? format.reader(file, start, end, type, context)
        : fields
        .new Restoring(
            format.reader(file, start, end, fields.rows, context), values, file.path(), context);
  }

  /**
   * The files' own type, with a string field for each folder in their names that it has no field
   * for.
   */
  static RecordType<?> addedTo(RecordType<?> own, List<String> names) {
    List<String> added =
        new ArrayList<>(
            names.stream().flatMap(name -> foldersOf(name).keySet().stream()).distinct().toList());
    added.removeIf(folder -> own.field(folder).isPresent());
    return added.isEmpty() || own.kind() != Kind.RECORD ? own : tuple(own.fields(), added);
  }

  /** The folder with a field's name, or else one that spells it as a column may: {@code doc_id}. */
  private static @Nullable String folderFor(
      Field field, RecordType<?> type, Map<String, @Nullable String> folders) {
    if (folders.containsKey(field.name())) {
      return field.name();
    }
    String found = null;
    for (String name : folders.keySet()) {
      if (FieldBinding.loose(name).equals(FieldBinding.loose(field.name()))
          && type.field(name).isEmpty()) {
        found = name;
      }
    }
    return found;
  }

  private static RecordType<Row> tuple(List<Field> fields, List<String> strings) {
    List<String> names = new ArrayList<>();
    List<RecordType<?>> types = new ArrayList<>();
    for (Field field : fields) {
      names.add(field.name());
      types.add(field.type());
    }
    for (String name : strings) {
      names.add(name);
      types.add(RecordType.of(String.class));
    }
    return RecordType.tuple(names, types);
  }

  private static boolean holds(Format format, RecordType<?> type) {
    try {
      format.check(type);
      return true;
    } catch (IllegalArgumentException | TypeException refused) {
      return false;
    }
  }

  private static Map<String, @Nullable String> foldersOf(String path) {
    Map<String, @Nullable String> folders = new LinkedHashMap<>();
    String[] segments = path.split("/", -1);
    for (int i = 0; i < segments.length - 1; i++) {
      PartitionName name = PartitionName.parse(segments[i]);
      if (name != null) {
        boolean empty = i == segments.length - 2 && name.holdsEmptyText(segments[i + 1]);
        folders.put(name.field(), empty ? "" : name.value());
      }
    }
    return folders;
  }

  private static @Nullable Object parse(Field field, @Nullable String text, String path)
      throws FormatException {
    try {
      if (text == null && !field.type().isNullable()) {
        throw new TypeException("null is not a " + field.type());
      }
      // Spark and DuckDB put a space before the time.
      return text == null
          ? null
          : ScalarText.parse(
              field.type(),
              field.type().kind() == Kind.LOCAL_DATE_TIME ? text.replace(' ', 'T') : text);
    } catch (TypeException e) {
      throw new FormatException(
          path, "", "field " + field.name() + ", from the folder's name: " + e.getMessage(), e);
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
    return new PartitionName(
        field.name(), value == null ? null : ScalarText.format(field.type(), value));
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

  private final class Restoring implements RecordReader<T> {
    private final RecordReader<Row> reader;
    private final @Nullable Object[] values;
    private final String path;
    private final ReadContext context;
    private @Nullable T record;

    Restoring(
        RecordReader<Row> reader, @Nullable Object[] values, String path, ReadContext context) {
      this.reader = reader;
      this.values = values;
      this.path = path;
      this.context = context;
    }

    @Override
    public boolean next() throws IOException {
      while (reader.next()) {
        Row row = reader.record();
        for (int i = 0; i < inFile.size(); i++) {
          values[inFile.get(i).index()] = row.get(i);
        }
        for (Field field : inFolders) {
          if (values[field.index()] instanceof byte[] shared) {
            values[field.index()] = shared.clone();
          }
        }
        try {
          record = type.create(values);
          return true;
        } catch (RuntimeException e) {
          String reason =
              e instanceof TypeException ? String.valueOf(e.getMessage()) : e.toString();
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
}
