package tap.internal.files;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.format.Format;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.internal.format.FieldNames;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.Row;
import tap.type.TypeException;

/** Gives records the fields that the {@code name=value} folders above their file hold. */
final class FolderValues {
  private FolderValues() {}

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
    if (fields == null || !fields.divided) {
      return format.reader(file, start, end, type, context);
    }
    RecordReader<Row> rows = format.reader(file, start, end, fields.rows, context);
    return new RestoringReader<>(rows, fields, values, file.path(), context);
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
      if (FieldNames.loose(name).equals(FieldNames.loose(field.name()))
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

  /** The values of the partition folders above a file, by field. */
  static Map<String, @Nullable String> foldersOf(String path) {
    Map<String, @Nullable String> folders = new LinkedHashMap<>();
    String[] segments = path.split("/", -1);
    for (int i = 0; i < segments.length - 1; i++) {
      PartitionName name = PartitionName.parse(segments[i]);
      if (name != null) {
        boolean empty = name.holdsEmptyText(segments[segments.length - 1], segments.length - 2 - i);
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
          : field
              .type()
              .parse(field.type().kind() == Kind.LOCAL_DATE_TIME ? text.replace(' ', 'T') : text);
    } catch (TypeException e) {
      throw new FormatException(
          path, "", "field " + field.name() + ", from the folder's name: " + e.getMessage(), e);
    }
  }
}
