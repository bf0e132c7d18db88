package tap.query;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tap.Pipe;
import tap.Tap;
import tap.TapException;
import tap.format.Format;
import tap.internal.format.TableFormat;
import tap.relational.Relation;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * Delimited text, from {@link Api#hfsDelimited}: tab-separated, with no header, whatever the files
 * are called. Columns are strings, by position, and an empty cell is null. Each option gives a new
 * tap.
 */
public final class DelimitedTap implements QueryTap {
  private static final RecordType<String> TEXT = RecordType.of(String.class);

  private final String path;
  private final TableFormat format;
  private final boolean header;
  private final List<RecordType<?>> classes;

  DelimitedTap(String path) {
    this(path, tsv(), false, List.of());
  }

  private DelimitedTap(
      String path, TableFormat format, boolean header, List<RecordType<?>> classes) {
    this.path = path;
    this.format = format;
    this.header = header;
    this.classes = classes;
  }

  private static TableFormat tsv() {
    for (Format format : ServiceLoader.load(Format.class)) {
      if (format instanceof TableFormat table && format.extensions().contains("tsv")) {
        return table;
      }
    }
    throw TapException.declaration(
        "hfsDelimited needs the dependency tap:tap-formats on the class path");
  }

  /** Each file has a header: it is skipped when read, and written from the variables' names. */
  public DelimitedTap withHeader() {
    return new DelimitedTap(path, format, true, classes);
  }

  /** Another delimiter than the tab. */
  public DelimitedTap delimiter(char delimiter) {
    return new DelimitedTap(path, format.delimiter(delimiter), header, classes);
  }

  /** Quotes are plain text, even at the start of a cell. */
  public DelimitedTap withoutQuoting() {
    return new DelimitedTap(path, format.withoutQuoting(), header, classes);
  }

  /** The class to read each column as, such as {@code String.class, Long.class}. */
  public DelimitedTap classes(Class<?>... columns) {
    List<RecordType<?>> types = new ArrayList<>();
    for (Class<?> column : columns) {
      RecordType<?> type = RecordType.of(column);
      if (!type.kind().isScalar()) {
        throw TapException.declaration("a column of text cannot be read as " + type);
      }
      types.add(type);
    }
    return new DelimitedTap(path, format, header, List.copyOf(types));
  }

  @Override
  public Pipe<?> source(List<String> variables) {
    Pipe<List<String>> cells = rows(format());
    List<RecordType<?>> types = classes;
    if (types.isEmpty()) {
      return cells;
    } else if (types.size() != variables.size()) {
      throw new IllegalArgumentException("it has " + types.size() + " columns: " + types);
    }
    return Relation.of(cells)
        .map(RecordType.listOf(RecordType.any()), row -> parse(row, types))
        .named("parse")
        .pipe();
  }

  private static List<@Nullable Object> parse(List<String> row, List<RecordType<?>> types) {
    List<@Nullable Object> values = new ArrayList<>(row);
    for (int i = 0; i < Math.min(row.size(), types.size()); i++) {
      String cell = row.get(i);
      try {
        if (cell != null && types.get(i).javaClass() != String.class) {
          values.set(i, cell.isBlank() ? null : types.get(i).parse(cell.strip()));
        }
      } catch (TypeException e) {
        throw new IllegalArgumentException(
            "column " + (i + 1) + ": " + e.getMessage() + ". If it is a header, use withHeader()",
            e);
      }
    }
    return values;
  }

  @Override
  public Pipe<?> sink(List<String> variables) {
    Format parts = format().withBarePartNames();
    return header
        ? Pipe.of(Variables.rowType(variables, TEXT)).at(path).format(parts)
        : rows(parts);
  }

  /** The names in the header, or numbered names. This may read the start of the input. */
  @Override
  public List<String> fieldNames() {
    if (header) {
      return Columns.names(new Pipe<>(path).format(format).type());
    } else if (!classes.isEmpty()) {
      return DeclaredRows.numberedNames(classes.size());
    }
    Tap tap = Execution.newTap().temporary().quiet(true);
    try (Stream<List<String>> rows = tap.read(rows(format()))) {
      return DeclaredRows.numberedNames(rows.findFirst().map(List::size).orElse(0));
    } finally {
      tap.close();
    }
  }

  private TableFormat format() {
    return header ? format : format.withoutHeader();
  }

  private Pipe<List<String>> rows(Format rowFormat) {
    return Pipe.of(RecordType.listOf(TEXT)).at(path).format(rowFormat);
  }

  String path() {
    return path;
  }

  @Override
  public String toString() {
    return path;
  }
}
