package tap.formats;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tap.format.Format;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.format.text.TextOptions;
import tap.formats.internal.json.JsonPointerReader;
import tap.formats.internal.nested.AbsentFields;
import tap.formats.internal.nested.BindingReader;
import tap.formats.internal.nested.FileKeys;
import tap.formats.internal.nested.NestedValue;
import tap.formats.internal.nested.Nesting;
import tap.formats.internal.nested.NodeBinder;
import tap.formats.internal.nested.NodeReader;
import tap.formats.internal.nested.TypeInference;
import tap.formats.internal.nested.ValueCursor;
import tap.formats.internal.nested.ValueCuts;
import tap.formats.internal.nested.ValueFile;
import tap.formats.internal.nested.ValuePrinter;
import tap.internal.format.BadValue;
import tap.internal.format.Concatenation;
import tap.internal.format.FieldNames;
import tap.internal.format.NumericTime;
import tap.internal.format.ScalarParser;
import tap.internal.format.Spelling;
import tap.internal.format.text.TextOutput;
import tap.type.Field;
import tap.type.RecordType;

/**
 * What the JSON and EDN formats share: a file is a series of nested values. Keys are matched with
 * fields as a CSV header's names are; a missing key gives the field's default or null, and an
 * unknown one is passed over. Each option gives a changed copy.
 */
