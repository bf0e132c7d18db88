package tap.formats.internal.delimited;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.internal.format.BadValue;
import tap.internal.format.FieldNames;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;

/**
 * Finds the header of a delimited file, and the columns of a type's fields. It departs from the
 * options only on evidence: a row that names every field.
 */
public final class HeaderSearch {
  private static final int ROWS_SEARCHED = 30;

  private final DelimitedOptions options;
  private final FileTop top;
  private final DelimiterChoice choice;

  public HeaderSearch(InputFile file, DelimitedOptions options) throws IOException {
    this.options = options;
    this.top = new FileTop(file, options);
    this.choice = new DelimiterChoice(top);
  }

  /** Where the rows start, and which column holds each field of a type. */
  public TableLayout tableFor(RecordType<?> type) throws IOException {
    boolean list = type.kind().hasElements();
    boolean hasFields = type.kind() == Kind.RECORD && !type.fields().isEmpty();
    int fields = type.kind() == Kind.RECORD ? type.fields().size() : 1;
    List<Integer> byPosition = IntStream.range(0, fields).boxed().toList();
    TableLayout found = options.header && hasFields ? findFields(type) : null;
    if (found != null) {
      return found;
    }
    HeaderRow header = options.header ? choice.firstHeader() : null;
    if (header == null) {
      return withoutHeader(list ? TableLayout.ANY_WIDTH : fields, byPosition);
    }
    if (hasFields) {
      throw missingColumns(type, header);
    }
    if (type.kind() != Kind.RECORD && !list && header.named() > 1) {
      throw top.problem(
          header,
          "the header has the columns "
              + FieldNames.list(header.names())
              + ", but a "
              + type
              + " is one column. Read the file with a record class, as lists, or with TextFormat");
    }
    return header.table(byPosition, 0, false);
  }

  private TableLayout withoutHeader(int width, List<Integer> columns) {
    char own = top.delimiters().charAt(0);
    Dialect dialect = new Dialect(own, options.quoting, options.trim && own != ' ');
    return new TableLayout(dialect, top.offset(), width, width, List.of(), columns, 0);
  }

  /** The first row that names every field, under any delimiter. */
  private @Nullable TableLayout findFields(RecordType<?> type) throws IOException {
    for (int most : new int[] {1, ROWS_SEARCHED}) {
      for (char delimiter : top.delimiters().toCharArray()) {
        TableLayout found = findFields(type, top.rows(delimiter, most));
        if (found != null) {
          return found;
        }
      }
    }
    return null;
  }

  private @Nullable TableLayout findFields(RecordType<?> type, List<HeaderRow> rows)
      throws IOException {
    for (int i = 0; i < rows.size(); i++) {
      HeaderRow header = rows.get(i);
      List<Integer> columns = bind(type, header, i == 0);
      if (!columns.contains(FieldNames.ABSENT) && !header.isUndivided(top.delimiters())) {
        refuseDataAbove(header, rows.subList(0, i));
        // If the type came from this row, values under a blank name show that it is a title.
        boolean generic = type.isTuple() || type.javaClass() == GenericRecord.class;
        return header.table(columns, i, generic && columns.size() == header.named());
      }
    }
    return null;
  }

  /** A row as full as the header may be data, which is never dropped on a guess. */
  private void refuseDataAbove(HeaderRow header, List<HeaderRow> above) throws IOException {
    if (above.stream().anyMatch(row -> row.filled() >= header.filled())) {
      throw top.problem(
          header,
          "this looks like the header, but rows come before it. "
              + HeaderRow.TITLE_ADVICE
              + ". If the file has no header, use withoutHeader()");
    }
  }

  private List<Integer> bind(RecordType<?> type, HeaderRow header, boolean surelyHeader)
      throws IOException {
    try {
      return Arrays.stream(FieldNames.of(type, header.allNamed()).positions())
          .limit(type.fields().size())
          .boxed()
          .toList();
    } catch (BadValue ambiguous) {
      if (surelyHeader) {
        throw top.problem(header, ambiguous.reason());
      }
      return List.of(FieldNames.ABSENT);
    }
  }

  private FormatException missingColumns(RecordType<?> type, HeaderRow header) throws IOException {
    List<Integer> columns = bind(type, header, true);
    List<String> missing =
        type.fields().stream()
            .filter(field -> columns.get(field.index()) == FieldNames.ABSENT)
            .map(Field::name)
            .toList();
    String advice =
        missing.size() < columns.size()
            ? "Add or rename the column, or drop the field"
            : "If the file has no header, use withoutHeader(); if it has another delimiter, delimiter(...). "
                + HeaderRow.TITLE_ADVICE;
    return top.problem(
        header,
        "missing column: the header has none for "
            + (missing.size() == 1 ? "field " : "fields ")
            + String.join(", ", missing)
            + " of "
            + type
            + ". It has "
            + FieldNames.list(header.names())
            + ". "
            + advice);
  }

  /** The names of the columns, for a reader without a class. */
  public List<String> columnNames() throws IOException {
    HeaderRow header = choice.firstHeader();
    if (header == null) {
      return List.of();
    }
    if (header.names().size() == 1) {
      choice.refuseTitleOverOtherDelimiter(header);
    }
    List<String> names = header.allNamed();

    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (!seen.add(name)) {
        throw top.problem(
            header,
            "two columns are named "
                + FormatException.quote(name)
                + " in the header. Rename one. "
                + HeaderRow.TITLE_ADVICE
                + ". If the file has no header, use withoutHeader()");
      }
    }
    return names;
  }

  public boolean hasColumn(String name) throws IOException {
    HeaderRow header = choice.firstHeader();
    return header != null && FieldNames.includes(header.names(), name);
  }
}
