package tap.formats;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.time.ZoneId;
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
import tap.formats.internal.nested.BindingReader;
import tap.formats.internal.nested.Nesting;
import tap.formats.internal.nested.NodeBinder;
import tap.formats.internal.nested.NodeReader;
import tap.formats.internal.nested.TypeInference;
import tap.formats.internal.nested.ValueCuts;
import tap.formats.internal.nested.ValueNode;
import tap.formats.internal.nested.ValuePrinter;
import tap.internal.format.BadValue;
import tap.internal.format.Concatenation;
import tap.internal.format.FieldNames;
import tap.internal.format.Spelling;
import tap.internal.format.text.TextOutput;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;

/**
 * What the JSON and EDN formats share: a file is a series of nested values. Keys are matched with
 * fields as a CSV header's names are; a missing key is null, and an unknown one is passed over.
 * Each option gives a changed copy.
 */
public abstract sealed class ValueFormat implements Format, Cloneable
    permits JsonFormat, JsonLinesFormat, EdnFormat {
  private static final long serialVersionUID = 1;

  /** How many records {@link #hasField} looks at. */
  private static final int RECORDS_SEARCHED = 100;

  private TextOptions text = TextOptions.DEFAULT;
  private Nesting nesting = Nesting.DEFAULT;
  private Spelling spelling = Spelling.STANDARD;

  ValueFormat() {}

  /** The charset, in place of UTF-8. Files in other charsets are not split. */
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

  abstract ValuePrinter syntax();

  @Override
  public final List<Long> cuts(InputFile file, RecordType<?> type, long splitBytes)
      throws IOException {
    return text.isUtf8()
        ? ValueCuts.of(file, isWrapped(file, mayBeList(type)), splitBytes)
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
    NodeReader values = values(file, start, end, mayBeList(type), context);
    return new BindingReader<>(file.path(), values, type, new NodeBinder(spelling), context);
  }

  @Override
  public <T> RecordWriter<T> writer(OutputStream out, RecordType<T> type, WriteContext context) {
    TextOutput output = new TextOutput(out, text);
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
      gather(file, shape, Long.MAX_VALUE);
    }
    return shape.isEmpty() ? RecordType.tuple(List.of(), List.of()) : shape.type();
  }

  @Override
  public final boolean readsAllToFindType() {
    return true;
  }

  @Override
  public final boolean hasField(InputFile file, String name) throws IOException {
    TypeInference shape = new TypeInference();
    gather(file, shape, RECORDS_SEARCHED);
    RecordType<?> type = shape.type();
    return type.kind() == Kind.RECORD
        && FieldNames.includes(type.fields().stream().map(Field::name).toList(), name);
  }

  private void gather(InputFile file, TypeInference shape, long most) throws IOException {
    try (NodeReader values = values(file, 0, Long.MAX_VALUE, holdsLists(file), new Lenient())) {
      for (long seen = 0; seen < most; seen++) {
        try {
          ValueNode value = values.next();
          if (value == null) {
            return;
          }
          shape.add(value);
        } catch (BadValue bad) {
          // The run itself reports or rejects a bad record.
        }
      }
    }
  }

  /** Whether a file that starts with a list holds lists as its records. */
  abstract boolean holdsLists(InputFile file) throws IOException;

  static boolean isOneListOfMaps(NodeReader elements) throws IOException {
    long count = 0;
    try {
      for (ValueNode element = elements.next(); element != null; element = elements.next()) {
        if (!(element instanceof ValueNode.Entries)) {
          return false;
        }
        count++;
      }
      return count > 0;
    } catch (BadValue | FormatException moreThanOneList) {
      return false;
    }
  }

  private static final class Lenient implements ReadContext {
    @Override
    public void count(String name, long n) {}

    @Override
    public void reject(FormatException problem, String rawText) {}
  }
}