public abstract sealed class ValueFormat implements Format, Cloneable
    permits JsonFormat, JsonLinesFormat, EdnFormat {
  private static final long serialVersionUID = 1;

  private TextOptions text = TextOptions.DEFAULT;
  private Nesting nesting = Nesting.DEFAULT;
  private Spelling spelling = Spelling.STANDARD;
  private String pointer = "";

  @SuppressWarnings("serial")
  private List<String> nullTexts = List.of();

  private boolean ownFiles;

  ValueFormat() {}

  /**
   * The charset of files without a byte order mark, in place of UTF-8. Files in other charsets are
   * not split.
   */
  public final ValueFormat charset(Charset charset) {
    return with(copy -> copy.text = text.withCharset(charset));
  }

  /** The longest record, in place of 16 MiB. */
  public final ValueFormat maxRecordBytes(int bytes) {
    return with(copy -> copy.text = text.withMaxRecordBytes(bytes));
  }

  /** The deepest nesting, in place of 250 levels; at most 500. */
  public final ValueFormat maxDepth(int levels) {
    return with(copy -> copy.nesting = new Nesting(levels));
  }

  /** How dates that are not in ISO 8601 are read: a {@code DateTimeFormatter} pattern. */
  public final ValueFormat datePattern(String pattern) {
    return with(copy -> copy.spelling = spelling.withDatePattern(pattern));
  }

  /** The time zone of times that are read into an instant but name no zone. */
  public final ValueFormat zone(ZoneId zone) {
    return with(copy -> copy.spelling = spelling.withZone(zone));
  }

  /**
   * Strings, such as {@code "n/a"}, that are read as null in any field but one of text. For reading
   * only.
   */
  public final ValueFormat nullText(String... texts) {
    return with(copy -> copy.nullTexts = List.of(texts));
  }

  /**
   * The marks in numbers that the file has as text: {@code (',', '.')} for "1.234,5". For reading
   * only.
   */
  public final ValueFormat numberMarks(char decimal, char thousands) {
    return with(copy -> copy.spelling = spelling.withNumberMarks(decimal, thousands));
  }

  /**
   * A sign or unit, such as {@code $} or {@code EUR}, that may stand before or after a number. For
   * reading only.
   */
  public final ValueFormat currency(String sign) {
    return with(copy -> copy.spelling = spelling.withCurrency(sign));
  }

  /**
   * Reads a number in a date or time field as a count of this unit since 1970. For reading only.
   */
  public final ValueFormat epochUnit(ChronoUnit unit) {
    return with(copy -> copy.spelling = spelling.withNumericTime(NumericTime.epoch(unit)));
  }

  /**
   * Reads a number in a date or time field as a spreadsheet's serial date: 46085 is 4 March 2026.
   */
  public final ValueFormat serialDates() {
    return serialDates(1900);
  }

  /** The same in the date system of 1900 or, as in old Mac workbooks, of 1904. */
  public final ValueFormat serialDates(int system) {
    return with(copy -> copy.spelling = spelling.withNumericTime(NumericTime.serial(system)));
  }

  @Override
  public final Object folderValue(RecordType<?> type, String value) throws FormatException {
    return ScalarParser.folderValue(type, value, spelling);
  }

  /**
   * For JSON whose records are in an array inside a larger document: the array's JSON pointer, such
   * as {@code /data/items}. A file may hold several such documents. It is not split. For reading
   * only.
   */
  public final ValueFormat arrayAt(String jsonPointer) {
    if (this instanceof EdnFormat || !jsonPointer.startsWith("/")) {
      throw new IllegalArgumentException(
          "arrayAt is for JSON, and takes a pointer such as /data/items");
    }
    return with(copy -> copy.pointer = jsonPointer);
  }

  @Override
  public final ValueFormat forTapFiles() {
    return ownFiles ? this : with(copy -> copy.ownFiles = true);
  }

  @Override
  public final String toString() {
    return extensions().get(0);
  }

  private ValueFormat with(Consumer<ValueFormat> change) {
    try {
      ValueFormat copy = (ValueFormat) clone();
      change.accept(copy);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  /** This format with the charset that a file's byte order mark settles. */
  private ValueFormat forFile(InputFile file) throws IOException {
    return charset(text.forFile(file).charset());
  }

  final TextOptions text() {
    return text;
  }

  final Nesting nesting() {
    return nesting;
  }

  /**
   * Opens the values of a range.
   *
   * @param lists whether a record may itself be a list, so that a top-level list is not a wrapper
   */
  abstract NodeReader values(
      InputFile file, long start, long end, boolean lists, ReadContext context) throws IOException;

  /** Whether the records are the elements of one top-level list. */
  abstract boolean isWrapped(InputFile file, boolean lists) throws IOException;

  /** Whether each line is one record. */
  boolean isLines(InputFile file, boolean lists) throws IOException {
    return false;
  }

  abstract ValuePrinter syntax();

  private NodeReader open(InputFile file, long start, long end, boolean lists, ReadContext context)
      throws IOException {
    return pointer.isEmpty()
        ? values(file, start, end, lists, context)
        : new JsonPointerReader(new ValueCursor(file, 0, text), end, nesting, pointer);
  }

  /** The records of a file, which is opened only when they are visited. */
  private ValueFile records(InputFile file, boolean lists) {
    return new ValueFile(
        file,
        text,
        this + pointer + nesting.maxDepth(),
        !(this instanceof EdnFormat),
        (end, context) -> forFile(file).open(file, 0, end, lists, context));
  }

  @Override
  public final void checkInput(List<InputFile> files, RecordType<?> type) throws IOException {
    AbsentFields.check(files.stream().map(file -> records(file, mayBeList(type))).toList(), type);
  }

  @Override
  public final boolean isSplittable(InputFile file, RecordType<?> type) throws IOException {
    ValueFormat own = forFile(file);
    return pointer.isEmpty() && own.text.isUtf8() && own.isLines(file, mayBeList(type));
  }

  @Override
  public final List<Long> cuts(InputFile file, RecordType<?> type, long splitBytes)
      throws IOException {
    ValueFormat own = forFile(file);
    return pointer.isEmpty() && own.text.isUtf8()
        ? ValueCuts.of(file, own.isWrapped(file, mayBeList(type)), splitBytes)
        : List.of();
  }

  static boolean mayBeList(RecordType<?> type) {
    return switch (type.kind()) {
      case LIST, SET, ARRAY, ANY -> true;
      case MAP -> !type.mapKey().kind().isScalar();
      case UNION -> type.branches().stream().anyMatch(branch -> branch.kind().hasElements());
      default -> false;
    };
  }

  @Override
  public final <T> RecordReader<T> reader(
      InputFile file, long start, long end, RecordType<T> type, ReadContext context)
      throws IOException {
    ValueFormat own = forFile(file);
    ValueFile whole = own.records(file, mayBeList(type));
    FileKeys keys = new FileKeys(whole, type, start > 0 || end < Long.MAX_VALUE);
    NodeReader values = own.open(file, start, end, mayBeList(type), context);
    return new BindingReader<>(
        file.path(),
        values,
        type,
        new NodeBinder(spelling, nullTexts, keys, context, whole.json()),
        context);
  }

  @Override
  public <T> RecordWriter<T> writer(OutputStream out, RecordType<T> type, WriteContext context) {
    TextOutput output = output(out);
    ValuePrinter syntax = syntax();
    return new RecordWriter<>() {
      @Override
      public void write(T record) throws IOException {
        output.startRecord();
        output.text(spell(syntax, type, record));
        output.endLine();
      }

      @Override
      public void close() throws IOException {
        output.close();
      }
    };
  }

  final TextOutput output(OutputStream out) {
    if (!pointer.isEmpty()) {
      throw new IllegalArgumentException(
          "arrayAt is for reading: an output would have no such array");
    }
    return new TextOutput(out, text);
  }

  static String spell(ValuePrinter syntax, RecordType<?> type, @Nullable Object record)
      throws FormatException {
    try {
      return syntax.text(type, record);
    } catch (BadValue bad) {
      throw new FormatException(bad.reason());
    }
  }

  @Override
  public <T> void join(List<InputFile> parts, OutputStream out, RecordType<T> type)
      throws IOException {
    if (text.isUtf8()) {
      Concatenation.write(parts, out);
    } else {
      Format.super.join(parts, out, type);
    }
  }

  @Override
  public final RecordType<?> typeOf(InputFile file) throws IOException {
    return typeOf(List.of(file));
  }

  /** Takes a pass over all the files, since any record may have a key that the others lack. */
  @Override
  public final RecordType<?> typeOf(List<InputFile> files) throws IOException {
    TypeInference shape = new TypeInference();
    for (InputFile file : files) {
      ValueFormat own = forFile(file);
      own.records(file, pointer.isEmpty() && own.holdsLists(file))
          .visit(
              Long.MAX_VALUE,
              record -> {
                shape.add(record);
                return true;
              });
    }
    return shape.isEmpty() ? RecordType.tuple(List.of(), List.of()) : shape.type();
  }

  @Override
  public final boolean readsAllToFindType() {
    return true;
  }

  /** Any record of another tool's file may have any key. Tap's own records all have the same. */
  @Override
  public final boolean hasField(InputFile file, String name) throws IOException {
    if (!ownFiles) {
      return true;
    }
    TypeInference first = new TypeInference();
    records(file, false)
        .visit(
            Long.MAX_VALUE,
            record -> {
              first.add(record);
              return false;
            });
    return FieldNames.includes(first.type().fields().stream().map(Field::name).toList(), name);
  }

  /** Whether a file that starts with a list holds lists as its records. */
  abstract boolean holdsLists(InputFile file) throws IOException;

  static boolean isOneListOfMaps(NodeReader elements) throws IOException {
    long count = 0;
    try {
      for (NestedValue element = elements.next(); element != null; element = elements.next()) {
        if (!(element instanceof NestedValue.Entries)) {
          return false;
        }
        count++;
      }
      return count > 0;
    } catch (BadValue | FormatException moreThanOneList) {
      return false;
    }
  }
}
