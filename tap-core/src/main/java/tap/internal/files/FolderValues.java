package tap.internal.files;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.format.Format;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.Pushdown;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.internal.format.BadValue;
import tap.internal.format.FieldNames;
import tap.internal.format.FolderContext;
import tap.internal.type.Projection;
import tap.internal.type.RowModel;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.Row;

/** Gives records the fields that the {@code name=value} folders above their file hold. */
final class FolderValues {
  private FolderValues() {}

  /** Reads a range of a file, with the fields that only the folders above it have. */
  static <T> RecordReader<T> read(
      Format format, InputFile file, long start, long end, RecordType<T> type, ReadContext given)
      throws IOException {
    Map<Field, @Nullable String> texts = byField(type, foldersOf(file.path()));
    List<Field> absent = new ArrayList<>();
    @Nullable Object[] values = new Object[type.fields().size()];
    for (Field field : texts.keySet()) {
      if (!hasField(format, file, field)) {
        absent.add(field);
        values[field.index()] = parse(format, field, texts.get(field), file.path());
      }
    }
    if (FolderPruning.excludes(given.pushdown(), type, absent, values)) {
      given.count(Pushdown.FILES_SKIPPED, start == 0 ? 1 : 0);
      return FolderPruning.noRecords();
    }
    ReadContext context =
        absent.size() == texts.size() ? given : new WithFolders(given, format, file.path(), texts);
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
    return added.isEmpty() || own.kind() != Kind.RECORD ? own : tuple(own, added);
  }

  /** A type without the fields that folders of these names supply. */
  static RecordType<?> without(RecordType<?> type, List<String> folders) {
    if (folders.isEmpty() || type.kind() != Kind.RECORD) {
      return type;
    }
    List<Field> rest = new ArrayList<>(type.fields());
    for (String folder : folders) {
      rest.removeAll(byField(type, Collections.singletonMap(folder, "")).keySet());
    }
    return Projection.of(type, rest);
  }

  /** The text of each scalar field that one of the folders names. */
  private static Map<Field, @Nullable String> byField(
      RecordType<?> type, Map<String, @Nullable String> folders) {
    Map<Field, @Nullable String> texts = new LinkedHashMap<>();
    List<String> names = new ArrayList<>(folders.keySet());
    while (!names.isEmpty()) {
      try {
        int[] positions = FieldNames.of(type, names).positions();
        for (Field field : type.fields()) {
          if (positions[field.index()] != FieldNames.ABSENT && field.type().kind().isScalar()) {
            texts.put(field, folders.get(names.get(positions[field.index()])));
          }
        }
        break;
      } catch (BadValue ambiguous) {
        names.remove(0); // Of two folders for one field, the inner counts.
      }
    }
    return texts;
  }

  private static boolean hasField(Format format, InputFile file, Field field) throws IOException {
    for (String name : FieldNames.spellings(field)) {
      if (format.hasField(file, name)) {
        return true;
      }
    }
    return false;
  }

  /** Offers the folders' values to a format in which only some records may have those fields. */
  private static final class WithFolders implements FolderContext {
    private final ReadContext context;
    private final Format format;
    private final String path;
    private final Map<String, @Nullable String> texts = new HashMap<>();
    private final Map<String, @Nullable Object> values = new HashMap<>();

    WithFolders(
        ReadContext context, Format format, String path, Map<Field, @Nullable String> texts) {
      this.context = context;
      this.format = format;
      this.path = path;
      texts.forEach((field, text) -> this.texts.put(field.name(), text));
    }

    @Override
    public boolean hasFolderValue(Field field) {
      return texts.containsKey(field.name());
    }

    @Override
    public @Nullable Object folderValue(Field field) throws FormatException {
      if (!values.containsKey(field.name())) {
        values.put(field.name(), parse(format, field, texts.get(field.name()), path));
      }
      Object value = values.get(field.name());
      return value instanceof byte[] shared ? shared.clone() : value;
    }

    @Override
    public Pushdown pushdown() {
      return context.pushdown();
    }

    @Override
    public void count(String name, long n) {
      context.count(name, n);
    }

    @Override
    public void consumed(long bytes) {
      context.consumed(bytes);
    }

    @Override
    public void reject(FormatException problem, String rawText) throws IOException {
      context.reject(problem, rawText);
    }
  }

  private static RecordType<Row> tuple(RecordType<?> own, List<String> strings) {
    List<Field> fields = own.fields();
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
    List<String> optional =
        fields.stream().filter(field -> RowModel.isOptional(own, field)).map(Field::name).toList();
    return RecordType.ofModel(RowModel.of(names, types, optional));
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

  private static @Nullable Object parse(
      Format format, Field field, @Nullable String text, String path) throws FormatException {
    try {
      if (text == null && !field.type().isNullable()) {
        throw new FormatException("null is not a " + field.type());
      }
      return text == null ? null : format.folderValue(field.type(), text);
    } catch (FormatException e) {
      throw new FormatException(
          path, "", "field " + field.name() + ", from the folder's name: " + e.reason(), e);
    }
  }
}
